#pragma once

#include <string>

#include "transect/error.hpp"
#include "transect/rules/lattice.hpp"

// Refusals that both back ends make, in the same words.
namespace transect::detail {

/// The raster's row and column at or before a point of its lattice, as words for a message.
inline std::string place_text(std::int64_t row, std::int64_t column, rules::Refinement refinement) {
  if (refinement.on) {
    row = (row - 1) / 2;
    column = (column - refinement.first_sample_column) / 2;
  }
  return "row " + std::to_string(row) + ", column " + std::to_string(column);
}

template <class Field>
[[noreturn]] void refuse_crowded_edge(rules::GridEdge edge, const Field& field) {
  const rules::GridPoint sample = rules::start_of(edge);
  throw InvalidInput("float64 output coordinates are too coarse to keep apart the lines at " +
                     place_text(field.first_row + rules::row_of(sample),
                                field.first_column + rules::column_of(sample), field.refinement) +
                     "; use levels that are farther apart, or an origin nearer the raster");
}

[[noreturn]] inline void refuse_changing_values() {
  throw InvalidInput("the samples or the iso function gave two different values for one point");
}

/// Each vertex of a label image has up to four nodes, which are numbered in 31 bits.
inline void require_few_vertices(std::size_t count) {
  if (count < std::size_t{1} << 29) return;
  throw InvalidInput("the regions have at least " + std::to_string(count) +
                     " vertices, and the limit is 2^29 - 1; stream the image, or split the stack");
}

[[noreturn]] inline void refuse_fractional_label() {
  throw InvalidInput(
      "a label is not a whole number below 2^63; values that vary smoothly make bands, not "
      "regions");
}

}  // namespace transect::detail
