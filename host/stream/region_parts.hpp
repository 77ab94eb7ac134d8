#pragma once

#include <vector>

#include "stream/chunks.hpp"
#include "transect/rules/pixel_corner.hpp"

// Polygons of a label image that is taken in rectangles, each sharing its outer pixels with its
// neighbours. A rectangle is traced as an image of its own. That gives the true vertices at all
// corners but those beyond its seams, so a region is made again from the vertices of its parts.
namespace transect::stream {

/// As much of a region as some rectangles hold.
struct RegionPart {
  std::int64_t label;
  /// Four times each vertex's grid point, plus the heading in which the ring leaves it.
  std::vector<std::uint64_t> exits{};
  /// Its runs of pixels along seams. The part across a seam has the same number for each.
  std::vector<std::uint64_t> seam_runs{};

  void absorb(RegionPart other);
};

/// The geotransform under which a rectangle's coordinates are the numbers of the image's corners.
[[nodiscard]] rules::CornerPlacement corner_numbers(const Frame& frame);

struct CutRegions {
  Regions traced;                  ///< In corner numbers.
  std::vector<std::size_t> whole;  ///< Those of them that touch no seam.
  std::vector<RegionPart> parts;   ///< The others.
  OpenEnds ends;                   ///< Of those parts.
};

[[nodiscard]] CutRegions cut_at_seams(Regions traced, const Frame& frame);

/// Some polygons in corner numbers, and those that the parts make, in their final order and place.
/// The parts are all of those regions' parts.
[[nodiscard]] WholeShapes whole_regions(const Regions& traced, std::span<const std::size_t> whole,
                                        std::vector<RegionPart> parts,
                                        const rules::CornerPlacement& placement);

}  // namespace transect::stream
