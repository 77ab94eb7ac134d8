#include <cmath>
#include <numbers>

#include "backend_rows.hpp"
#include "query_works.hpp"
#include "support/awkward_rings.hpp"
#include "support/scenes.hpp"

namespace transect::bench {
namespace {

using test::Random;

constexpr std::size_t million = 1'000'000;

enum class Layout { random, lattice, clustered, long_walls, copies, stray };

constexpr std::pair<const char*, Layout> layouts[] = {
    {"random", Layout::random},       {"lattice", Layout::lattice},
    {"clustered", Layout::clustered}, {"long-walls", Layout::long_walls},
    {"copies", Layout::copies},       {"stray", Layout::stray}};

template <class T>
Segment<T> any_direction(Random& random, Point<double> from, double length) {
  const double angle = random.real(0, 2 * std::numbers::pi);
  return {{static_cast<T>(from.x), static_cast<T>(from.y)},
          {static_cast<T>(from.x + length * std::cos(angle)),
           static_cast<T>(from.y + length * std::sin(angle))}};
}

/// In the unit square. The clusters are 20 squares of different sizes, in which lengths shrink too.
template <class T>
std::vector<Segment<T>> segments_in(Layout layout, std::size_t count, double length, double pitch,
                                    std::uint64_t seed) {
  Random random(seed);
  std::vector<Segment<T>> segments(count);
  for (Segment<T>& segment : segments) {
    const int cluster = layout == Layout::clustered ? random.integer(1, 20) : 0;
    const double side = cluster != 0 ? 0.2 / cluster : 1;
    const Point<double> from{cluster * 0.047 + random.real(0, side),
                             cluster * 7 % 20 * 0.047 + random.real(0, side)};
    segment = any_direction<T>(random, from, length * (cluster != 0 ? side * std::sqrt(20) : 1));
    if (layout != Layout::lattice) continue;
    for (T* value : {&segment.start.x, &segment.start.y, &segment.end.x, &segment.end.y}) {
      *value = static_cast<T>(std::round(*value / pitch));
    }
  }
  return segments;
}

/// As long as they are far apart. A layout that is otherwise random has 100 walls across the whole
/// square, half of all its walls in one place, or one wall at 1e30.
template <class T>
std::vector<Segment<T>> walls_in(Layout layout, std::size_t count) {
  const double length = 1 / std::sqrt(count);
  std::vector<Segment<T>> walls = segments_in<T>(layout, count, length, length, 1);
  if (layout == Layout::long_walls) {
    std::ranges::copy(segments_in<T>(layout, 100, 1, 0, 3), walls.begin());
  }
  if (layout == Layout::copies) std::fill_n(walls.begin(), count / 2, walls.back());
  if (layout == Layout::stray) walls[0] = {{1e30, 0}, {1e30, 1}};
  return walls;
}

template <class T>
Work<JoinInput<T>> joins(const std::string& name, std::size_t count, Layout layout) {
  const double length = 1 / std::sqrt(count);
  return {name, count, [=] {
            return JoinInput<T>{walls_in<T>(layout, count),
                                segments_in<T>(layout, count, length, length, 2)};
          }};
}

Work<RayInput> rays(const std::string& name, std::size_t count, Layout layout,
                    double length = 0.25) {
  constexpr std::size_t walls = 10'000;
  return {name, count, [=] {
            return RayInput{walls_in<float>(layout, walls),
                            segments_in<float>(layout, count, length, 1 / std::sqrt(walls), 2)};
          }};
}

/// Points, and shapes that are indexed already: 1,000 walls, or a grid of 100 x 100 polygons.
struct PointInput {
  std::vector<Segment<double>> segments;
  std::vector<Point<double>> points;
  PolygonBuilder polygons;

