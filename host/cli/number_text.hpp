#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// Numbers to and from text, without loss and whatever the locale.
namespace transect::cli {

/// The number that all of `text` spells, "nan" and "inf" included; nothing if it spells none or
/// one that float64 cannot hold.
[[nodiscard]] std::optional<double> parse_number(std::string_view text);

/// Appends the shortest text that reads back as the same bits.
void append_number(std::string& text, double value);
void append_number(std::string& text, std::int64_t value);

[[nodiscard]] std::string number_text(double value);

/// `value` rounded to so many decimals, for people to read.
[[nodiscard]] std::string rounded_text(double value, int decimals);

/// Such as "1.5 GiB".
[[nodiscard]] std::string size_text(double bytes);

}  // namespace transect::cli
