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

constexpr std::size_t usual = 4'000'000;
constexpr std::size_t large = 100'000'000;
constexpr std::size_t single_calls = 100'000;

enum class Ends { random, lattice, shared };

/// In the unit square, or on a lattice of 9 x 9 points in it.
template <class T>
std::vector<Segment<T>> make_segments(std::size_t count, Ends ends, Random& random) {
  const auto coordinate = [&] {
    return static_cast<T>(ends == Ends::lattice ? random.integer(0, 8) / 8.0 : random.real(0, 1));
  };
  std::vector<Segment<T>> segments(count);
  for (auto& segment : segments) {
    segment = {{coordinate(), coordinate()}, {coordinate(), coordinate()}};
  }
  return segments;
}

template <class T>
Work<PairInput<T>> pairs(const char* name, std::size_t count, Ends ends) {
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

template <class T>
Work<ClipInput<T>> clips(const char* name, std::size_t count, Ends ends, std::size_t hexagons) {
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

/// One level at the mean, or several over two standard deviations to either side of it.
Work<LineInput> fractal_lines(const char* name, int side, int levels) {
  const auto make = [=] {
    return LineInput{fractal(side), levels == 1
                                        ? std::vector{0.0}
                                        : test::even_levels(-2, 4.0 / (levels - 1), levels)};
  };
  return {name, static_cast<std::size_t>(side) * side, make};
}

LineInput real_tile() {
  const auto tile = test::read_srtm_tile("N44W072");
  return {tile, levels_at_interval(value_range(Context::cpu(), tile.raster()).value(), 20, 0.3)};
}

LineInput white_noise() {
  Random random(3);
  return {test::make_grid<float>(2048, 2048, [&](int, int) { return random.real(-1, 1); }), {0.0}};
}

LineInput real_tile_bands() {
  const auto tile = test::read_srtm_tile("N44W072");
  const ValueRange range = value_range(Context::cpu(), tile.raster()).value_or(ValueRange{});
  return {tile, band_levels_at_interval(range, 20, 0.3)};
}

/// On a grid of 1024 x 1024 cells, after subdivision.
Work<TraceInput> cave_work(const char* name, int subdivide) {
  const auto make = [=] {
    const double cell = 4 << subdivide;
    return TraceInput{Expression("sin(0.021*x)*cos(0.017*y) + 0.5*sin(0.043*x + 0.051*y)"
                                 " + 0.25*sin(0.11*x - 0.093*y) - 0.1"),
                      {.bounds = {0, 0, 4096, 4096}, .cell = {cell, cell}, .subdivide = subdivide}};
  };
  return {name, std::size_t{1024} * 1024, make};
}

}  // namespace

using FloatPairs = Work<PairInput<float>>;
using FloatClips = Work<ClipInput<float>>;

const FloatPairs classify_random = pairs<float>("classify", usual, Ends::random);
const FloatPairs classify_lattice = pairs<float>("classify-lattice", usual, Ends::lattice);
const FloatPairs classify_shared_ends = pairs<float>("classify-shared-ends", usual, Ends::shared);
const FloatPairs classify_large = pairs<float>("classify-100M", large, Ends::random);
const FloatPairs intersect_random = pairs<float>("intersect", usual, Ends::random);
const FloatPairs intersect_lattice = pairs<float>("intersect-lattice", usual, Ends::lattice);
const FloatPairs intersect_shared_ends = pairs<float>("intersect-shared-ends", usual, Ends::shared);
const FloatPairs intersect_large = pairs<float>("intersect-100M", large, Ends::random);
const FloatPairs intersect_one_by_one =
    pairs<float>("intersect-batch-of-one", single_calls, Ends::random);
const Work<PairInput<double>> classify_float64 =
    pairs<double>("classify-float64", usual, Ends::random);
const Work<PairInput<double>> intersect_float64 =
    pairs<double>("intersect-float64", usual, Ends::random);

const FloatClips clip_hexagon = clips<float>("clip", usual, Ends::random, 1);
const FloatClips clip_indexed = clips<float>("clip-indexed", usual, Ends::random, 1000);
const FloatClips clip_lattice = clips<float>("clip-lattice", usual, Ends::lattice, 1);
const FloatClips clip_large = clips<float>("clip-indexed-100M", large, Ends::random, 1000);
const FloatClips clip_one_by_one = clips<float>("clip-batch-of-one", single_calls, Ends::random, 1);
const Work<ClipInput<double>> clip_float64 = clips<double>("clip-float64", usual, Ends::random, 1);

const Work<LineInput> lines_real_tile("lines-N44W072", 1201 * 1201, real_tile);
const Work<LineInput> lines_fractal_1 = fractal_lines("lines-fractal-1", 4096, 1);
const Work<LineInput> lines_fractal_20 = fractal_lines("lines-fractal-20", 4096, 20);
const Work<LineInput> lines_noise("lines-noise", 2048 * 2048, white_noise);
const Work<LineInput> bands_real_tile("bands-N44W072", std::size_t{1201} * 1201, real_tile_bands);
const Work<LineInput> bands_noise("bands-noise", std::size_t{2048} * 2048,
                                  [] { return LineInput{white_noise().grid, {-2, 0, 2}}; });
const Work<TraceInput> trace_expression = cave_work("trace-expression", 0);
const Work<TraceInput> trace_functor = cave_work("trace-functor", 0);
const Work<TraceInput> trace_subdivided = cave_work("trace-subdivided", 3);
const Work<LineInput> lines_large_1 = fractal_lines("lines-fractal-16384-1", 16384, 1);
const Work<LineInput> lines_large_20 = fractal_lines("lines-fractal-16384-20", 16384, 20);

}  // namespace transect::bench
