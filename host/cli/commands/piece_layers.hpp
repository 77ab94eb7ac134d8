#pragma once

#include <algorithm>
#include <span>

#include "cli/input/shape_input.hpp"
#include "cli/output/destination.hpp"

// Writing the pieces that the library made of a layer's features.
namespace transect::cli {

/// Calls `visit(first, end)` for each run of pieces whose sources are all the same.
template <class Visit, class... Sources>
void for_each_run(std::size_t pieces, const Visit& visit, const Sources&... sources) {
  for (std::size_t first = 0, end = 0; first < pieces; first = end) {
    while (end < pieces && ((sources[end] == sources[first]) && ...)) ++end;
    visit(first, end);
  }
}

/// Whether a source has several pieces.
[[nodiscard]] inline bool has_repeats(std::span<const std::int64_t> sources) {
  return std::ranges::adjacent_find(sources) != sources.end();
}

/// A row for each piece.
void write_each_piece(const char* name, const ShapeInput& input, const Pieces& pieces,
                      Destination& destination);
/// A row for each feature, with all its pieces, of which there may be none.
void write_each_feature(const char* name, const ShapeInput& input, const Pieces& pieces,
                        Destination& destination);

/// Adds a notice that counts the features without a piece, but for those that were empty.
void note_vanished(const ShapeInput& input, const Pieces& pieces);

}  // namespace transect::cli
