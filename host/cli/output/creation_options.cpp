#include "cli/output/creation_options.hpp"

#include <cpl_minixml.h>

#include <algorithm>

#include "cli/input/columns.hpp"
#include "transect/error.hpp"

namespace transect::cli {
namespace {

using Names = std::vector<std::string>;

/// The options for raster or for vector data in one of a driver's lists.
Names names_in(GDALDriverH driver, const char* list, bool raster) {
  Names names;
  const char* text = GDALGetMetadataItem(driver, list, nullptr);
  const CPLXMLTreeCloser tree(text != nullptr ? CPLParseXMLString(text) : nullptr);
  for (const CPLXMLNode* node = tree ? tree->psChild : nullptr; node != nullptr;
       node = node->psNext) {
    if (EQUAL(CPLGetXMLValue(node, "scope", ""), raster ? "vector" : "raster")) continue;
    for (const char* key : {"name", "alias", "deprecated_alias"}) {
      if (const char* name = CPLGetXMLValue(node, key, nullptr)) names.emplace_back(name);
    }
  }
  return names;
}

bool has_option(const Names& names, const std::string& option) {
  const std::string name = option.substr(0, option.find('='));
  return std::ranges::any_of(names,
                             [&](const std::string& known) { return same_name(known, name); });
}

void require_known(const std::string& format, const std::string& flag, const std::string& option,
                   const Names& known, const std::string& other_flag, const Names& others) {
  const std::string start = flag + ' ' + option + ": ";
  if (option.find('=') == std::string::npos) throw InvalidInput(start + "write it as NAME=VALUE");
  if (has_option(known, option)) return;
  if (has_option(others, option))
    throw InvalidInput(start + format + " takes it with " + other_flag);
  const std::vector<std::string_view> names(known.begin(), known.end());
  throw InvalidInput(start + format + " has no such option" +
                     (names.empty() ? "" : ", only " + listed(names)));
}

}  // namespace

void check_creation_options(GDALDriverH driver, const CreationOptions& options, bool raster) {
  // GeoPackage looks up every tiling scheme to make its list.
  if (options.dataset.empty() && options.layer.empty()) return;
  const std::string format = GDALGetDriverShortName(driver);
  const Names of_dataset = names_in(driver, GDAL_DMD_CREATIONOPTIONLIST, raster);
  Names of_layer = raster ? Names{} : names_in(driver, GDAL_DS_LAYER_CREATIONOPTIONLIST, false);
  // Tile formats list these for a layer too, but make only the zoom levels that the dataset has.
  std::erase_if(of_layer,
                [](const std::string& name) { return name == "MINZOOM" || name == "MAXZOOM"; });
  for (const std::string& option : options.dataset) {
    require_known(format, "--dsco", option, of_dataset, "--lco", of_layer);
  }
  for (const std::string& option : options.layer) {
    require_known(format, "--lco", option, of_layer, "--dsco", of_dataset);
  }
}

}  // namespace transect::cli
