#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "comparison.hpp"
#include "support/grid.hpp"
#include "transect/transect.hpp"

// What is measured, with its seeded input.
namespace transect::bench {

template <class T>
struct PairInput {
  std::vector<Segment<T>> ab;
  std::vector<Segment<T>> cd;
};

template <class T>
struct ClipInput {
  static constexpr int corners = 6;

  std::vector<Segment<T>> segments;
  std::vector<Point<T>> vertices;  ///< Of all the hexagons, clockwise.
  ConvexPolygons<T> polygons;
  std::vector<std::uint32_t> which;  ///< Empty if there is one polygon for all.
};

struct LineInput {
  std::variant<test::Grid<std::int16_t>, test::Grid<float>> grid;
  std::vector<double> levels;

  [[nodiscard]] Raster raster() const {
    return std::visit([](const auto& samples) { return samples.raster(); }, grid);
  }
};

struct TraceInput {
  Expression f;
  TraceOptions options;
};

/// The expression of the `trace_` works, as a functor.
inline constexpr auto cave = [](double x, double y) {
  return math::sin(0.021 * x) * math::cos(0.017 * y) + 0.5 * math::sin(0.043 * x + 0.051 * y) +
         0.25 * math::sin(0.11 * x - 0.093 * y) - 0.1;
};

extern const Work<PairInput<float>> classify_random, classify_lattice, classify_shared_ends;
extern const Work<PairInput<float>> intersect_random, intersect_lattice, intersect_shared_ends;
extern const Work<PairInput<double>> classify_float64, intersect_float64;
extern const Work<PairInput<float>> intersect_one_by_one;
extern const Work<ClipInput<float>> clip_hexagon, clip_indexed, clip_lattice, clip_one_by_one;
extern const Work<ClipInput<double>> clip_float64;
extern const Work<LineInput> lines_real_tile, bands_real_tile;  ///< Need the real data.
extern const Work<LineInput> lines_fractal_1, lines_fractal_20, lines_noise, bands_noise;
extern const Work<TraceInput> trace_expression, trace_functor, trace_subdivided;

/// Large enough to fill a data-centre GPU.
extern const Work<PairInput<float>> classify_large, intersect_large;
extern const Work<ClipInput<float>> clip_large;
extern const Work<LineInput> lines_large_1, lines_large_20;

}  // namespace transect::bench
