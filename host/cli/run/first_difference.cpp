#include "cli/run/first_difference.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "cli/number_text.hpp"

namespace transect::cli {
namespace {

std::string contrast(const std::string& what, const std::string& cpu, const std::string& cuda) {
  return what + " is " + cpu + " on cpu and " + cuda + " on cuda";
}

std::optional<std::string> different_counts(const std::string& what, std::size_t cpu,
                                            std::size_t cuda) {
  if (cpu == cuda) return std::nullopt;
  return contrast(what, std::to_string(cpu), std::to_string(cuda));
}

bool same_bits(double a, double b) {
  return std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b);
}

std::string pair_text(double first, double second) {
  return '(' + number_text(first) + ", " + number_text(second) + ')';
}

std::span<const Point<double>> vertices_of(const Lines& lines, std::size_t i) {
  return {lines.coords.begin() + lines.offsets[i], lines.coords.begin() + lines.offsets[i + 1]};
}

std::optional<std::string> different_line(const Lines& cpu, const Lines& cuda, std::size_t line) {
  if (!same_bits(cpu.level[line], cuda.level[line])) {
    return contrast("the level", number_text(cpu.level[line]), number_text(cuda.level[line]));
  }
  const auto a = vertices_of(cpu, line);
  const auto b = vertices_of(cuda, line);
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    if (!same_bits(a[i].x, b[i].x) || !same_bits(a[i].y, b[i].y)) {
      return contrast("vertex " + std::to_string(i), pair_text(a[i].x, a[i].y),
                      pair_text(b[i].x, b[i].y));
    }
  }
  return different_counts("the number of vertices", a.size(), b.size());
}

}  // namespace

std::optional<std::string> first_different_row(std::span<const std::byte> cpu,
                                               std::span<const std::byte> cuda,
                                               std::size_t row_size) {
  const auto [a, b] = std::ranges::mismatch(cpu, cuda);
  if (a == cpu.end() || b == cuda.end()) {
    return different_counts("the number of rows", cpu.size() / row_size, cuda.size() / row_size);
  }
  const auto at = static_cast<std::size_t>(a - cpu.begin());
  return contrast(
      "row " + std::to_string(at / row_size) + ": byte " + std::to_string(at % row_size),
      std::to_string(std::to_integer<int>(*a)), std::to_string(std::to_integer<int>(*b)));
}

std::optional<std::string> first_difference(const Lines& cpu, const Lines& cuda) {
  for (std::size_t line = 0; line < std::min(cpu.size(), cuda.size()); ++line) {
    if (const auto difference = different_line(cpu, cuda, line)) {
      return "line " + std::to_string(line) + ": " + *difference;
    }
  }
  return different_counts("the number of lines", cpu.size(), cuda.size());
}

std::optional<std::string> first_difference(const std::optional<ValueRange>& cpu,
                                            const std::optional<ValueRange>& cuda) {
  const auto text = [](const std::optional<ValueRange>& range) {
    return range ? pair_text(range->min, range->max) : "empty";
  };
  if (text(cpu) == text(cuda)) return std::nullopt;
  return contrast("the range of values", text(cpu), text(cuda));
}

}  // namespace transect::cli
