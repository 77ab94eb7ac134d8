#pragma once

#include <array>
#include <cstdint>

#include "transect/context.hpp"
#include "transect/polygon_view.hpp"

// Decomposition accepts every polygon that `PolygonView` describes, and runs on the CPU.
//
// Pieces cover the polygon's region, do not overlap and have positive area; a region without area
// gives none. The cover is exact unless edges cross. There a rounded vertex is added, and edges may
// move by a few ulps of the polygon's largest coordinate.
namespace transect {

struct SimpleOptions {
  std::optional<Fill> fill{};
  bool one_ring = false;  ///< Join the holes to the shell by cuts of zero width.
};

/// One polygon for each connected part of the interior: OGC-valid, or one weakly simple ring.
[[nodiscard]] Pieces decompose_simple(const Context& context, const PolygonView& polygons,
                                      const SimpleOptions& options = {});

/// Pieces that each horizontal line meets in one interval. Such a polygon stays whole.
[[nodiscard]] Pieces decompose_monotone(const Context& context, const PolygonView& polygons,
                                        std::optional<Fill> fill = {});

struct TriangleOptions {
  std::optional<Fill> fill{};
  bool delaunay = false;  ///< Constrained Delaunay, which has the largest smallest angle.
};

/// Triangles without T-junctions.
[[nodiscard]] Pieces decompose_triangles(const Context& context, const PolygonView& polygons,
                                         const TriangleOptions& options = {});

/// A vertex buffer and an index buffer. No vertex is shared between polygons.
struct Triangles {
  Buffer<Point<double>> vertices;
  Buffer<std::array<std::uint32_t, 3>> corners;  ///< Counter-clockwise, as places in `vertices`.
  Buffer<std::int64_t> offsets;  ///< Where each polygon starts in `corners`, then their end.
};

/// The triangles of `decompose_triangles`, indexed. Refuses a batch of over 2^32 vertices.
[[nodiscard]] Triangles triangulate(const Context& context, const PolygonView& polygons,
                                    const TriangleOptions& options = {});

struct ConvexOptions {
  std::optional<Fill> fill{};
  int max_vertices = 0;  ///< In each piece: at least 3, or 0 for no limit.
};

/// Few convex pieces, without repeated or collinear vertices. A convex polygon that is within the
/// limit stays whole.
[[nodiscard]] Pieces decompose_convex(const Context& context, const PolygonView& polygons,
                                      const ConvexOptions& options = {});

}  // namespace transect
