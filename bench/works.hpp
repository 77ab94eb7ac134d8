#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "rows.hpp"
#include "support/grid.hpp"
#include "transect/transect.hpp"

// What is measured, with its seeded input.
namespace transect::bench {

template <class T>
struct PairInput {
  std::vector<Segment<T>> ab;
  std::vector<Segment<T>> cd;

  [[nodiscard]] double bytes() const { return bytes_in(ab, cd); }
};

template <class T>
struct ClipInput {
  static constexpr int corners = 6;

  std::vector<Segment<T>> segments;
  std::vector<Point<T>> vertices;  ///< Of all the hexagons, clockwise.
  ConvexPolygons<T> polygons;
  std::vector<std::uint32_t> which;  ///< Empty if there is one polygon for all.

  [[nodiscard]] double bytes() const { return bytes_in(segments, which); }
};

struct LineInput {
  std::variant<test::Grid<std::int16_t>, test::Grid<float>> grid;
  std::vector<double> levels;

  [[nodiscard]] Raster raster() const {
    return std::visit([](const auto& samples) { return samples.raster(); }, grid);
  }
  [[nodiscard]] double bytes() const {
    return std::visit([](const auto& one) { return bytes_in(one.samples); }, grid);
  }
};

struct TraceInput {
  Expression f;
  TraceOptions options;

  [[nodiscard]] static double bytes() { return 0; }
};

/// The expression of the `trace_` works, as a functor.
inline constexpr auto cave = [](double x, double y) {
  return math::sin(0.021 * x) * math::cos(0.017 * y) + 0.5 * math::sin(0.043 * x + 0.051 * y) +
         0.25 * math::sin(0.11 * x - 0.093 * y) - 0.1;
};

inline constexpr std::size_t usual_size = 4'000'000;

/// Random in the unit square; on a lattice of 9 x 9 points in it; with an end in common; random,
/// but a billion from the origin; or all on one slanted line, with differences that round.
enum class Ends { random, lattice, shared, far, collinear };

template <class T>
Work<PairInput<T>> pairs(const std::string& name, std::size_t count, Ends ends);
template <class T>
Work<ClipInput<T>> clips(const std::string& name, std::size_t count, Ends ends,
                         std::size_t hexagons);
/// Samples of a fractal that repeats every 4096.
Work<LineInput> terrain(const std::string& name, int rows, int columns, int levels);
/// On a grid of so many cells each way, after subdivision.
Work<TraceInput> cave_work(const std::string& name, int cells, int subdivide);

extern const Work<PairInput<float>> classify_random, classify_lattice, classify_shared_ends;
extern const Work<PairInput<float>> intersect_random, intersect_lattice, intersect_shared_ends;
extern const Work<PairInput<double>> classify_float64, intersect_float64;
extern const Work<PairInput<float>> intersect_one_by_one;
extern const Work<ClipInput<float>> clip_hexagon, clip_indexed, clip_lattice, clip_one_by_one;
extern const Work<ClipInput<double>> clip_float64;
extern const Work<LineInput> lines_real_tile, bands_real_tile;  ///< Need the real data.
extern const Work<LineInput> lines_fractal_1, lines_fractal_20, lines_noise, bands_noise,
    lines_ties;
extern const Work<TraceInput> trace_expression, trace_functor, trace_subdivided;

/// Large enough to fill a data-centre GPU.
extern const Work<LineInput> lines_large_1, lines_large_20;

}  // namespace transect::bench
