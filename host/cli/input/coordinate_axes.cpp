#include "cli/input/coordinate_axes.hpp"

#include <gdal_priv.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <numeric>
#include <vector>

#include "cli/gdal/errors.hpp"

// GDAL's raster drivers compare only three spacings of an axis, and fall back to pixels without an
// error. So the variables are read through its multidimensional API.
namespace transect::cli {
namespace {

using Variable = std::shared_ptr<GDALMDArray>;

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

/// Unscaled, with NaN for voids.
std::vector<double> values_of(const std::string& path, const GDALMDArray& variable) {
  std::vector<std::size_t> counts;
  for (const auto& dimension : variable.GetDimensions()) counts.push_back(dimension->GetSize());
  // Of dimensions before the last two, such as the time, the first step serves.
  if (counts.size() > 2) std::fill(counts.begin(), counts.end() - 2, 1);
  std::vector<double> values(
      std::accumulate(counts.begin(), counts.end(), std::size_t{1}, std::multiplies()));
  const std::vector<GUInt64> start(counts.size());
  const Variable unscaled = variable.GetUnscaled();
  check_gdal(path,
             unscaled->Read(start.data(), counts.data(), nullptr, nullptr,
                            GDALExtendedDataType::Create(GDT_Float64), values.data()),
             "cannot read its coordinates");
  bool has_nodata = false;
  const double nodata = unscaled->GetNoDataValueAsDouble(&has_nodata);
  if (has_nodata && counts.size() > 1)
    std::ranges::replace(values, nodata, std::numeric_limits<double>::quiet_NaN());
  return values;
}

/// Null if the dimension has none.
Variable coordinate_of(const GDALGroup& root, const GDALDimension& dimension) {
  // GDAL may offer an auxiliary variable, so the one of the dimension's own name is asked for.
  Variable variable = root.OpenMDArrayFromFullname(dimension.GetFullName());
  const bool fits = variable && variable->GetDimensionCount() == 1 && dimension.GetSize() > 1 &&
                    variable->GetTotalElementsCount() == dimension.GetSize() &&
                    variable->GetDataType().GetClass() == GEDTC_NUMERIC;
  return fits ? variable : nullptr;
}

Axis axis_of(const std::string& path, const Variable& variable, std::size_t count) {
  Axis axis;
  double rounding = 0;
  if (variable) {
    axis.values = values_of(path, *variable);
    axis.first = axis.values.front();
    axis.step = (axis.values.back() - axis.first) / static_cast<double>(count - 1);
    if (variable->GetDataType().GetNumericDataType() == GDT_Float32) {
      rounding = std::numeric_limits<float>::epsilon() *
                 std::max(std::abs(axis.first), std::abs(axis.values.back()));
    }
  }
  const auto even = [&](std::size_t i) { return axis.first + axis.step * static_cast<double>(i); };
  for (std::size_t i = 0; i < axis.values.size(); ++i) {
    const double off = (std::abs(axis.values[i] - even(i)) - rounding) / std::abs(axis.step);
    axis.cells_off = std::isfinite(off) ? std::max(axis.cells_off, off)
                                        : std::numeric_limits<double>::infinity();
  }
  // Rounding to float32 can make two neighbours equal.
  if (axis.cells_off == 0) {
    axis.values.resize(count);
    for (std::size_t i = 0; i < count; ++i) axis.values[i] = even(i);
  }
  return axis;
}

bool counts_x(const GDALDimension& dimension) {
  const char* name = dimension.GetName().c_str();
  return dimension.GetType() == GDAL_DIM_TYPE_HORIZONTAL_X || EQUAL(name, "x") ||
         EQUAL(name, "lon") || EQUAL(name, "longitude");
}

/// What CF's units and the usual names say of a longitude or a latitude.
struct Angle {
  const char* units;
  const char* names;
};
constexpr Angle longitude{"degrees_east degree_east degrees_E degree_E degreesE degreeE",
                          "lon longitude nav_lon"};
constexpr Angle latitude{"degrees_north degree_north degrees_N degree_N degreesN degreeN",
                         "lat latitude nav_lat"};

bool holds(const Variable& variable, const Angle& angle) {
  if (!variable) return false;
  const auto is_among = [](const std::string& word, const char* words) {
    return CPLStringList(CSLTokenizeString(words)).FindString(word.c_str()) >= 0;
  };
  return is_among(variable->GetUnit(), angle.units) || is_among(variable->GetName(), angle.names);
}

/// Among the coordinates that the variable names, or else those that lie beside it.
Variable curvilinear(const GDALGroup& root, const GDALMDArray& variable, const Angle& angle) {
  const auto fits = [&](const Variable& other) {
    const auto is_same = [](const auto& a, const auto& b) {
      return a->GetFullName() == b->GetFullName() && a->GetSize() == b->GetSize();
    };
    return holds(other, angle) && other->GetDimensionCount() >= 2 &&
           std::equal(other->GetDimensions().end() - 2, other->GetDimensions().end(),
                      variable.GetDimensions().end() - 2, is_same);
  };
  for (const Variable& named : variable.GetCoordinateVariables()) {
    if (fits(named)) return named;
  }
  for (const std::string& name : root.GetMDArrayNames()) {
    if (Variable other = root.OpenMDArray(name); fits(other)) return other;
  }
  return nullptr;
}

}  // namespace

std::optional<CoordinateAxes> read_coordinate_axes(const std::string& path, const Dataset& raster) {
  const std::string driver = driver_name(raster);
  if (GDALGetRasterCount(raster.get()) == 0 ||
      (driver != "netCDF" && driver != "Zarr" && driver != "HDF5Image")) {
    return std::nullopt;
  }
  const auto file = std::make_shared<Dataset>(
      open_dataset(path, GDAL_OF_MULTIDIM_RASTER, nullptr, file_of(path, raster).c_str()));
  const std::shared_ptr<GDALGroup> root = GDALDataset::FromHandle(file->get())->GetRootGroup();
  const Variable variable = root ? variable_of(root, path, raster) : nullptr;
  if (!variable || variable->GetDimensionCount() < 2) return std::nullopt;

  const GDALDimension& down = *variable->GetDimensions().end()[-2];
  const GDALDimension& across = *variable->GetDimensions().back();
  // GDAL takes other dimensions than the last two where it recognises them, as in (y, x, time).
  if (down.GetSize() != static_cast<GUInt64>(GDALGetRasterYSize(raster.get())) ||
      across.GetSize() != static_cast<GUInt64>(GDALGetRasterXSize(raster.get()))) {
    return std::nullopt;
  }
  const Variable rows = coordinate_of(*root, down);
  const Variable columns = coordinate_of(*root, across);
  const bool transposed = counts_x(down) && !counts_x(across);
  CoordinateAxes axes{.rows = axis_of(path, rows, down.GetSize()),
                      .columns = axis_of(path, columns, across.GetSize()),
                      .any_given = rows || columns,
                      .transposed = transposed,
                      .in_degrees = holds(transposed ? rows : columns, longitude) &&
                                    holds(transposed ? columns : rows, latitude),
                      .read_curvilinear = {}};
  const Variable x = curvilinear(*root, *variable, longitude);
  const Variable y = x ? curvilinear(*root, *variable, latitude) : nullptr;
  if (y) {
    axes.read_curvilinear = [file, path, x, y] {
      return SamplePositions{SamplePositions::Layout::each_sample, values_of(path, *x),
                             values_of(path, *y)};
    };
  }
  return axes;
}

}  // namespace transect::cli
