#include <box2d/b2_dynamic_tree.h>
#include <box2d/b2_edge_shape.h>

#include <memory>

#include "peers/query_peers.hpp"

namespace transect::bench {
namespace {

/// What `b2World::RayCast` does, without the fixtures in between.
class Edges {
 public:
  explicit Edges(const std::vector<Segment<float>>& walls) : shapes_(walls.size()) {
    for (std::size_t i = 0; i < walls.size(); ++i) {
      const auto [from, to] = walls[i];
      shapes_[i].SetTwoSided({from.x, from.y}, {to.x, to.y});
      b2AABB box;
      shapes_[i].ComputeAABB(&box, identity_, 0);
      tree_.CreateProxy(box, &shapes_[i]);
    }
  }

  Buffer<float> cast(const std::vector<Segment<float>>& rays) {
    Buffer<float> t(rays.size());
    for (std::size_t i = 0; i < rays.size(); ++i) {
      const auto [from, to] = rays[i];
      nearest_ = 2;
      tree_.RayCast(this, {{from.x, from.y}, {to.x, to.y}, 1});
      t[i] = nearest_;
    }
    return t;
  }

  // NOLINTNEXTLINE(readability-identifier-naming): Box2D calls it by this name.
  float RayCastCallback(const b2RayCastInput& ray, int32 proxy) {
    b2RayCastOutput hit;
    const auto* edge = static_cast<const b2EdgeShape*>(tree_.GetUserData(proxy));
    if (!edge->RayCast(&hit, ray, identity_, 0)) return ray.maxFraction;
    return nearest_ = hit.fraction;
  }

 private:
  b2Transform identity_{{0, 0}, b2Rot(0)};
  std::vector<b2EdgeShape> shapes_;
  b2DynamicTree tree_;
  float nearest_ = 2;
};

}  // namespace

Run prepare_box2d(const RayInput& input) {
  const auto edges = std::make_shared<Edges>(input.walls);
  require_same_hits(input, edges->cast(input.rays));
  return timed([edges, &input] { return edges->cast(input.rays); });
}

}  // namespace transect::bench
