#pragma once

#include <string>

#include "transect/error.hpp"
#include "transect/rules/cell.hpp"

// Refusals that both back ends make, in the same words.
namespace transect::detail {

[[noreturn]] inline void refuse_crowded_edge(rules::GridEdge edge, std::int64_t first_row,
                                             std::int64_t first_column) {
  const rules::GridPoint sample = rules::start_of(edge);
  throw InvalidInput("float64 output coordinates are too coarse to keep apart the lines at row " +
                     std::to_string(first_row + rules::row_of(sample)) + ", column " +
                     std::to_string(first_column + rules::column_of(sample)) +
                     "; use levels that are farther apart, or an origin nearer the raster");
}

[[noreturn]] inline void refuse_changing_values() {
  throw InvalidInput("the samples or the iso function gave two different values for one point");
}

}  // namespace transect::detail
