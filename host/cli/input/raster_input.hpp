#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "cli/gdal/crs.hpp"
#include "cli/input/raster_reader.hpp"
#include "transect/stream.hpp"

namespace transect::cli {

struct RasterInput {
  RasterSource source;  ///< Keeps the files open. Every fault in reading is a `FileError`.
  Crs crs;
  bool is_image;  ///< It has no geotransform, so y counts rows from the top.
  bool is_even;   ///< Its geotransform is within 1% of a cell of any positions.
};

/// Several paths are the tiles of a mosaic. Throws `FileError`.
[[nodiscard]] RasterInput open_raster(std::span<const std::string> paths, const BandChoice& band,
                                      const std::filesystem::path& spill_folder);

/// One band of a run.
struct Slice {
  BandChoice band;
  std::string time;  ///< As `band_time` gives it.
};

/// All bands of the variable and the time if the choice says so, and otherwise just the choice.
[[nodiscard]] std::vector<Slice> slices_of(std::span<const std::string> paths,
                                           const BandChoice& band);

/// Runs `work`, and makes a `FileError` of what the library refuses.
void naming_raster(std::span<const std::string> paths, const std::function<void()>& work);

/// What messages call it.
[[nodiscard]] std::string raster_name(std::span<const std::string> paths);

}  // namespace transect::cli
