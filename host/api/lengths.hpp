#pragma once

#include <cstddef>
#include <string>

#include "transect/error.hpp"

namespace transect::detail {

/// Refuses an array of a row-by-row batch that is not as long as its items.
inline void require_length(std::size_t count, std::size_t length, const char* what,
                           const char* items = "segments") {
  if (length == count) return;
  throw InvalidInput("mismatched lengths: " + std::to_string(count) + " " + items + " but " +
                     std::to_string(length) + " " + what);
}

}  // namespace transect::detail
