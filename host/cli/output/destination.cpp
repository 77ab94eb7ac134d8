#include "cli/output/destination.hpp"

#include <cpl_string.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "cli/file_error.hpp"
#include "cli/gdal/dataset.hpp"
#include "cli/number_text.hpp"
#include "cli/output/csv_writer.hpp"
#include "cli/output/layer_writer.hpp"
#include "cli/output/progress_writer.hpp"
#include "cli/output/svg_writer.hpp"

namespace transect::cli {
namespace {

bool can_write(GDALDriverH driver, Writes writes) {
  const auto has = [&](const char* key) {
    return GDALGetMetadataItem(driver, key, nullptr) != nullptr;
  };
  if (writes != Writes::raster) return has(GDAL_DCAP_VECTOR) && has(GDAL_DCAP_CREATE);
  // A VRT would only refer to the samples in memory.
  const char* types = GDALGetMetadataItem(driver, GDAL_DMD_CREATIONDATATYPES, nullptr);
  return has(GDAL_DCAP_RASTER) && (has(GDAL_DCAP_CREATE) || has(GDAL_DCAP_CREATECOPY)) &&
         (types == nullptr || std::string_view(types).find("Float64") != std::string_view::npos) &&
         !EQUAL(GDALGetDriverShortName(driver), "VRT");
}

/// Drivers without an extension, such as those of databases, write no file that could be staged.
CPLStringList extensions_of(GDALDriverH driver, Writes writes) {
  const char* list = GDALGetMetadataItem(driver, GDAL_DMD_EXTENSIONS, nullptr);
  return CPLStringList(CSLTokenizeString(list != nullptr && can_write(driver, writes) ? list : ""));
}

std::string driver_for(const OutputOptions& options) {
  load_gdal_drivers();
  const bool raster = options.writes == Writes::raster;
  if (!options.format.empty()) {
    GDALDriverH driver = GDALGetDriverByName(options.format.c_str());
    if (driver == nullptr || extensions_of(driver, options.writes).Count() == 0) {
      throw InvalidInput("--format " + options.format + " is not a " +
                         (raster ? "float64 raster" : "vector") + " file format that GDAL writes");
    }
    if (options.path.empty()) throw InvalidInput("--format " + options.format + " needs -o FILE");
    return options.format;
  }
  const std::string extension = extension_of(options.path);
  for (int i = 0; i < GDALGetDriverCount(); ++i) {
    GDALDriverH driver = GDALGetDriver(i);
    if (extensions_of(driver, options.writes).FindString(extension.c_str()) >= 0) {
      return GDALGetDriverShortName(driver);
    }
  }
  throw FileError(options.path,
                  std::string("the extension names no output format; use one such as ") +
                      (raster ? ".tif, .nc" : ".gpkg, .fgb, .geojson") +
                      ", .csv or .svg, or give --format");
}

std::string format_of(const OutputOptions& options) {
  std::string format = options.format;
  if (format.empty()) format = options.path.empty() ? "csv" : extension_of(options.path);
  format = CPLString(format).toupper();
  const bool own_json = format == "JSON" && options.writes == Writes::bodies;
  if (format != "CSV" && format != "SVG" && !own_json) {
    format = driver_for(options);
    check_creation_options(GDALGetDriverByName(format.c_str()), options.creation,
                           options.writes == Writes::raster);
    return format;
  }
  if (!options.creation.layer.empty()) throw InvalidInput("--lco does not apply to " + format);
  if (!options.creation.dataset.empty()) throw InvalidInput("--dsco does not apply to " + format);
  return format;
}

}  // namespace

Destination::Destination(const OutputOptions& options)
    : format_(format_of(options)),
      creation_(options.creation),
      index_memory_(options.index_memory) {
  if (!options.path.empty())
    file_ = std::make_unique<StagedOutput>(options.path, options.overwrite);
}

std::unique_ptr<FeatureWriter> Destination::open(const Schema& schema, const Frame& frame,
                                                 std::size_t features) {
  return std::make_unique<ProgressWriter>(open_format(schema, frame), is_terminal() ? 0 : features);
}

bool Destination::takes_zooms() const {
  return std::ranges::any_of(std::array{"MBTiles", "MVT", "PMTiles"},
                             [&](const char* driver) { return EQUAL(format_.c_str(), driver); });
}

void Destination::suggest_zooms(int least, int most) {
  const CPLStringList chosen = list_of(creation_.dataset);
  if (chosen.FetchNameValue("MAXZOOM") != nullptr) return;
  const char* const lowest = chosen.FetchNameValue("MINZOOM");
  if (lowest == nullptr) creation_.dataset.push_back("MINZOOM=" + std::to_string(least));
  const double floor = lowest != nullptr ? parse_number(lowest).value_or(0) : 0;
  creation_.dataset.push_back("MAXZOOM=" + number_text(std::max<double>(most, floor)));
}

bool Destination::is_terminal() const { return !file_ && isatty(STDOUT_FILENO) != 0; }

std::filesystem::path Destination::spill_folder() const {
  return file_ ? std::filesystem::path(file_->path()).parent_path()
               : std::filesystem::temp_directory_path();
}

std::unique_ptr<FeatureWriter> Destination::open_format(const Schema& schema, const Frame& frame) {
  if (format_ == "CSV") return make_csv_writer(file_.get(), schema);
  if (format_ == "SVG") return std::make_unique<SvgWriter>(file_.get(), schema.fields, frame);
  return make_layer_writer(*file_, GDALGetDriverByName(format_.c_str()), creation_, schema,
                           index_memory_);
}

}  // namespace transect::cli
