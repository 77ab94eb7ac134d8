#pragma once

#include "transect/raster.hpp"
#include "transect/rules/raster_field.hpp"

namespace transect::detail {

/// A raster's samples as the rules read them. Throws `InvalidInput` for an impossible shape.
template <Memory Where>
[[nodiscard]] rules::AnySampleGrid checked_samples(const BasicRaster<Where>& raster);

[[nodiscard]] std::size_t sample_size(const Samples& samples);

/// A copy of a checked host raster on the card.
struct UploadedRaster {
  UploadedRaster(const Context& context, const Raster& raster);

  DeviceBuffer<std::byte> memory;
  DeviceRaster view;
};

}  // namespace transect::detail
