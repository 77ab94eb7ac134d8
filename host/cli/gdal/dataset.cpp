#include "cli/gdal/dataset.hpp"

#include <cpl_conv.h>
#include <cpl_string.h>

#include <atomic>
#include <mutex>

#include "cli/file_error.hpp"
#include "cli/gdal/errors.hpp"

namespace transect::cli {

void load_gdal_drivers() {
  static std::once_flag loaded;
  std::call_once(loaded, [] {
    // These drivers would guess float32 or int32 from the text, and round the values.
    CPLSetConfigOption("AAIGRID_DATATYPE", "Float64");
    CPLSetConfigOption("GRASSASCIIGRID_DATATYPE", "Float64");
    // A truncated JPEG would be padded with grey.
    CPLSetConfigOption("GDAL_ERROR_ON_LIBJPEG_WARNING", "TRUE");
    // No limit, or one large ring would be refused as too complex.
    CPLSetConfigOption("OGR_GEOJSON_MAX_OBJ_SIZE", "0");
    GDALAllRegister();
  });
}

Dataset open_dataset(const std::string& path, unsigned kind, const char* const* open_options,
                     const char* copy) {
  load_gdal_drivers();
  Dataset dataset(GDALOpenEx(copy != nullptr ? copy : path.c_str(),
                             kind | GDAL_OF_READONLY | GDAL_OF_VERBOSE_ERROR, nullptr, open_options,
                             nullptr));
  try {
    check_gdal(path, dataset != nullptr, "cannot be opened");
  } catch (const FileError& error) {
    if (std::string_view(error.what()).find("not recognized as") == std::string_view::npos) throw;
    throw FileError(path, kind == GDAL_OF_RASTER
                              ? "is no raster that GDAL reads; for a mosaic, list the tiles"
                              : "is no layer that GDAL reads; a text table's name must end in "
                                ".csv, .tsv or .txt");
  }
  return dataset;
}

std::string driver_name(const Dataset& dataset) {
  return GDALGetDriverShortName(GDALGetDatasetDriver(dataset.get()));
}

std::string memory_file_name(const std::string& ending) {
  static std::atomic<std::size_t> count = 0;
  return "/vsimem/transect-" + std::to_string(count++) + ending;
}

std::string extension_of(const std::string& path) {
  return CPLString(CPLGetExtension(path.c_str())).tolower();
}

}  // namespace transect::cli
