#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "bench/grid.hpp"
#include "bench/rows.hpp"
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
  std::variant<Grid<std::int16_t>, Grid<float>> grid;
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

/// Random in the unit square; on a lattice of 9 x 9 points in it; with an end in common; random,
/// but a billion from the origin; or all on one slanted line, with differences that round.
enum class Ends { random, lattice, shared, far, collinear };

template <class T>
Work<PairInput<T>> pairs(const std::string& name, std::size_t count, Ends ends);
template <class T>
Work<ClipInput<T>> clips(const std::string& name, std::size_t count, Ends ends,
                         std::size_t hexagons);
/// One level at the fractal's mean, or several over two standard deviations to either side of it.
std::vector<double> fractal_levels(int count);
/// Samples of a fractal that repeats every 4096.
Work<LineInput> terrain(const std::string& name, int rows, int columns, int levels);
/// Samples of 0, 1 and 2, so that at a whole level most crossings are ties.
Work<LineInput> ties(const std::string& name, int side, const std::vector<double>& levels);
/// On a grid of so many cells each way, after subdivision.
Work<TraceInput> cave_work(const std::string& name, int cells, int subdivide);

}  // namespace transect::bench
