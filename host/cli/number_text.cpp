#include "cli/number_text.hpp"

#include <array>
#include <charconv>

namespace transect::cli {
namespace {

// The longest shortest form is "-2.2250738585072014e-308", 24 characters.
constexpr std::size_t shortest_form_size = 32;
// A sign and 309 digits, which leaves room for 40 decimals.
constexpr std::size_t fixed_form_size = 352;

template <std::size_t Size, class... Arguments>
void append_chars(std::string& text, Arguments... arguments) {
  std::array<char, Size> digits;
  const char* end = std::to_chars(digits.data(), digits.data() + Size, arguments...).ptr;
  text.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
}

}  // namespace

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

void append_number(std::string& text, double value) {
  append_chars<shortest_form_size>(text, value);
}

void append_number(std::string& text, std::int64_t value) {
  append_chars<shortest_form_size>(text, value);
}

std::string number_text(double value) {
  std::string text;
  append_number(text, value);
  return text;
}

std::string rounded_text(double value, int decimals) {
  std::string text;
  append_chars<fixed_form_size>(text, value, std::chars_format::fixed, decimals);
  return text;
}

std::string size_text(double bytes) {
  constexpr std::array units{" bytes", " KiB", " MiB", " GiB", " TiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  return rounded_text(bytes, unit == 0 ? 0 : 1) + units[unit];
}

}  // namespace transect::cli
