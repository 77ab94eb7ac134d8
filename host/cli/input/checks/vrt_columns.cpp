#include "cli/input/checks/vrt_columns.hpp"

#include <cpl_conv.h>
#include <cpl_minixml.h>
#include <cpl_string.h>
#include <ogr_api.h>

#include "cli/gdal/dataset.hpp"
#include "cli/gdal/errors.hpp"
#include "cli/input/checks/coordinates.hpp"
#include "cli/input/columns.hpp"
#include "cli/input/records.hpp"
#include "cli/input/table.hpp"

namespace transect::cli {
namespace {

struct SourceColumn {
  const char* name;
  bool is_wkt;
};

std::vector<SourceColumn> columns_taken_by(const CPLXMLNode* layer) {
  std::vector<SourceColumn> columns;
  for (const CPLXMLNode* node = layer->psChild; node != nullptr; node = node->psNext) {
    const auto value = [&](const char* key, const char* otherwise = "") {
      return CPLGetXMLValue(node, key, otherwise);
    };
    if (same_name(value("encoding"), "PointFromColumns")) {
      columns.insert(columns.end(), {{value("x"), false}, {value("y"), false}});
    } else if (same_name(value("encoding"), "WKT")) {
      columns.push_back({value("field"), true});
    } else if (same_name(node->pszValue, "Field") && names_coordinate(value("name")) &&
               !same_name(value("type", "String"), "String")) {
      columns.push_back({value("src", value("name")), false});
    }
  }
  return columns;
}

bool is_sound_wkt(const char* cell) {
  OGRGeometryH geometry = nullptr;
  char* unread = const_cast<char*>(cell);
  const bool read = OGR_G_CreateFromWkt(&unread, nullptr, &geometry) == OGRERR_NONE;
  OGR_G_DestroyGeometry(geometry);
  // The CSV driver also takes JSON and hexadecimal WKB, which do not start with a letter.
  return (read || std::isalpha(static_cast<unsigned char>(*cell)) == 0) && !wkt_fault(cell);
}

void check_cells(const std::string& source, OGRLayerH rows, std::span<const SourceColumn> columns) {
  std::size_t row = 0;
  for (; const Handle<OGRFeatureH, OGR_F_Destroy> feature{OGR_L_GetNextFeature(rows)}; ++row) {
    for (const auto [name, is_wkt] : columns) {
      const int field = OGR_F_GetFieldIndex(feature.get(), name);
      if (field < 0 || OGR_F_IsFieldSetAndNotNull(feature.get(), field) == 0) continue;
      const char* cell = OGR_F_GetFieldAsString(feature.get(), field);
      if (is_wkt ? is_sound_wkt(cell) : parse_number(trimmed(cell)).has_value()) continue;
      const std::string place = "row " + std::to_string(row);
      if (!is_wkt) throw not_a_number(source, place, name, cell);
      throw FileError(source, place + ", column " + name + ": the cell is not a geometry");
    }
  }
}

void check_layer(const std::string& vrt, CPLXMLNode* layer) {
  std::string source = CPLGetXMLValue(layer, "SrcDataSource", "");
  if (CPLTestBool(CPLGetXMLValue(layer, "SrcDataSource.relativeToVRT", "0"))) {
    const std::size_t start = source.starts_with("CSV:") ? 4 : 0;
    const std::string folder = CPLGetPath(vrt.c_str());
    source = source.substr(0, start) + CPLProjectRelativeFilename(folder.c_str(), &source[start]);
  }
  std::vector<SourceColumn> columns = columns_taken_by(layer);
  if (columns.empty() && is_text_table(source)) columns.push_back({"WKT", true});
  if (columns.empty()) return;

  CPLStringList options;
  for (const auto* item = CPLGetXMLNode(layer, "OpenOptions.OOI"); item != nullptr;
       item = item->psNext) {
    if (item->eType != CXT_Element) continue;
    options.SetNameValue(CPLGetXMLValue(item, "key", ""), CPLGetXMLValue(item, "", ""));
  }
  const Dataset dataset = open_dataset(source, GDAL_OF_VECTOR, options.List());
  const char* query = CPLGetXMLValue(layer, "SrcSQL", nullptr);
  const char* name = CPLGetXMLValue(layer, "SrcLayer", CPLGetXMLValue(layer, "name", ""));
  const char* dialect = CPLGetXMLValue(layer, "SrcSQL.dialect", nullptr);
  const auto release = [&](OGRLayerH result) {
    if (query != nullptr) GDALDatasetReleaseResultSet(dataset.get(), result);
  };
  const std::unique_ptr<void, decltype(release)> rows(
      query != nullptr ? GDALDatasetExecuteSQL(dataset.get(), query, nullptr, dialect)
                       : GDALDatasetGetLayerByName(dataset.get(), name),
      release);
  if (rows) check_cells(source, rows.get(), columns);
}

}  // namespace

void check_vrt_columns(const std::string& path) {
  const CPLXMLTreeCloser tree(CPLParseXMLFile(path.c_str()));
  // A layer may lie within a union or a warped layer.
  for (std::vector<CPLXMLNode*> pending{tree.get()}; !pending.empty();) {
    CPLXMLNode* node = pending.back();
    pending.pop_back();
    if (node == nullptr) continue;
    pending.insert(pending.end(), {node->psNext, node->psChild});
    if (node->eType == CXT_Element && same_name(node->pszValue, "OGRVRTLayer")) {
      check_layer(path, node);
    }
  }
  check_gdal(path);
}

}  // namespace transect::cli
