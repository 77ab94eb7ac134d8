#include <recastnavigation/DetourCommon.h>

#include <array>
#include <cmath>
#include <vector>

#include "peers/item_rows.hpp"
#include "peers/peers.hpp"

namespace transect::bench {
namespace {

/// Detour works on the XZ plane of three-dimensional vertices.
using Vertex = std::array<float, 3>;
Vertex vertex(Point<float> p) { return {p.x, 0, p.y}; }

bool close(float ours, float theirs) { return std::abs(ours - theirs) < 1e-3F; }

struct Crossing {
  float s;
  float t;
  bool meet;
};

Crossing cross(const Segment<float>& ab, const Segment<float>& cd) {
  float s = 0;
  float t = 0;
  const bool lines_meet = dtIntersectSegSeg2D(vertex(ab.start).data(), vertex(ab.end).data(),
                                              vertex(cd.start).data(), vertex(cd.end).data(), s, t);
  // Without branches, which random input would mispredict.
  return {s, t, (lines_meet & (s >= 0) & (s <= 1) & (t >= 0) & (t <= 1)) != 0};
}

Run prepare_intersect(const PairInput<float>& input) {
  const auto agree = [](const Intersection<float>& ours, const Crossing& theirs) {
    return relations::meet.contains(ours.relation) == theirs.meet &&
           (!theirs.meet || (close(ours.lambda, theirs.s) && close(ours.mu, theirs.t)));
  };
  return timed_item_by_item(
      run_intersect(Context::cpu(), input),
      [&input](std::size_t i) { return cross(input.ab[i], input.cd[i]); }, agree, inexact);
}

Run prepare_clip(const ClipInput<float>& input) {
  constexpr int corners = ClipInput<float>::corners;
  std::vector<float> vertices;
  for (const Point<float> p : input.vertices) vertices.insert(vertices.end(), {p.x, 0, p.y});
  const auto answer = [vertices, &input](std::size_t i) {
    const Segment<float>& segment = input.segments[i];
    const std::size_t polygon = input.which.empty() ? 0 : input.which[i];
    Clip<float> clip{};
    const bool hit = dtIntersectSegmentPoly2D(
        vertex(segment.start).data(), vertex(segment.end).data(), &vertices[3 * corners * polygon],
        corners, clip.t_enter, clip.t_exit, clip.edge_enter, clip.edge_exit);
    clip.status = hit ? ClipStatus::hit : ClipStatus::miss;
    return clip;
  };
  const auto agree = [](const Clip<float>& ours, const Clip<float>& theirs) {
    return ours.status == theirs.status &&
           (ours.status == ClipStatus::miss ||
            (close(ours.t_enter, theirs.t_enter) && close(ours.t_exit, theirs.t_exit) &&
             ours.edge_enter == theirs.edge_enter && ours.edge_exit == theirs.edge_exit));
  };
  return timed_item_by_item(run_clip(Context::cpu(), input), answer, agree, inexact);
}

}  // namespace

void add_detour_rows() {
  const auto meets = [](const auto& ab, const auto& cd) { return cross(ab, cd).meet; };
  add_classify_row(classify_random, peer("Detour", 3), meets, inexact);
  intersect_random.add(peer("Detour", 2), prepare_intersect);
  clip_hexagon.add(peer("Detour", 10), prepare_clip);
  clip_indexed.add(peer("Detour", 4), prepare_clip);
}

}  // namespace transect::bench
