#pragma once

#include <cstddef>
#include <string>

#include "transect/error.hpp"

namespace transect::detail {

/// Refuses an array of a row-by-row batch that is not as long as its segments.
inline void require_length(std::size_t segments, std::size_t length, const char* what) {
  if (length == segments) return;
  throw InvalidInput("mismatched lengths: " + std::to_string(segments) + " segments but " +
                     std::to_string(length) + " " + what);
}

}  // namespace transect::detail
