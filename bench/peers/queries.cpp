#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "peers/peers.hpp"
#include "peers/python_child.hpp"
#include "peers/query_peers.hpp"
#include "support/polygon_layer.hpp"
#include "support/polygon_slice.hpp"
#include "support/scenes.hpp"

namespace transect::bench {
namespace {

template <class T>
std::vector<Segment<T>> country_edges() {
  const test::PolygonLayer layer("data/maps/countries.fgb");
  const auto narrow = [](Point<double> p) {
    return Point<T>{static_cast<T>(p.x), static_cast<T>(p.y)};
  };
  std::vector<Segment<T>> edges;
  for (const test::RingSpan ring : test::rings_in(layer.polygons)) {
    for (std::size_t i = 1; i < ring.size(); ++i) {
      edges.push_back({narrow(ring[i - 1]), narrow(ring[i])});
    }
  }
  return edges;
}

void add_join_peers(const Work<JoinInput<double>>& work, double cgal_target,
                    double shapely_target) {
  work.add(peer("CGAL", cgal_target), [](const JoinInput<double>& input) {
    std::vector<Match> theirs = join_with_cgal(input);
    std::ranges::sort(theirs, {}, [](Match pair) { return std::pair(pair.query, pair.item); });
    require(same_bytes(theirs, run_join(Context::cpu(), input)), "the pairs differ");
    return timed([&input] { return join_with_cgal(input); });
  });
  if (std::getenv("TRANSECT_PYTHON") == nullptr) {
    return note_skipped("Shapely", "TRANSECT_PYTHON names no interpreter that has it");
  }
  work.add(peer("Shapely", shapely_target), [](const JoinInput<double>& input) {
    const auto child =
        std::make_shared<PythonChild>(TRANSECT_JOIN_PEER, std::to_string(input.walls.size()),
                                      std::vector{std::as_bytes(std::span(input.walls)),
                                                  std::as_bytes(std::span(input.queries))});
    require(child->next_number() == static_cast<double>(run_join(Context::cpu(), input).size()),
            "the numbers of pairs differ");
    return [child] { return child->next_number(); };
  });
}

void add_visible_region_rows() {
  const Work<ViewInput> work("regions-e1m5", 618, [] {
    return ViewInput{test::read_level<double>("e1m5-walls"),
                     test::read_level_points("e1m5"),
                     {-8192, -8192, 8192, 8192}};
  });
  for (const auto& [contender, threads] : {std::pair{one_thread, 1}, {all_threads, 0}}) {
    work.add({contender}, [context = Context::cpu(threads)](const ViewInput& input) {
      return timed([walls = Walls(context, input.walls), &input] {
        return walls.visible_from(input.points, input.bounds);
      });
    });
  }
  work.add(peer("CGAL", 3), [](const ViewInput& input) {
    return prepare_cgal_visibility(
        input, Walls(Context::cpu(), input.walls).visible_from(input.points, input.bounds));
  });
}

}  // namespace

void require_same_hits(const RayInput& input, const Buffer<float>& theirs, float radius) {
  const Context context = Context::cpu();
  const auto ours = run_sweep(radius)(context, *to_host(context, input));
  std::size_t differing = 0;
  for (std::size_t i = 0; i < ours.size(); ++i) {
    differing += std::abs((ours[i].wall < 0 ? 2 : ours[i].t) - theirs[i]) > 1e-3 ? 1 : 0;
  }
  require(differing <= ours.size() / 1000, "disagrees on " + std::to_string(differing) + " rays");
}

void add_query_peer_rows() {
  add_join_peers(join_random, 4, 12);
  if (!test::has_shared_data()) {
    return note_skipped("the level and the borders",
                        "no data in " + test::shared_path("").string());
  }
  constexpr std::size_t edges = 540'628;
  const Work<JoinInput<double>> borders(
      "join-countries", edges, [] { return JoinInput<double>{country_edges<double>(), {}}; });
  add_rows(borders, run_join);
  add_join_peers(borders, 3, 0);

  add_visible_region_rows();
  rays_level.add(peer("Embree", 2), prepare_embree);
  const auto box2d = [](float radius) {
    return [=](const RayInput& input) { return prepare_box2d(input, radius); };
  };
  rays_level.add(peer("Box2D", 20), box2d(0));
  sweeps_level.add(peer("Box2D", 10), box2d(agent_radius));
  const Work<RayInput> rays("rays-countries", 1'000'000,
                            [] { return with_rays(country_edges<float>(), 36); });
  add_rows(rays, run_raycast);
  rays.add(peer("Embree", 2), prepare_embree);
  rays.add(peer("Box2D"), box2d(0));

  const Work<RayInput> index("index-countries", edges,
                             [] { return RayInput{country_edges<float>(), {}}; });
  for (const auto& [contender, threads] : {std::pair{one_thread, 1}, {all_threads, 0}}) {
    index.add({contender}, [context = Context::cpu(threads)](const RayInput& input) {
      return timed([context, &input] { return Walls(context, input.walls); });
    });
  }
  index.add(peer("Embree", 2), prepare_embree_build);
}

}  // namespace transect::bench
