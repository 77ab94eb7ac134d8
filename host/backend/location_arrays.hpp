#pragma once

#include "transect/device_memory.hpp"
#include "transect/rules/location_tree.hpp"

namespace transect::detail {

/// The arrays of a `rules::LocationTree`, apart from the vertices.
template <Memory Where>
struct LocationArrays {
  BufferIn<Where, rules::Split> splits{};
  BufferIn<Where, rules::Leaf> leaves{};
  BufferIn<Where, rules::Border> borders{};  ///< One more, to end the runs of the last.
  BufferIn<Where, rules::EdgeRun> runs{};
  BufferIn<Where, rules::Cover> covers{};
  Box bounds{};
  rules::CellLink root{};
  bool even_odd = true;

  [[nodiscard]] rules::LocationTree over(const Point<double>* vertices) const {
    return {vertices,      splits.data(), leaves.data(), borders.data(), runs.data(),
            covers.data(), bounds,        root,          even_odd};
  }
};

}  // namespace transect::detail
