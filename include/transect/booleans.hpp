#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "transect/context.hpp"
#include "transect/lines_view.hpp"
#include "transect/polygon_view.hpp"

// These calls take any polygons, each batch under its view's fill rule, and run on the CPU. They
// give OGC-valid polygons. A result is exact unless edges cross; there a vertex is rounded.
namespace transect {

/// Polygon i of `a` with polygon i of `b`, or with its only polygon. The `source` is i.
[[nodiscard]] Pieces intersection(const Context& context, const PolygonView& a,
                                  const PolygonView& b);
[[nodiscard]] Pieces union_of(const Context& context, const PolygonView& a, const PolygonView& b);
[[nodiscard]] Pieces difference(const Context& context, const PolygonView& a, const PolygonView& b);
[[nodiscard]] Pieces symmetric_difference(const Context& context, const PolygonView& a,
                                          const PolygonView& b);

enum class Overlay : std::uint8_t {
  intersection,  ///< What each polygon of `a` shares with each of `b`.
  difference,    ///< What is left of each polygon of `a` outside all of `b`.
  union_of,      ///< Both of those, and what is left of each polygon of `b` outside all of `a`.
};

/// `source` is a polygon of `a` and `other` one of `b`, or -1 for a piece outside that layer.
/// Pieces are ordered by `source` and then by `other`, with -1 last.
struct OverlayPieces : Pieces {
  Buffer<std::int64_t> other;
};

[[nodiscard]] OverlayPieces overlay(const Context& context, const PolygonView& a,
                                    const PolygonView& b, Overlay how = Overlay::intersection);

/// The union of all polygons, or of each set with the same number in `groups`. A piece's `source`
/// is the first polygon of its group.
[[nodiscard]] Pieces dissolve(const Context& context, const PolygonView& polygons,
                              std::span<const std::int64_t> groups = {});

/// Parts of lines, in the order of their sources and along each.
struct LinePieces : Polylines {
  Buffer<std::int64_t> source;
};

namespace polygon {
class IndexedRegion;
}  // namespace polygon

/// The union of some polygons, ready to crop many batches, also from several threads.
class CropRegion {
 public:
  CropRegion(const Context& context, const PolygonView& polygons);

  /// The parts of each polygon that are inside the region.
  [[nodiscard]] Pieces crop(const Context& context, const PolygonView& polygons) const;
  /// The parts of each line that are inside the region or on its boundary, and have a length. They
  /// keep their direction. A closed line is not broken at its first vertex.
  [[nodiscard]] LinePieces crop(const Context& context, const LinesView& lines) const;

 private:
  std::shared_ptr<const polygon::IndexedRegion> region_;
};

[[nodiscard]] inline Pieces crop(const Context& context, const PolygonView& polygons,
                                 const PolygonView& region) {
  return CropRegion(context, region).crop(context, polygons);
}

[[nodiscard]] inline LinePieces crop(const Context& context, const LinesView& lines,
                                     const PolygonView& region) {
  return CropRegion(context, region).crop(context, lines);
}

}  // namespace transect
