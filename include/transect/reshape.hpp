#pragma once

#include <cstdint>

#include "transect/context.hpp"
#include "transect/polygon_view.hpp"

// Both calls take any polygon, run on the CPU and give OGC-valid polygons, as `decompose_simple`.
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

struct InflateOptions {
  /// A mitre that would reach farther from its corner than this many distances is cut square
  /// there. At least 1.
  double mitre_limit = 5;
  std::optional<Fill> fill{};
};

/// Moves each polygon's boundary outwards, or inwards for a negative distance, with mitre joins.
/// Parts of one polygon may merge, divide or vanish. Different polygons do not merge.
[[nodiscard]] Pieces inflate(const Context& context, const PolygonView& polygons, double distance,
                             const InflateOptions& options = {});

}  // namespace transect
