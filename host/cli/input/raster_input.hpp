#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "cli/gdal/crs.hpp"
#include "cli/input/raster_reader.hpp"
#include "transect/stream.hpp"

namespace transect::cli {

struct RasterInput {
  RasterSource source;  ///< Keeps the files open. Every fault in reading is a `FileError`.
  Crs crs;
  bool is_image;  ///< It has no geotransform, so y counts rows from the top.
};

/// Several paths are the tiles of a mosaic. Throws `FileError`.
[[nodiscard]] RasterInput open_raster(std::span<const std::string> paths, const BandChoice& band,
                                      const std::filesystem::path& spill_folder);

/// What messages call it.
[[nodiscard]] std::string raster_name(std::span<const std::string> paths);

}  // namespace transect::cli
