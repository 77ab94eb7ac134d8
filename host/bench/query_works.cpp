#include "bench/query_works.hpp"

#include "bench/blob.hpp"

namespace transect::bench {
namespace {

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

template <Memory Where, class Copy>
IndexedPoints<Where> indexed(const Context& context, const PointInput& input, const Copy& copy) {
  const PolygonBuilder none;
  const PolygonBuilder& to_clip = input.segments.empty() ? none : input.polygons;
  const Pieces pieces = decompose_convex(context, simplify(context, to_clip, 0.001));
  return {Walls(context, copy(segments_in<double>(Layout::random, 1000, 0.003, 0, 1))),
          {context, input.points.empty() ? none : input.polygons},
          {context, ConvexPolygons<double>(pieces.coords, pieces.ring_offsets)},
          copy(input.points),
          copy(input.segments)};
}

}  // namespace

template <class T>
std::vector<Segment<T>> slanted_walls(Slant slant, std::size_t count) {
  Random random(6);
  const auto on_circle = [](double turn) {
    return Point<double>{0.5 + 0.7 * std::cos(2 * std::numbers::pi * turn),
                         0.5 + 0.7 * std::sin(2 * std::numbers::pi * turn)};
  };
  const auto wall = [&](std::size_t i) -> Segment<double> {
    const double step = 1 / static_cast<double>(count);
    const double share = static_cast<double>(i) * step;
    switch (slant) {
      case Slant::cross_hatching:
        if (i % 2 == 0) return {{2 * share, 0}, {2 * share - 1, 1}};
        [[fallthrough]];
      case Slant::hatching:
        return {{2 * share - 1, 0}, {2 * share, 1}};
      case Slant::fan:
        return {{0.5, 0.5}, on_circle(share)};
      case Slant::strokes: {
        const Point<double> middle{random.real(0, 1), random.real(0, 1)};
        const double half = random.real(0.05, 0.25);
        return {{middle.x - half, middle.y - half}, {middle.x + half, middle.y + half}};
      }
      case Slant::triangulation: {
        const double odd = i % 2 == 0 ? 0 : step;
        return {on_circle(0.125 + (share + odd) / 2), on_circle(0.125 - (share + step - odd) / 2)};
      }
      case Slant::chords:
        break;
    }
    return {on_circle(random.real(0, 1)), on_circle(random.real(0, 1))};
  };
  std::vector<Segment<T>> walls(count);
  for (std::size_t i = 0; i < count; ++i) {
    const auto [from, to] = wall(i);
    walls[i] = {{static_cast<T>(from.x), static_cast<T>(from.y)},
                {static_cast<T>(to.x), static_cast<T>(to.y)}};
  }
  return walls;
}

template std::vector<Segment<float>> slanted_walls(Slant, std::size_t);
template std::vector<Segment<double>> slanted_walls(Slant, std::size_t);

template <class T>
Work<JoinInput<T>> joins(const std::string& name, std::size_t count, Layout layout) {
  const double length = 1 / std::sqrt(count);
  return {name, count, [=] {
            return JoinInput<T>{walls_in<T>(layout, count),
                                segments_in<T>(layout, count, length, length, 2)};
          }};
}

template Work<JoinInput<float>> joins(const std::string&, std::size_t, Layout);
template Work<JoinInput<double>> joins(const std::string&, std::size_t, Layout);

Work<RayInput> rays(const std::string& name, std::size_t count, Layout layout, double length) {
  constexpr std::size_t walls = 10'000;
  return {name, count, [=] {
            return RayInput{walls_in<float>(layout, walls),
                            segments_in<float>(layout, count, length, 1 / std::sqrt(walls), 2)};
          }};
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
                        std::size_t segment_count, bool with_polygons) {
  const auto make = [=] {
    Random random(4);
    PointInput input{segments_in<double>(Layout::random, segment_count, 0.01, 0, 2),
                     std::vector<Point<double>>(point_count),
                     {}};
    for (Point<double>& p : input.points) p = {random.real(0, 1), random.real(0, 1)};
    for (int row = 0; with_polygons && row < 100; ++row) {
      for (int column = 0; column < 100; ++column) {
        input.polygons.add(blob(random, 50, {column / 100.0, row / 100.0}, 0.005));
      }
    }
    return input;
  };
  return {name, items, make};
}

}  // namespace transect::bench
