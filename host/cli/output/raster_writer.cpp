#include "cli/output/raster_writer.hpp"

#include <cpl_string.h>

#include <array>
#include <utility>

#include "cli/gdal/dataset.hpp"
#include "cli/gdal/errors.hpp"
#include "cli/output/creation_options.hpp"

namespace transect::cli {

void write_raster(StagedOutput& output, GDALDriverH driver, const std::vector<std::string>& options,
                  const DistanceField& field, const FieldGrid& grid, const Crs& crs) {
  const auto check = [&](bool succeeded, const char* cause = "cannot write") {
    check_gdal(output.name(), succeeded, cause);
  };
  check(std::in_range<int>(field.rows) && std::in_range<int>(field.columns),
        "GDAL takes fewer than 2^31 rows and columns");
  const Dataset view(GDALCreate(GDALGetDriverByName("MEM"), "", static_cast<int>(field.columns),
                                static_cast<int>(field.rows), 0, GDT_Float64, nullptr));
  CPLStringList band;
  band.SetNameValue("DATAPOINTER", CPLSPrintf("%p", static_cast<const void*>(field.values.data())));
  check(view && GDALAddBand(view.get(), GDT_Float64, band.List()) == CE_None);
  std::array<double, 6> corner{grid.bounds.x0, grid.cell, 0, grid.bounds.y1, 0, -grid.cell};
  GDALSetGeoTransform(view.get(), corner.data());
  if (crs) GDALSetSpatialRef(view.get(), crs.get());

  Dataset copy(GDALCreateCopy(driver, output.path().c_str(), view.get(), TRUE,
                              list_of(options).List(), nullptr, nullptr));
  check(copy != nullptr);
  copy.reset();
  check(true);
  output.commit();
}

}  // namespace transect::cli
