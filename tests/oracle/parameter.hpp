#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

namespace transect::oracle {

/// The true value of a parameter along a segment.
struct Parameter {
  double value = std::numeric_limits<double>::quiet_NaN();  ///< Rounded; NaN if undefined.
  bool at_end = false;                                      ///< Exactly 0 or 1 before rounding.
  bool on_segment = false;                                  ///< Within [0, 1] before rounding.

  /// Whether the contract allows this answer.
  template <class T>
  [[nodiscard]] bool allows(T answer) const {
    using Limits = std::numeric_limits<T>;
    if (std::isnan(value)) {
      const T stored = Limits::quiet_NaN();
      // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the contract is about the bytes.
      return std::memcmp(&answer, &stored, sizeof(T)) == 0;
    }
    if (answer == 0 && std::signbit(answer)) return false;
    if (at_end) return answer == value;
    if (on_segment && (answer < 0 || answer > 1)) return false;
    const double slack = (std::is_same_v<T, float> ? 1e-5 : 1e-12) * std::max(1.0, std::abs(value));
    if (std::isinf(answer)) {
      return (answer > 0) == (value > 0) && std::abs(value) + slack > Limits::max();
    }
    return std::abs(answer - value) <= slack;
  }
};

}  // namespace transect::oracle
