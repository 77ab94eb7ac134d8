#pragma once

#include <cstddef>

#include "named_works.hpp"

namespace transect::bench {

/// The pairs that meet, through `box_intersection_d` and exact predicates, in no order.
std::vector<Match> join_with_cgal(const JoinInput<double>& input);

struct ViewInput {
  std::vector<Segment<double>> walls;
  std::vector<Point<double>> points;
  Box bounds;
};

/// Triangular expansion with the exact kernel. The run triangulates and answers each point; the
/// arrangement is built, and the points are located in it, beforehand. The regions must have the
/// areas of `ours`.
Run prepare_cgal_visibility(const ViewInput& input, const Pieces& ours);

/// Walls stand upright as quads.
Run prepare_embree_build(const RayInput& input);
Run prepare_embree(const RayInput& input);
Run prepare_box2d(const RayInput& input, float radius);

/// Checks a peer's t for each ray, which is above 1 for a miss. The peers are inexact, so one ray
/// in a thousand may differ.
void require_same_hits(const RayInput& input, const Buffer<float>& theirs, float radius = 0);

}  // namespace transect::bench
