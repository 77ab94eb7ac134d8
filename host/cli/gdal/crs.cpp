#include "cli/gdal/crs.hpp"

#include <array>

#include "cli/file_error.hpp"

namespace transect::cli {
namespace {

std::string crs_name(OGRSpatialReferenceH crs) {
  const char* name = OSRGetName(crs);
  return name != nullptr ? name : "unnamed";
}

}  // namespace

Crs keep_crs(OGRSpatialReferenceH crs) {
  // GeoPackage spells "none" as "Undefined geographic SRS" or "Undefined Cartesian SRS".
  if (crs == nullptr || crs_name(crs).starts_with("Undefined ")) return nullptr;
  // A raster's is a member of its dataset, which a reference would not keep alive.
  return {OSRClone(crs), OSRRelease};
}

Crs joint_crs(const std::string& first_path, const Crs& first, const std::string& second_path,
              const Crs& second) {
  if (!first || !second) return first ? first : second;
  // Drivers give easting first, whatever order the definition lists its axes in.
  constexpr std::array<const char*, 2> options{"IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES", nullptr};
  if (OSRIsSameEx(first.get(), second.get(), options.data()) == 0) {
    throw FileError(second_path, "its CRS (" + crs_name(second.get()) + ") differs from that of " +
                                     first_path + " (" + crs_name(first.get()) +
                                     "); reproject one of them with ogr2ogr -t_srs");
  }
  return first;
}

}  // namespace transect::cli
