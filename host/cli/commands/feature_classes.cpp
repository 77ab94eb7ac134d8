#include "cli/commands/feature_classes.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "cli/batch_geometry.hpp"
#include "cli/commands/segment_rows.hpp"
#include "transect/decompose.hpp"
#include "transect/walls.hpp"

namespace transect::cli {
namespace {

template <class T>
std::span<const T> of_feature(const Buffer<T>& of_parts, const ShapeInput& input, std::size_t i) {
  return {of_parts.begin() + input.feature_parts[i], of_parts.begin() + input.feature_parts[i + 1]};
}

void add_ring(PolygonBuilder& polygons, std::span<const Point<double>> ring, bool reversed) {
  std::vector<Point<double>> copy(ring.begin(), ring.end());
  if (reversed) std::ranges::reverse(copy);
  polygons.add_ring(copy);
}

/// Where two parts of each of the features overlap. With shells turned one way and holes the other,
/// a place is wound about once for each part over it. So taking their union away leaves the
/// overlaps. That is exact unless edges cross.
Pieces overlaps(const Context& context, const ShapeInput& input,
                std::span<const std::size_t> features) {
  std::vector<std::int64_t> each_ring(input.ring_offsets.size());
  std::iota(each_ring.begin(), each_ring.end(), 0);
  const Buffer<Winding> turns = windings(context, {input.coords, input.ring_offsets, each_ring});
  const Geometry rings{GeometryKind::line, input.coords, input.ring_offsets};
  const auto add_feature = [&](PolygonBuilder& polygons, std::size_t i) {
    polygons.add({});
    for (std::int64_t part = input.feature_parts[i]; part < input.feature_parts[i + 1]; ++part) {
      const std::int64_t shell = input.part_offsets[part];
      for (std::int64_t ring = shell; ring < input.part_offsets[part + 1]; ++ring) {
        add_ring(polygons, rings.part(ring),
                 (turns[ring] == Winding::clockwise) == (ring == shell));
      }
    }
  };

  PolygonBuilder whole;
  for (const std::size_t i : features) add_feature(whole, i);
  const Pieces unions = decompose_simple(context, whole, {.fill = Fill::non_zero});
  PolygonBuilder rest;
  for (std::size_t k = 0, piece = 0; k < features.size(); ++k) {
    add_feature(rest, features[k]);
    for (; piece < unions.size() && std::cmp_equal(unions.source[piece], k); ++piece) {
      const Geometry polygon = geometry_at(unions, piece);
      for (std::size_t ring = 0; ring < polygon.parts(); ++ring)
        add_ring(rest, polygon.part(ring), true);
    }
  }
  return decompose_simple(context, rest, {.fill = Fill::non_zero});
}

/// Where two of a feature's edges cross, even if they enclose too little to survive rounding.
std::optional<Point<double>> edge_crossing(const Geometry& feature) {
  std::vector<Segment<double>> edges;
  for (std::size_t i = 0; i < feature.parts(); ++i) {
    const std::span ring = feature.part(i);
    for (std::size_t k = 1; k < ring.size(); ++k) edges.push_back({ring[k - 1], ring[k]});
  }
  const auto found = Walls(Context::cpu(1), edges)
                         .self_join({.relations = Relation::cross, .intersections = true});
  if (found.pairs.empty()) return std::nullopt;
  return point_at(edges[found.pairs[0].query], found.records[0].lambda);
}

/// `rings` classifies all the feature's rings as one polygon.
Classes of_several_parts(const Classes& rings, const std::optional<Point<double>>& crossing) {
  constexpr double nowhere = rules::undefined<double>;
  return {.degenerate = rings.degenerate,
          .triangle = false,
          .convex = false,
          .monotone = false,
          .concave = !crossing && !rings.degenerate,
          .simple = !crossing && rings.simple,
          .weakly_simple = !crossing,
          .self_crossing = crossing.has_value(),
          .crossing = crossing.value_or(Point<double>{nowhere, nowhere})};
}

}  // namespace

Buffer<Winding> feature_windings(const Context& context, const ShapeInput& input) {
  const Buffer<Winding> of_parts = windings(context, input.parts());
  Buffer<Winding> shared(input.size());
  for (std::size_t i = 0; i < input.size(); ++i) {
    const std::span own = of_feature(of_parts, input, i);
    const bool alike = !own.empty() && std::ranges::count(own, own[0]) == std::ssize(own);
    shared[i] = alike ? own[0] : Winding::none;
  }
  return shared;
}

Buffer<Classes> feature_classes(const Context& context, const ShapeInput& input) {
  Buffer<Classes> classes = classify(context, input.features());
  std::vector<std::size_t> several;
  for (std::size_t i = 0; i < input.size(); ++i) {
    if (input.feature(i).members() > 1) several.push_back(i);
  }
  if (several.empty()) return classes;

  // The library is not told which rings are shells, so its verdict on them all is only a hint.
  const Buffer<Classes> of_parts = classify(context, input.parts());
  const Pieces twice = overlaps(context, input, several);
  const auto crossing_in = [&](std::size_t k) -> std::optional<Point<double>> {
    const std::size_t i = several[k];
    for (const Classes& part : of_feature(of_parts, input, i)) {
      if (part.self_crossing) return part.crossing;
    }
    const auto* overlap = std::ranges::lower_bound(twice.source, static_cast<std::int64_t>(k));
    if (overlap != twice.source.end() && std::cmp_equal(*overlap, k)) {
      return geometry_at(twice, overlap - twice.source.begin()).part(0).front();
    }
    return classes[i].self_crossing ? edge_crossing(input.feature(i)) : std::nullopt;
  };
  for (std::size_t k = 0; k < several.size(); ++k) {
    classes[several[k]] = of_several_parts(classes[several[k]], crossing_in(k));
  }
  return classes;
}

}  // namespace transect::cli
