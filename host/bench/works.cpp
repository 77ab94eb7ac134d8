#include "bench/works.hpp"

#include <cmath>
#include <numbers>

#include "bench/fractal.hpp"
#include "bench/random.hpp"

namespace transect::bench {
namespace {

template <class T>
std::vector<Segment<T>> make_segments(std::size_t count, Ends ends, Random& random) {
  const auto coordinate = [&] {
    if (ends == Ends::lattice) return static_cast<T>(random.integer(0, 8) / 8.0);
    return static_cast<T>(random.real(0, 1) + (ends == Ends::far ? 1e9 : 0));
  };
  const auto point = [&]() -> Point<T> {
    if (ends != Ends::collinear) return {coordinate(), coordinate()};
    const T x = coordinate() / 3;
    return {x, 2 * x};
  };
  std::vector<Segment<T>> segments(count);
  for (auto& segment : segments) segment = {point(), point()};
  return segments;
}

template <class T>
void append_hexagon(std::vector<Point<T>>& vertices, Ends ends, Random& random) {
  const double first_angle = ends == Ends::lattice ? 0 : random.real(0, std::numbers::pi / 3);
  const auto place = [&](double offset) {
    return static_cast<T>(0.5 + (ends == Ends::lattice ? std::round(offset * 8) / 8 : offset));
  };
  for (int corner = 0; corner < ClipInput<T>::corners; ++corner) {
    const double angle = first_angle - corner * std::numbers::pi / 3;
    vertices.push_back({place(0.3 * std::cos(angle)), place(0.3 * std::sin(angle))});
  }
}

}  // namespace

template <class T>
Work<PairInput<T>> pairs(const std::string& name, std::size_t count, Ends ends) {
  const auto make = [=] {
    Random random(1);
    PairInput<T> input{make_segments<T>(count, ends, random),
                       make_segments<T>(count, ends, random)};
    for (std::size_t i = 0; ends == Ends::shared && i < count; ++i) {
      const Point<T> corner = random.one_in(2) ? input.ab[i].start : input.ab[i].end;
      (random.one_in(2) ? input.cd[i].start : input.cd[i].end) = corner;
    }
    return input;
  };
  return {name, count, make};
}

template <class T>
Work<ClipInput<T>> clips(const std::string& name, std::size_t count, Ends ends,
                         std::size_t hexagons) {
  const auto make = [=] {
    Random random(2);
    std::vector<Point<T>> vertices;
    std::vector<std::int64_t> offsets{0};
    for (std::size_t i = 0; i < hexagons; ++i) {
      append_hexagon(vertices, ends, random);
      offsets.push_back(std::ssize(vertices));
    }
    std::vector<std::uint32_t> which(hexagons == 1 ? 0 : count);
    for (std::uint32_t& index : which) index = random.index(hexagons);
    return ClipInput<T>{make_segments<T>(count, ends, random), vertices,
                        ConvexPolygons<T>(vertices, offsets), std::move(which)};
  };
  return {name, count, make};
}

template Work<PairInput<float>> pairs(const std::string&, std::size_t, Ends);
template Work<PairInput<double>> pairs(const std::string&, std::size_t, Ends);
template Work<ClipInput<float>> clips(const std::string&, std::size_t, Ends, std::size_t);
template Work<ClipInput<double>> clips(const std::string&, std::size_t, Ends, std::size_t);

std::vector<double> fractal_levels(int count) {
  std::vector<double> levels(count);
  for (int k = 0; count > 1 && k < count; ++k) levels[k] = -2 + k * (4.0 / (count - 1));
  return levels;
}

Work<LineInput> terrain(const std::string& name, int rows, int columns, int levels) {
  const auto make = [=] {
    constexpr int period = 4096;
    static const Grid<float> tile = fractal(period);
    const auto sample = [](int row, int column) {
      return tile.samples[row % period * period + column % period];
    };
    return LineInput{make_grid<float>(rows, columns, sample), fractal_levels(levels)};
  };
  return {name, static_cast<std::size_t>(rows) * columns, make};
}

Work<LineInput> ties(const std::string& name, int side, const std::vector<double>& levels) {
  const auto make = [=] {
    Random random(4);
    const auto sample = [&](int, int) { return random.integer(0, 2); };
    return LineInput{make_grid<std::int16_t>(side, side, sample), levels};
  };
  return {name, static_cast<std::size_t>(side) * side, make};
}

Work<TraceInput> cave_work(const std::string& name, int cells, int subdivide) {
  const auto make = [=] {
    const double cell = 4 << subdivide;
    return TraceInput{
        Expression("sin(0.021*x)*cos(0.017*y) + 0.5*sin(0.043*x + 0.051*y)"
                   " + 0.25*sin(0.11*x - 0.093*y) - 0.1"),
        {.bounds = {0, 0, 4.0 * cells, 4.0 * cells}, .cell = {cell, cell}, .subdivide = subdivide}};
  };
  return {name, static_cast<std::size_t>(cells) * cells, make};
}

}  // namespace transect::bench
