#pragma once

#include "polygon/rings.hpp"

namespace transect::polygon {

/// Sorts points into the order of `sweeps_before`, keeping its memory from one call to the next.
class SweepSorter {
 public:
  /// Each point with its place in `points`, of which there are under `vertex_limit`. The result
  /// lasts until the next call.
  std::span<const NumberedPoint> sort(Path points);

 private:
  Array<NumberedPoint> sorted_;
  Array<Index> bucket_end_;
};

}  // namespace transect::polygon
