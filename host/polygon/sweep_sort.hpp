#pragma once

#include "polygon/rings.hpp"
#include "polygon/share_out.hpp"

namespace transect::polygon {

/// A distribution sort into the order of `sweeps_before`, which keeps its memory from one call to
/// the next.
class SweepSorter {
 public:
  /// Each point with its place in `points`, of which there are under `vertex_limit`. The result
  /// lasts until the next call. Many points are sorted slab by slab, on the workers if there are
  /// any.
  std::span<const NumberedPoint> sort(Path points, const Workers* workers = nullptr);

 private:
  Array<NumberedPoint> sorted_;
  Array<Index> bucket_end_;
};

}  // namespace transect::polygon
