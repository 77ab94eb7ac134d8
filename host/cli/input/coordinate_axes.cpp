#include "cli/input/coordinate_axes.hpp"

#include <gdal_priv.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <vector>

#include "cli/file_error.hpp"
#include "cli/gdal/errors.hpp"
#include "cli/number_text.hpp"

// GDAL's raster drivers compare only three spacings of an axis, and fall back to pixels without an
// error. So the variables are read through its multidimensional API.
namespace transect::cli {
namespace {

using Variable = std::shared_ptr<GDALMDArray>;

/// Files round their coordinates: four decimals of a degree are 0.6% of a cell of 30 seconds.
constexpr double most_cells_off = 0.01;

/// The variable that a raster shows, in the file or as in DRIVER:"file":name.
Variable variable_of(const std::shared_ptr<GDALGroup>& root, const std::string& path,
                     const Dataset& raster) {
  const char* name =
      GDALGetMetadataItem(GDALGetRasterBand(raster.get(), 1), "NETCDF_VARNAME", nullptr);
  const std::size_t colon = path.rfind(":/");
  if (colon != std::string::npos && colon > path.find(':')) {
    return root->OpenMDArrayFromFullname(
        path.substr(colon + 1, path.find(':', colon + 1) - colon - 1));
  }
  if (name != nullptr) return root->ResolveMDArray(name, "/");
  for (const std::string& other : root->GetMDArrayNames()) {
    Variable variable = root->OpenMDArray(other);
    if (variable && variable->GetDimensionCount() >= 2) return variable;
  }
  return nullptr;
}

std::string file_of(const std::string& path, const Dataset& raster) {
  const CPLStringList files(GDALGetFileList(raster.get()));
  if (files.Count() != 0) return files[0];
  const CPLStringList words(CSLTokenizeString2(path.c_str(), ":", CSLT_HONOURSTRINGS));
  return words.Count() > 1 ? words[1] : path;
}

std::optional<Axis> axis_of(const std::string& path, const GDALGroup& root,
                            const GDALDimension& dimension) {
  // GDAL may offer an auxiliary variable, so the one of the dimension's own name is asked for.
  const Variable variable = root.OpenMDArrayFromFullname(dimension.GetFullName());
  const auto count = static_cast<std::size_t>(dimension.GetSize());
  if (!variable || variable->GetDimensionCount() != 1 || count < 2 ||
      variable->GetDataType().GetClass() != GEDTC_NUMERIC) {
    return std::nullopt;
  }
  std::vector<double> values(count);
  const GUInt64 start = 0;
  check_gdal(
      path,
      variable->GetUnscaled()->Read(&start, &count, nullptr, nullptr,
                                    GDALExtendedDataType::Create(GDT_Float64), values.data()),
      "cannot read its coordinates");

  const Axis axis{values.front(),
                  (values.back() - values.front()) / static_cast<double>(count - 1)};
  double slack = most_cells_off * std::abs(axis.step);
  if (variable->GetDataType().GetNumericDataType() == GDT_Float32) {
    slack += std::numeric_limits<float>::epsilon() *
             std::max(std::abs(values.front()), std::abs(values.back()));
  }
  for (std::size_t i = 0; i < count; ++i) {
    const double even = axis.first + axis.step * static_cast<double>(i);
    if (std::abs(values[i] - even) < slack) continue;
    throw FileError(path, "has uneven coordinates: " + dimension.GetName() + '[' +
                              std::to_string(i) + "] is " + number_text(values[i]) + ", not " +
                              number_text(even) + "; resample it to an even grid");
  }
  return axis;
}

bool counts_x(const GDALDimension& dimension) {
  const char* name = dimension.GetName().c_str();
  return dimension.GetType() == GDAL_DIM_TYPE_HORIZONTAL_X || EQUAL(name, "x") ||
         EQUAL(name, "lon") || EQUAL(name, "longitude");
}

bool names_curvilinear_coordinates(const GDALMDArray& variable) {
  return std::ranges::any_of(variable.GetCoordinateVariables(), [](const Variable& coordinate) {
    return coordinate->GetDimensionCount() >= 2;
  });
}

}  // namespace

std::optional<CoordinateAxes> read_coordinate_axes(const std::string& path, const Dataset& raster) {
  if (GDALGetRasterCount(raster.get()) == 0 ||
      (driver_name(raster) != "netCDF" && driver_name(raster) != "Zarr")) {
    return std::nullopt;
  }
  const Dataset file =
      open_dataset(path, GDAL_OF_MULTIDIM_RASTER, nullptr, file_of(path, raster).c_str());
  const std::shared_ptr<GDALGroup> root = GDALDataset::FromHandle(file.get())->GetRootGroup();
  const Variable variable = root ? variable_of(root, path, raster) : nullptr;
  if (!variable || variable->GetDimensionCount() < 2) return std::nullopt;

  const GDALDimension& down = *variable->GetDimensions().end()[-2];
  const GDALDimension& across = *variable->GetDimensions().back();
  // GDAL takes other dimensions than the last two where it recognises them, as in (y, x, time).
  if (down.GetSize() != static_cast<GUInt64>(GDALGetRasterYSize(raster.get())) ||
      across.GetSize() != static_cast<GUInt64>(GDALGetRasterXSize(raster.get()))) {
    return std::nullopt;
  }
  const std::optional<Axis> rows = axis_of(path, *root, down);
  const std::optional<Axis> columns = axis_of(path, *root, across);
  return CoordinateAxes{.rows = rows.value_or(Axis{}),
                        .columns = columns.value_or(Axis{}),
                        .any_given = rows || columns,
                        .transposed = counts_x(down) && !counts_x(across),
                        .also_curvilinear = names_curvilinear_coordinates(*variable)};
}

}  // namespace transect::cli
