#pragma once

#include <cstddef>
#include <string>

#include "transect/error.hpp"
#include "transect/rules/predicates.hpp"
#include "transect/rules/tree.hpp"

// What an index refuses.
namespace transect::detail {

inline void require_indexable(std::size_t count, const char* items) {
  if (count <= rules::item_limit) return;
  throw InvalidInput("an index holds up to 2^28 " + std::string(items) + ", not " +
                     std::to_string(count));
}

[[noreturn]] inline void refuse_invalid(const char* item, std::size_t number,
                                        const std::string& other_causes = "") {
  throw InvalidInput(item + (" " + std::to_string(number)) +
                     " has a coordinate that is NaN, infinite or out of range" + other_causes);
}

/// A distance or radius as the rules take it.
inline double checked_length(double length, const char* name) {
  if (rules::is_valid_length(length)) return rules::lesser(length + 0, rules::longest_distance);
  throw InvalidInput(
      "the " + std::string(name) +
      (length > 0 ? " must be 0 or at least 2^-200" : " must be a number, and not negative"));
}

}  // namespace transect::detail
