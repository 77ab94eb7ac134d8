#include <box2d/b2_distance.h>
#include <box2d/b2_dynamic_tree.h>
#include <box2d/b2_edge_shape.h>

#include <memory>

#include "peers/query_peers.hpp"

namespace transect::bench {
namespace {

/// What `b2World::RayCast` does, without the fixtures in between. For a disc, the boxes grow by its
/// radius, and each wall gets a shape cast.
class Edges {
 public:
  Edges(const std::vector<Segment<float>>& walls, float radius)
      : radius_(radius), shapes_(walls.size()) {
    for (std::size_t i = 0; i < walls.size(); ++i) {
      const auto [from, to] = walls[i];
      shapes_[i].SetTwoSided({from.x, from.y}, {to.x, to.y});
      b2AABB box;
      shapes_[i].ComputeAABB(&box, identity_, 0);
      tree_.CreateProxy(
          {box.lowerBound - b2Vec2(radius, radius), box.upperBound + b2Vec2(radius, radius)},
          &shapes_[i]);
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
    const auto* edge = static_cast<const b2EdgeShape*>(tree_.GetUserData(proxy));
    if (radius_ > 0) return cast_disc(ray, *edge, tree_.GetFatAABB(proxy));
    b2RayCastOutput hit;
    if (!edge->RayCast(&hit, ray, identity_, 0)) return ray.maxFraction;
    return nearest_ = hit.fraction;
  }

 private:
  float cast_disc(const b2RayCastInput& ray, const b2EdgeShape& edge, const b2AABB& box) {
    b2ShapeCastInput cast{{}, {}, identity_, identity_, ray.p2 - ray.p1};
    cast.proxyA.Set(&edge, 0);
    cast.proxyB.Set(&ray.p1, 1, radius_);
    b2ShapeCastOutput hit;
    if (b2ShapeCast(&hit, &cast)) return nearest_ = b2Min(hit.lambda, ray.maxFraction);
    // A shape cast passes over a wall that it starts in.
    if (!box.Contains({ray.p1, ray.p1})) return ray.maxFraction;
    const b2DistanceInput pair{cast.proxyA, cast.proxyB, identity_, identity_, false};
    b2SimplexCache cache{};
    b2DistanceOutput apart;
    b2Distance(&apart, &cache, &pair);
    return apart.distance <= radius_ ? nearest_ = 0 : ray.maxFraction;
  }

  float radius_;
  b2Transform identity_{{0, 0}, b2Rot(0)};
  std::vector<b2EdgeShape> shapes_;
  b2DynamicTree tree_;
  float nearest_ = 2;
};

}  // namespace

Run prepare_box2d(const RayInput& input, float radius) {
  const auto edges = std::make_shared<Edges>(input.walls, radius);
  require_same_hits(input, edges->cast(input.rays), radius);
  return timed([edges, &input] { return edges->cast(input.rays); });
}

}  // namespace transect::bench
