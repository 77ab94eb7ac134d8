#include "polygon/tangle.hpp"

#include <array>
#include <bit>

#include "polygon/corridor.hpp"
#include "polygon/point_tree.hpp"

namespace transect::polygon {
namespace {

bool meet_between_ends(Path points, const Edge& a, const Edge& b) {
  const auto side = [&](const Edge& edge, Index v) {
    if (v == edge.low || v == edge.high) return 0;
    const double way = orientation(points[edge.low], points[edge.high], points[v]);
    return (way > 0) - (way < 0);
  };
  const std::array sides_of_b{side(a, b.low), side(a, b.high)};
  if (sides_of_b[0] * sides_of_b[1] > 0) return false;
  const std::array sides_of_a{side(b, a.low), side(b, a.high)};
  if (sides_of_b[0] * sides_of_b[1] < 0 && sides_of_a[0] * sides_of_a[1] < 0) return true;
  // Along a line, vertices are numbered in order.
  const auto holds = [](const Edge& edge, const Edge& other, const std::array<int, 2>& sides) {
    return (sides[0] == 0 && edge.low < other.low && other.low < edge.high) ||
           (sides[1] == 0 && edge.low < other.high && other.high < edge.high);
  };
  return holds(a, b, sides_of_b) || holds(b, a, sides_of_a);
}

}  // namespace

Array<std::uint8_t> find_met_edges(const Workers& workers, const PlaneGraph& graph) {
  Array<Edge> edges = graph.edges;
  const Array<Index> degrees = graph.degrees();
  for (Index v = 0; v < graph.size(); ++v) {
    if (degrees[v] == 0) edges.push_back({v, v, 0});
  }
  const auto ends_of = [&](Index edge) {
    return std::array{graph.points[edges[edge].low], graph.points[edges[edge].high]};
  };
  Array<std::uint8_t> met(edges.size(), 0);
  // An edge that meets many others finds one sooner in a sparse sample. The last sample is all.
  for (int rarity_bits = static_cast<int>(std::bit_width(edges.size())) / 4 * 4 - 4;;
       rarity_bits -= 4) {
    Array<NumberedPoint> middles;
    for (Index edge = 0; edge < std::ssize(edges); ++edge) {
      const std::uint32_t hash = static_cast<std::uint32_t>(edge) * 0x9e3779b9U;
      if (std::countl_zero(hash) < rarity_bits) continue;
      const auto [low, high] = ends_of(edge);
      middles.push_back({{(low.x + high.x) / 2, (low.y + high.y) / 2}, edge});
    }
    PointTree tree(std::move(middles), &workers);
    tree.widen_boxes([&](const NumberedPoint& entry) { return box_about(ends_of(entry.number)); });
    workers.for_ranges(edges.size(), 256, [&](std::size_t edge, std::size_t last) {
      for (; edge < last; ++edge) {
        if (met[edge] != 0) continue;
        const Corridor corridor(ends_of(static_cast<Index>(edge)));
        met[edge] =
            tree.any_of([&](const Box& box) { return corridor.may_meet(box); },
                        [&](const NumberedPoint& other) {
                          return meet_between_ends(graph.points, edges[edge], edges[other.number]);
                        });
      }
    });
    if (rarity_bits <= 0) break;
  }
  met.resize(graph.edges.size());
  return met;
}

}  // namespace transect::polygon
