#pragma once

#include "transect/raster.hpp"
#include "transect/rules/raster_field.hpp"
#include "transect/stack.hpp"

namespace transect::detail {

/// Throws `InvalidInput` for a size that is negative or past the limit.
void check_size(std::int64_t rows, std::int64_t columns);

/// A raster's samples as the rules read them. Throws `InvalidInput` for an impossible shape.
template <Memory Where>
[[nodiscard]] rules::AnySampleGrid checked_samples(const BasicRaster<Where>& raster);

/// The rasters of a stack as one tall one. Throws `InvalidInput` if there are too many.
template <Memory Where>
[[nodiscard]] BasicRaster<Where> as_one(const BasicRasterStack<Where>& stack);

[[nodiscard]] std::size_t sample_size(const Samples& samples);
/// Samples of the same type at another address.
[[nodiscard]] Samples samples_at(const Samples& type, const void* address);

/// Some rows of a checked raster, with the same geotransform. They may lie past its last.
[[nodiscard]] Raster rows_of(const Raster& raster, std::size_t first, std::size_t count);
/// Copies all rows, one right after another.
void pack_rows(const Raster& raster, void* out);

/// A copy of a checked host raster on the card.
struct UploadedRaster {
  UploadedRaster(const Context& context, const Raster& raster);

  DeviceBuffer<std::byte> memory;
  DeviceRaster view;
};

}  // namespace transect::detail