  [[nodiscard]] double bytes() const { return bytes_in(points); }
};

template <Memory Where>
struct IndexedPoints {
  Walls<double, Where> walls;
  PolygonIndex<Where> polygons;
  ConvexIndex<double, Where> convex;
  BufferIn<Where, Point<double>> points;
  BufferIn<Where, Segment<double>> segments;
};

template <Memory Where, class Copy>
IndexedPoints<Where> indexed(const Context& context, const PointInput& input, const Copy& copy) {
  const Pieces pieces = decompose_convex(context, simplify(context, input.polygons, 0.001));
  return {Walls(context, copy(segments_in<double>(Layout::random, 1000, 0.003, 0, 1))),
          {context, input.polygons},
          {context, ConvexPolygons<double>(pieces.coords, pieces.ring_offsets)},
          copy(input.points),
          copy(input.segments)};
}

std::shared_ptr<const IndexedPoints<Memory::host>> to_host(const Context& context,
                                                           const PointInput& input) {
  return std::make_shared<IndexedPoints<Memory::host>>(
      indexed<Memory::host>(context, input, [](const auto& items) { return buffer_of(items); }));
}

IndexedPoints<Memory::device> to_device(const Context& context, const PointInput& input) {
  return indexed<Memory::device>(context, input,
                                 [&](const auto& items) { return upload(context, items); });
}

Work<PointInput> points(const std::string& name, std::size_t items, std::size_t point_count,
                        std::size_t segment_count) {
  const auto make = [=] {
    Random random(4);
    PointInput input{segments_in<double>(Layout::random, segment_count, 0.01, 0, 2),
                     std::vector<Point<double>>(point_count),
                     {}};
    for (Point<double>& p : input.points) p = {random.real(0, 1), random.real(0, 1)};
    for (int row = 0; row < 100; ++row) {
      for (int column = 0; column < 100; ++column) {
        input.polygons.add(test::blob(random, 50, {column / 100.0, row / 100.0}, 0.005));
      }
    }
    return input;
  };
  return {name, items, make};
}

void add_point_series() {
  add_series(
      "visibility", 1,
      [](const std::string& name, std::size_t pairs) {
        return points(name, pairs, std::lround(std::sqrt(2 * pairs) + 0.5), 0);
      },
      [](const Context&, const auto& input) { return input.walls.visibility(input.points).words; });
  add_series(
      "locate", 60,
      [](const std::string& name, std::size_t count) { return points(name, count, count, 0); },
      []<Memory Where>(const Context& context, const IndexedPoints<Where>& input) {
        auto found = allocate<Where, std::int32_t>(context, input.points.size());
        input.polygons.locate(input.points, found);
        return found;
      });
  add_series(
      "clip-all", 400,
      [](const std::string& name, std::size_t count) { return points(name, count, 0, count); },
      [](const Context&, const auto& input) { return input.convex.clip(input.segments).records; });
}

}  // namespace

RayInput with_rays(std::vector<Segment<float>> walls, double length) {
  Box box{walls[0].start.x, walls[0].start.y, walls[0].start.x, walls[0].start.y};
  for (const Segment<float>& wall : walls) {
    for (const Point<float>& p : {wall.start, wall.end}) {
      box = {std::fmin(box.x0, p.x), std::fmin(box.y0, p.y), std::fmax(box.x1, p.x),
             std::fmax(box.y1, p.y)};
    }
  }
  if (length == 0) length = std::max(box.x1 - box.x0, box.y1 - box.y0) / 4;
  Random random(5);
  RayInput input{std::move(walls), std::vector<Segment<float>>(million)};
  for (Segment<float>& ray : input.rays) {
    ray = any_direction<float>(random, {random.real(box.x0, box.x1), random.real(box.y0, box.y1)},
                               length);
  }
  return input;
}

const Work<JoinInput<double>> join_random = joins<double>("join-random", million, Layout::random);
const Work<RayInput> rays_level("rays-e1m5", million,
                                [] { return with_rays(test::read_level<float>("e1m5-walls")); });

void add_query_rows() {
  for (const auto& [name, layout] : layouts) {
    add_rows(joins<double>(std::string("join-") + name, million, layout), run_join);
  }
  if (test::has_shared_data()) add_rows(rays_level, run_raycast);
  for (const auto& [name, layout] : layouts) {
    add_rows(rays(std::string("rays-") + name, million, layout), run_raycast);
  }
  add_rows(rays("rays-endless", million, Layout::random, 1e9), run_raycast);

  add_series(
      "join", 200,
      [](const std::string& name, std::size_t count) {
        return joins<float>(name, count, Layout::random);
      },
      run_join);
  add_series(
      "raycast", 80,
      [](const std::string& name, std::size_t count) { return rays(name, count, Layout::random); },
      run_raycast);
  add_point_series();
}

}  // namespace transect::bench
