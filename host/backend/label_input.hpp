#pragma once

#include "backend/automatic_choice.hpp"
#include "transect/regions.hpp"
#include "transect/rules/pixel_corner.hpp"

namespace transect::detail {

/// An image's pixels, or a stack's, as the rules read them. Throws `InvalidInput` for an impossible
/// shape.
template <Memory Where>
[[nodiscard]] rules::AnyLabelGrid checked_labels(const BasicLabelImage<Where>& image,
                                                 std::int64_t count = 1);

/// Throws `InvalidInput` for a geotransform that float64 cannot keep to.
[[nodiscard]] rules::CornerPlacement checked_placement(const GeoTransform& transform,
                                                       std::int64_t rows, std::int64_t columns);

/// The same memory as a raster whose samples are as large, for what only moves them.
template <Memory Where>
[[nodiscard]] BasicRaster<Where> as_raster(const BasicLabelImage<Where>& image);

/// An image like this one, whose pixels are the samples of a raster.
template <Memory Where, Memory Other>
[[nodiscard]] BasicLabelImage<Where> labels_in(const BasicRaster<Where>& raster,
                                               const BasicLabelImage<Other>& like) {
  const void* data = std::visit([](const void* address) { return address; }, raster.samples);
  const auto typed = [&]<class Sample>(const Sample*) -> Labels {
    return static_cast<const Sample*>(data);
  };
  return {std::visit(typed, like.labels),
          raster.rows,
          raster.columns,
          raster.row_stride,
          like.nodata,
          like.transform};
}

[[nodiscard]] Cost labelling_cost(const LabelImage& image, std::int64_t count = 1);

}  // namespace transect::detail
