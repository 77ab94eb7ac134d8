#pragma once

#include <cstdint>

#include "transect/context.hpp"
#include "transect/lines_view.hpp"
#include "transect/polygon_view.hpp"

// These calls take any polygon, run on the CPU and give OGC-valid polygons, as `decompose_simple`.
namespace transect {

/// How far a blade reaches: both ways, beyond its end only, or just from its start to its end.
enum class Reach : std::uint8_t { line, ray, segment };

struct CutOptions {
  Reach reach = Reach::line;
  std::optional<Fill> fill{};
};

/// The connected parts of each polygon once the blade has gone through. A slit that divides nothing
/// closes again. The blade's two points must differ.
[[nodiscard]] Pieces cut(const Context& context, const PolygonView& polygons,
                         const Segment<double>& blade, const CutOptions& options = {});

/// What fills the gap between two moved edges at a corner.
enum class Join : std::uint8_t { mitre, round, bevel };
/// How an inflated line ends. A square cap reaches the distance past the end, and a flat one stops.
enum class Cap : std::uint8_t { round, square, flat };

struct InflateOptions {
  /// A mitre that would reach farther from its corner than this many distances is cut square
  /// there. At least 1.
  double mitre_limit = 5;
  std::optional<Fill> fill{};
  std::optional<Join> join{};  ///< By default mitre for polygons, and round for lines.
  /// By default round for lines. For a polygon that is only a segment or a point, round with round
  /// joins, and otherwise square.
  std::optional<Cap> cap{};
  /// How far a round join or cap may lie outside the true arc; it is never inside. By default
  /// 1/200 of the distance, which gives a circle 32 edges, and at least 10^-9 of it.
  std::optional<double> tolerance{};
};

/// Moves each polygon's boundary outwards, or inwards for a negative distance. Parts of one polygon
/// may merge, divide or vanish. Different polygons do not merge.
[[nodiscard]] Pieces inflate(const Context& context, const PolygonView& polygons, double distance,
                             const InflateOptions& options = {});
/// The area about each line. A line of one vertex is a point. Without a positive distance there is
/// none.
[[nodiscard]] Pieces inflate(const Context& context, const LinesView& lines, double distance,
                             const InflateOptions& options = {});

/// All sums of a point of a polygon and a point of `convex`, which is a ring with an area. Give a
/// body negated for the places at which it would collide with the polygon.
[[nodiscard]] Pieces minkowski_sum(const Context& context, const PolygonView& polygons,
                                   std::span<const Point<double>> convex);

/// The smallest convex polygon about the vertices of each shape, without collinear vertices. A
/// shape whose vertices lie on one line gives no piece.
[[nodiscard]] Pieces convex_hull(const Context& context, const PolygonView& polygons);
[[nodiscard]] Pieces convex_hull(const Context& context, const LinesView& lines);

}  // namespace transect
