#include "works.hpp"

#include <cmath>
#include <numbers>

#include "fractal.hpp"
#include "support/random.hpp"
#include "support/srtm_tile.hpp"
#include "support/terrain.hpp"

namespace transect::bench {
namespace {

using test::Random;

constexpr std::size_t single_calls = 100'000;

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

/// One level at the mean, or several over two standard deviations to either side of it.
std::vector<double> fractal_levels(int count) {
  return count == 1 ? std::vector{0.0} : test::even_levels(-2, 4.0 / (count - 1), count);
}

Work<LineInput> fractal_lines(const char* name, int side, int levels) {
  return {name, static_cast<std::size_t>(side) * side,
          [=] { return LineInput{fractal(side), fractal_levels(levels)}; }};
}

template <auto levels_over>
LineInput real_tile() {
  const auto tile = test::read_srtm_tile("N44W072");
  return {tile, levels_over(value_range(Context::cpu(), tile.raster()).value(), 20, 0.3)};
}

LineInput white_noise() {
  Random random(3);
  return {test::make_grid<float>(2048, 2048, [&](int, int) { return random.real(-1, 1); }), {0.0}};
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

Work<LineInput> terrain(const std::string& name, int rows, int columns, int levels) {
  const auto make = [=] {
    constexpr int period = 4096;
    static const test::Grid<float> tile = fractal(period);
    const auto sample = [](int row, int column) {
      return tile.samples[row % period * period + column % period];
    };
    return LineInput{test::make_grid<float>(rows, columns, sample), fractal_levels(levels)};
  };
  return {name, static_cast<std::size_t>(rows) * columns, make};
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

using FloatPairs = Work<PairInput<float>>;
using FloatClips = Work<ClipInput<float>>;

const FloatPairs classify_random = pairs<float>("classify", usual_size, Ends::random);
const FloatPairs classify_lattice = pairs<float>("classify-lattice", usual_size, Ends::lattice);
const FloatPairs classify_shared_ends =
    pairs<float>("classify-shared-ends", usual_size, Ends::shared);
const FloatPairs intersect_random = pairs<float>("intersect", usual_size, Ends::random);
const FloatPairs intersect_lattice = pairs<float>("intersect-lattice", usual_size, Ends::lattice);
const FloatPairs intersect_shared_ends =
    pairs<float>("intersect-shared-ends", usual_size, Ends::shared);
const FloatPairs intersect_one_by_one =
    pairs<float>("intersect-batch-of-one", single_calls, Ends::random);
const Work<PairInput<double>> classify_float64 =
    pairs<double>("classify-float64", usual_size, Ends::random);
const Work<PairInput<double>> intersect_float64 =
    pairs<double>("intersect-float64", usual_size, Ends::random);

const FloatClips clip_hexagon = clips<float>("clip", usual_size, Ends::random, 1);
const FloatClips clip_indexed = clips<float>("clip-indexed", usual_size, Ends::random, 1000);
const FloatClips clip_lattice = clips<float>("clip-lattice", usual_size, Ends::lattice, 1);
const FloatClips clip_one_by_one = clips<float>("clip-batch-of-one", single_calls, Ends::random, 1);
const Work<ClipInput<double>> clip_float64 =
    clips<double>("clip-float64", usual_size, Ends::random, 1);

const Work<LineInput> lines_real_tile("lines-N44W072", 1201 * 1201, real_tile<levels_at_interval>);
const Work<LineInput> lines_fractal_1 = fractal_lines("lines-fractal-1", 4096, 1);
const Work<LineInput> lines_fractal_20 = fractal_lines("lines-fractal-20", 4096, 20);
const Work<LineInput> lines_noise("lines-noise", 2048 * 2048, white_noise);
const Work<LineInput> lines_ties("lines-noise-ties", std::size_t{2048} * 2048, [] {
  return LineInput{test::integer_noise<std::int16_t>(2048, 2048, 2, 4), {1.0}};
});
const Work<LineInput> bands_real_tile("bands-N44W072", std::size_t{1201} * 1201,
                                      real_tile<band_levels_at_interval>);
const Work<LineInput> bands_noise("bands-noise", std::size_t{2048} * 2048,
                                  [] { return LineInput{white_noise().grid, {-2, 0, 2}}; });
const Work<TraceInput> trace_expression = cave_work("trace-expression", 1024, 0);
const Work<TraceInput> trace_functor = cave_work("trace-functor", 1024, 0);
const Work<TraceInput> trace_subdivided = cave_work("trace-subdivided", 1024, 3);
const Work<LineInput> lines_large_1 = fractal_lines("lines-fractal-16384-1", 16384, 1);
const Work<LineInput> lines_large_20 = fractal_lines("lines-fractal-16384-20", 16384, 20);

}  // namespace transect::bench
