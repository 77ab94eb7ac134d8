#pragma once

#include <cstdint>
#include <span>

#include "transect/context.hpp"
#include "transect/isolines.hpp"
#include "transect/lines_view.hpp"
#include "transect/polygon_view.hpp"
#include "transect/regions.hpp"
#include "transect/stack.hpp"
#include "transect/trace.hpp"

// Rounding corners, on the CPU. Each corner that turns by over 15 degrees becomes a curve whose
// vertices turn by no more. Every point of the result is within the tolerance of the input, and the
// other way round. Every polygon, ring and line keeps its number, and open lines keep their ends.
//
// The whole batch keeps its topology, as in `simplify`, and must have under 2^28 vertices. So a
// curve tightens where it would pass over a vertex, and these stay sharp: junctions, and the ends
// of edges that cross another, or that hold a vertex or come within rounding of one.
namespace transect {

struct SmoothOptions {
  /// Empty, or one for each of the batch's `coords`: not 0 for a vertex that must stay.
  std::span<const std::uint8_t> pinned{};
  /// Empty, or a number for each polygon or line. Shapes keep their topology only with those that
  /// have the same number.
  std::span<const std::int64_t> map{};
};

/// Rings come out closed and in their own direction, but may start elsewhere.
[[nodiscard]] Polygons smooth(const Context& context, const PolygonView& polygons, double tolerance,
                              const SmoothOptions& options = {});

/// Seams and bounds stay, as in `simplify`.
[[nodiscard]] Region smooth(const Context& context, const Region& region, double tolerance,
                            const SmoothOptions& options = {});

/// A line that ends with its first vertex is a ring.
[[nodiscard]] Polylines smooth(const Context& context, const LinesView& lines, double tolerance,
                               const SmoothOptions& options = {});
[[nodiscard]] Lines smooth(const Context& context, const Lines& lines, double tolerance,
                           const SmoothOptions& options = {});

/// Each raster of a stack is a map of its own.
[[nodiscard]] StackLines smooth(const Context& context, const StackLines& lines, double tolerance,
                                const SmoothOptions& options = {});
[[nodiscard]] StackBands smooth(const Context& context, const StackBands& bands, double tolerance,
                                const SmoothOptions& options = {});
[[nodiscard]] StackRegions smooth(const Context& context, const StackRegions& regions,
                                  double tolerance, const SmoothOptions& options = {});

/// Lines with two more numbers at each vertex, such as a height and a measure.
struct MeasuredLines : Polylines {
  Buffer<Point<double>> zm;
};

/// `zm` has an entry for each of the lines' `coords`, and is interpolated along the curves.
[[nodiscard]] MeasuredLines smooth_measured(const Context& context, const LinesView& lines,
                                            std::span<const Point<double>> zm, double tolerance,
                                            const SmoothOptions& options = {});

}  // namespace transect
