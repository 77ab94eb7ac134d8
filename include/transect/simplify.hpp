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

// Douglas-Peucker simplification, on the CPU. It keeps a subset of the vertices, and each dropped
// one is within the tolerance of the edge that replaces it. Every polygon, ring and line keeps its
// number. Open lines keep their ends, and rings keep three corners if they have them.
namespace transect {

struct SimplifyOptions {
  /// By default the whole batch keeps its topology: no new crossing or touch, no ring collapsed or
  /// moved to the other side of another, and shared borders still shared. Edges that already cross,
  /// or hold another's vertex, stay. The batch must then have under 2^28 vertices.
  /// Plain mode takes each ring or line alone, and is quicker.
  bool plain = false;
  /// Empty, or one for each of the batch's `coords`: not 0 for a vertex that must stay.
  std::span<const std::uint8_t> pinned{};
  /// Empty, or a number for each polygon or line. Shapes keep their topology only with those that
  /// have the same number.
  std::span<const std::int64_t> map{};
};

/// Rings come out closed and in their own direction, but may start at another vertex.
[[nodiscard]] Polygons simplify(const Context& context, const PolygonView& polygons,
                                double tolerance, const SimplifyOptions& options = {});

/// Also pins the vertices where a ring meets or leaves the box about its tile's polygons. So seams
/// and bounds stay, and a tile that is traced and simplified alone still matches its neighbours.
[[nodiscard]] Region simplify(const Context& context, const Region& region, double tolerance,
                              const SimplifyOptions& options = {});

/// A line that ends with its first vertex is a ring.
[[nodiscard]] Polylines simplify(const Context& context, const LinesView& lines, double tolerance,
                                 const SimplifyOptions& options = {});
[[nodiscard]] Lines simplify(const Context& context, const Lines& lines, double tolerance,
                             const SimplifyOptions& options = {});

/// Each raster of a stack is a map of its own.
[[nodiscard]] StackLines simplify(const Context& context, const StackLines& lines, double tolerance,
                                  const SimplifyOptions& options = {});
[[nodiscard]] StackBands simplify(const Context& context, const StackBands& bands, double tolerance,
                                  const SimplifyOptions& options = {});
[[nodiscard]] StackRegions simplify(const Context& context, const StackRegions& regions,
                                    double tolerance, const SimplifyOptions& options = {});

}  // namespace transect
