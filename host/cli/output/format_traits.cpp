#include "cli/output/format_traits.hpp"

#include <algorithm>

#include "cli/run/messages.hpp"

namespace transect::cli {
namespace {

// 17 digits identify a float64, but GDAL drops up to three where it sees a run of 0s or 9s.
constexpr const char* all_digits = "SIGNIFICANT_FIGURES=20";
constexpr const char* rounds = "rounds numbers to 15 digits or decimals";
constexpr const char* tiles = "snaps geometry to Web Mercator tiles, and drops what is too small";

constexpr std::array<FormatTraits, 17> formats{{
    {.driver = "GPKG", .keeps_m = true},
    // The index would sort the features.
    {.driver = "FlatGeobuf",
     .options = {"SPATIAL_INDEX=NO"},
     .keeps_m = true,
     .keeps_empty = false},
    {.driver = "SQLite", .options = {"LAUNDER=NO"}, .keeps_m = true},
    {.driver = "ESRI Shapefile",
     .options = {"ENCODING=UTF-8"},
     .keeps_m = true,
     .keeps_times = false},
    {.driver = "GeoJSON", .options = {all_digits}},
    {.driver = "GeoJSONSeq",
     .options = {all_digits, "COORDINATE_PRECISION=-1"},
     .crs = CrsSupport::wgs84_only},
    {.driver = "GML", .change = rounds},
    {.driver = "OGR_GMT", .change = rounds, .keeps_empty = false},
    {.driver = "KML", .change = rounds, .crs = CrsSupport::wgs84_only},
    {.driver = "LIBKML", .change = rounds, .crs = CrsSupport::wgs84_only, .keeps_times = false},
    {.driver = "DXF",
     .change = "rounds numbers to 15 digits, and gives a polygon one height",
     .crs = CrsSupport::none,
     .keeps_empty = false},
    {.driver = "XLSX", .change = rounds, .crs = CrsSupport::none},
    {.driver = "ODS", .change = rounds, .crs = CrsSupport::none},
    {.driver = "MapInfo File", .change = "rounds coordinates and numbers", .keeps_z = false},
    {.driver = "MBTiles", .change = tiles, .keeps_z = false},
    {.driver = "MVT", .change = tiles, .keeps_z = false},
    {.driver = "PMTiles", .change = tiles, .keeps_z = false},
}};

constexpr FormatTraits other_format{.driver = "",
                                    .change = "may round, reproject or leave out values"};

}  // namespace

const FormatTraits& traits_of(std::string_view driver) {
  const auto* const known = std::ranges::find(formats, driver, &FormatTraits::driver);
  return known != formats.end() ? *known : other_format;
}

void note_changes(const std::string& file, const FormatTraits& format, const Schema& schema) {
  const auto note = [&](const char* change) { add_notice(file + ": the format " + change); };
  if (format.change != nullptr) note(format.change);
  if (format.crs == CrsSupport::none && schema.crs) note("has no CRS");
  if (format.crs == CrsSupport::wgs84_only && !is_wgs84(schema.crs)) {
    note(schema.crs ? "has only WGS 84, so coordinates are reprojected"
                    : "has only WGS 84, so readers will take the coordinates for degrees");
  }
  if (schema.has_z && !format.keeps_z) note("drops Z");
  if (schema.has_m && !format.keeps_m) note("drops M");
}

}  // namespace transect::cli
