#pragma once

#include <string>

#include "cli/gdal/crs.hpp"
#include "transect/booleans.hpp"
#include "transect/box.hpp"
#include "transect/isobands.hpp"
#include "transect/isolines.hpp"

namespace transect::cli {

/// The region of `contour --crop`, applied to one batch after another.
class ContourCrop {
 public:
  /// Reads a layer of polygons. One in another CRS than the output's is moved there.
  ContourCrop(const Context& context, const std::string& path, const Crs& output_crs);

  /// The part of a box that the region's own bounds hold, or all of it if they hold none.
  [[nodiscard]] Box narrowed(const Box& box) const;

  [[nodiscard]] Lines operator()(const Lines& lines) const;
  [[nodiscard]] Bands operator()(const Bands& bands) const;

 private:
  ContourCrop(const Context& context, const Polygons& region);

  const Context& context_;
  Box bounds_;
  CropRegion region_;
};

}  // namespace transect::cli
