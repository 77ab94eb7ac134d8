#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <vector>

#include "bench/random.hpp"
#include "bench/rows.hpp"

// The input of queries, and Transect's calls on it.
namespace transect::bench {

/// A join includes building the index. Without queries, the walls are joined with themselves.
template <class T, template <class...> class Array = std::vector>
struct JoinInput {
  Array<Segment<T>> walls;
  Array<Segment<T>> queries;

  [[nodiscard]] double bytes() const { return bytes_in(walls, queries); }
};

template <class T>
JoinInput<T, DeviceBuffer> to_device(const Context& context, const JoinInput<T>& input) {
  return {upload(context, input.walls), upload(context, input.queries)};
}

inline constexpr auto run_join = [](const Context& context, const auto& input) {
  const Walls walls(context, input.walls);
  return (input.queries.size() == 0 ? walls.self_join() : walls.join(input.queries)).pairs;
};

/// Rays are cast into an index that is built already.
struct RayInput {
  std::vector<Segment<float>> walls;
  std::vector<Segment<float>> rays;

  [[nodiscard]] double bytes() const { return bytes_in(rays); }
};

template <Memory Where>
struct IndexedRays {
  Walls<float, Where> walls;
  BufferIn<Where, Segment<float>> rays;
};

inline std::shared_ptr<const IndexedRays<Memory::host>> to_host(const Context& context,
                                                                const RayInput& input) {
  return std::make_shared<IndexedRays<Memory::host>>(
      IndexedRays<Memory::host>{Walls(context, input.walls), buffer_of(input.rays)});
}

inline IndexedRays<Memory::device> to_device(const Context& context, const RayInput& input) {
  return {Walls(context, upload(context, input.walls)), upload(context, input.rays)};
}

inline constexpr auto run_raycast = []<Memory Where>(const Context& context,
                                                     const IndexedRays<Where>& input) {
  auto hits = allocate<Where, RayHit<float>>(context, input.rays.size());
  input.walls.raycast(input.rays, hits);
  return hits;
};

inline auto run_sweep(double radius) {
  return [=]<Memory Where>(const Context& context, const IndexedRays<Where>& input) {
    auto hits = allocate<Where, SweepHit<float>>(context, input.rays.size());
    input.walls.sweep(input.rays, radius, hits);
    return hits;
  };
}

/// Points, and shapes that are indexed already: 1,000 walls, or a grid of 100 x 100 polygons.
struct PointInput {
  std::vector<Segment<double>> segments;
  std::vector<Point<double>> points;
  PolygonBuilder polygons;

  [[nodiscard]] double bytes() const { return bytes_in(points, segments); }
};

template <Memory Where>
struct IndexedPoints {
  Walls<double, Where> walls;
  PolygonIndex<Where> polygons;
  ConvexIndex<double, Where> convex;
  BufferIn<Where, Point<double>> points;
  BufferIn<Where, Segment<double>> segments;
};

std::shared_ptr<const IndexedPoints<Memory::host>> to_host(const Context& context,
                                                           const PointInput& input);
IndexedPoints<Memory::device> to_device(const Context& context, const PointInput& input);

enum class Layout : std::uint8_t { random, lattice, clustered, long_walls, copies, stray };

template <class T>
Segment<T> any_direction(Random& random, Point<double> from, double length) {
  const double angle = random.real(0, 2 * std::numbers::pi);
  return {{static_cast<T>(from.x), static_cast<T>(from.y)},
          {static_cast<T>(from.x + length * std::cos(angle)),
           static_cast<T>(from.y + length * std::sin(angle))}};
}

enum class Slant : std::uint8_t { hatching, cross_hatching, fan, strokes, triangulation, chords };
inline constexpr std::pair<const char*, Slant> slants[] = {
    {"hatching", Slant::hatching},
    {"cross-hatching", Slant::cross_hatching},
    {"fan", Slant::fan},
    {"strokes", Slant::strokes},
    {"triangulation", Slant::triangulation},
    {"chords", Slant::chords}};

/// Long walls across the unit square. Strokes are parallel, and of random lengths and places. The
/// triangulation is of points along two curves, and chords join random points of a circle.
template <class T>
std::vector<Segment<T>> slanted_walls(Slant slant, std::size_t count);

/// So many walls, and as many queries.
template <class T>
Work<JoinInput<T>> joins(const std::string& name, std::size_t count, Layout layout);
/// Among 10,000 walls.
Work<RayInput> rays(const std::string& name, std::size_t count, Layout layout,
                    double length = 0.25);
Work<PointInput> points(const std::string& name, std::size_t items, std::size_t point_count,
                        std::size_t segment_count, bool with_polygons = true);

}  // namespace transect::bench
