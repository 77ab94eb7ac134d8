#pragma once

#include <gdal.h>

#include <string>
#include <vector>

#include "cli/gdal/crs.hpp"
#include "cli/output/staged_output.hpp"
#include "transect/distance_field.hpp"

namespace transect::cli {

/// Writes one band of float64. Throws `FileError`, also for a format that would round it.
void write_raster(StagedOutput& output, GDALDriverH driver, const std::vector<std::string>& options,
                  const DistanceField& field, const FieldGrid& grid, const Crs& crs);

}  // namespace transect::cli
