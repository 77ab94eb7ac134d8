#pragma once

#include <gdal.h>

#include <string>

#include "cli/gdal/handle.hpp"

namespace transect::cli {

using Dataset = Handle<GDALDatasetH, GDALClose>;

/// Registers the drivers on the first call. Runs on text tables alone never pay for that.
void load_gdal_drivers();

/// Opens a file for reading; `kind` is `GDAL_OF_RASTER` or `GDAL_OF_VECTOR`. Throws `FileError`.
/// If there is a `copy`, that is opened, and `path` is only for messages.
[[nodiscard]] Dataset open_dataset(const std::string& path, unsigned kind,
                                   const char* const* open_options = nullptr,
                                   const char* copy = nullptr);

[[nodiscard]] std::string driver_name(const Dataset& dataset);

/// A new name in GDAL's file system in memory, with this ending.
[[nodiscard]] std::string memory_file_name(const std::string& ending);

/// The extension of a file's name, in lower case and without its dot.
[[nodiscard]] std::string extension_of(const std::string& path);

}  // namespace transect::cli
