#include "cli/gdal/crs.hpp"

#include <cpl_string.h>
#include <ogr_spatialref.h>

#include <array>

#include "cli/file_error.hpp"
#include "cli/gdal/handle.hpp"

namespace transect::cli {
std::string crs_name(OGRSpatialReferenceH crs) {
  const char* name = OSRGetName(crs);
  return name != nullptr ? name : "unnamed";
}

bool is_same_crs(const Crs& first, const Crs& second) {
  // Drivers give easting first, whatever order the definition lists its axes in.
  constexpr std::array<const char*, 2> options{"IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES", nullptr};
  return OSRIsSameEx(first.get(), second.get(), options.data()) != 0;
}

Crs keep_crs(OGRSpatialReferenceH crs) {
  // GeoPackage spells "none" as "Undefined geographic SRS" or "Undefined Cartesian SRS".
  if (crs == nullptr || crs_name(crs).starts_with("Undefined ")) return nullptr;
  // A raster's is a member of its dataset, which a reference would not keep alive.
  return {OSRClone(crs), OSRRelease};
}

Crs parse_crs(const std::string& text) {
  Crs crs(OSRNewSpatialReference(nullptr), OSRRelease);
  OSRSetAxisMappingStrategy(crs.get(), OAMS_TRADITIONAL_GIS_ORDER);
  // Or the text could name a file or a URL to read.
  constexpr std::array<const char*, 3> options{"ALLOW_NETWORK_ACCESS=NO", "ALLOW_FILE_ACCESS=NO",
                                               nullptr};
  const OGRErr status = OGRSpatialReference::FromHandle(crs.get())->SetFromUserInput(
      CPLString(text).Trim(), options.data());
  return status == OGRERR_NONE ? crs : nullptr;
}

Crs wgs84() { return parse_crs(SRS_WKT_WGS84_LAT_LONG); }

bool is_wgs84(const Crs& crs) { return crs && is_same_crs(crs, wgs84()); }

Crs undefined_plane() { return parse_crs(R"(LOCAL_CS["Undefined Cartesian SRS"])"); }

std::string wkt_of(const Crs& crs) {
  constexpr std::array<const char*, 2> options{"FORMAT=WKT2_2018", nullptr};
  char* text = nullptr;
  OSRExportToWktEx(crs.get(), &text, options.data());
  const Handle<char*, VSIFree> owner(text);
  return text != nullptr ? text : "";
}

Crs joint_crs(const std::string& first_path, const Crs& first, const std::string& second_path,
              const Crs& second) {
  if (!first || !second) return first ? first : second;
  if (!is_same_crs(first, second)) {
    throw FileError(second_path, "its CRS (" + crs_name(second.get()) + ") differs from that of " +
                                     first_path + " (" + crs_name(first.get()) +
                                     "); reproject one of them with ogr2ogr -t_srs");
  }
  return first;
}

}  // namespace transect::cli
