#include "cli/input/layer_reader.hpp"

#include <ogr_feature.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>

#include "cli/gdal/errors.hpp"
#include "cli/gdal/field_types.hpp"
#include "cli/input/checks/coordinates.hpp"
#include "cli/run/messages.hpp"

namespace transect::cli {
namespace {

/// Where the file's name ends in FILE:LAYER; nowhere for any other path.
std::size_t layer_colon(const std::string& path) {
  std::error_code ignored;
  const std::size_t colon = path.rfind(':');
  return !std::filesystem::exists(path, ignored) &&
                 std::filesystem::exists(path.substr(0, colon), ignored)
             ? colon
             : std::string::npos;
}

Dataset open_layers(const std::string& path, const WktTable* table, const FileText* piped) {
  if (table == nullptr) {
    const std::string file = path.substr(0, layer_colon(path));
    Dataset dataset = open_dataset(file, GDAL_OF_VECTOR, nullptr,
                                   piped != nullptr ? piped->memory_name() : nullptr);
    check_coordinates(file, dataset);
    return dataset;
  }
  // One polygon can pass the driver's limit of 10 MB a line.
  constexpr std::array<const char*, 2> options{"MAX_LINE_SIZE=-1", nullptr};
  return open_dataset(table->path(), GDAL_OF_VECTOR, options.data());
}

OGRLayerH chosen_layer(const std::string& path, const Dataset& dataset) {
  const int count = GDALDatasetGetLayerCount(dataset.get());
  const std::size_t colon = layer_colon(path);
  const bool named = colon != std::string::npos;
  if (count == 0) throw FileError(path, "has no layer");
  std::vector<std::string_view> names;
  for (int i = 0; i < count; ++i) {
    OGRLayerH layer = GDALDatasetGetLayer(dataset.get(), i);
    names.emplace_back(OGR_L_GetName(layer));
    if (named ? names.back() == path.substr(colon + 1) : count == 1) return layer;
  }
  if (named) throw FileError(path, "there is no such layer, only " + listed(names));
  throw FileError(path, "has " + std::to_string(count) + " layers (" + listed(names) +
                            "); name one, as in " + path + ':' + std::string(names[0]));
}

Field field_of(OGRFieldDefnH definition) {
  const auto* const known = std::ranges::find_if(ogr_field_types, [&](const OgrFieldType& entry) {
    return entry.type == OGR_Fld_GetType(definition) &&
           (entry.subtype == OFSTNone || entry.subtype == OGR_Fld_GetSubType(definition));
  });
  return {OGR_Fld_GetNameRef(definition),
          known != ogr_field_types.end() ? known->ours : FieldType::text};
}

void append_cell(Attributes& attributes, OGRFeatureH feature, int field, FieldType type) {
  if (OGR_F_IsFieldSetAndNotNull(feature, field) == 0) return attributes.append({});
  if (type == FieldType::real) return attributes.append(OGR_F_GetFieldAsDouble(feature, field));
  if (type == FieldType::integer || type == FieldType::boolean) {
    return attributes.append(static_cast<std::int64_t>(OGR_F_GetFieldAsInteger64(feature, field)));
  }
  // Null but for a list, whose plain text GDAL would round, and could not read again.
  const Handle<char*, VSIFree> list(
      OGRFeature::FromHandle(feature)->GetFieldAsSerializedJSon(field));
  attributes.append(std::string_view(list ? list.get() : OGR_F_GetFieldAsString(feature, field)));
}

}  // namespace

LayerReader::LayerReader(const std::string& path)
    : path_(path),
      table_(is_text_table(path) ? std::make_unique<WktTable>(path) : nullptr),
      piped_(!table_ && is_pipe(path) ? std::make_unique<FileText>(path) : nullptr),
      dataset_(open_layers(path, table_.get(), piped_.get())),
      layer_(chosen_layer(path, dataset_)) {
  OGRFeatureDefnH definition = OGR_L_GetLayerDefn(layer_);
  if (driver_name(dataset_) == "CSV") wkt_field_ = OGR_FD_GetFieldIndex(definition, "WKT");
  std::vector<Field> fields;
  for (int i = 0; i < OGR_FD_GetFieldCount(definition); ++i) {
    if (i != wkt_field_) fields.push_back(field_of(OGR_FD_GetFieldDefn(definition, i)));
  }
  attributes_ = Attributes(std::move(fields));
}

Crs LayerReader::crs() const { return keep_crs(OGR_L_GetSpatialRef(layer_)); }

bool LayerReader::has_geometry() const { return OGR_L_GetGeomType(layer_) != wkbNone; }

void LayerReader::require_geometry() const {
  if (!has_geometry()) throw FileError(path_, "has no geometry");
}

FileError LayerReader::error(const std::string& fault) const {
  const std::string line =
      table_ ? " (line " + std::to_string(table_->line_of(number())) + ')' : "";
  return {path_, "feature " + std::to_string(number()) + line + ' ' + fault};
}

void LayerReader::note_empty_features() const {
  if (empty_count_ != 0) {
    add_notice(path_ +
               ": features without geometry, which are skipped: " + std::to_string(empty_count_));
  }
}

void LayerReader::note_flattening() const {
  if (off_plane_) add_notice(path_ + ": this command works in x and y, and drops Z and M");
}

bool LayerReader::next() {
  const Handle<OGRFeatureH, OGR_F_Destroy> feature(OGR_L_GetNextFeature(layer_));
  check_gdal(path_);
  if (!feature) {
    check_complete();
    return false;
  }
  ++count_;
  ids_.push_back(OGR_F_GetFID(feature.get()));

  int index = 0;
  for (const Field& field : attributes_.fields()) {
    if (index == wkt_field_) ++index;
    append_cell(attributes_, feature.get(), index++, field.type);
  }

  parts_.clear();
  OGRGeometryH geometry = OGR_F_GetGeometryRef(feature.get());
  if (wkt_field_ >= 0) {
    const std::string_view wkt = OGR_F_GetFieldAsString(feature.get(), wkt_field_);
    if (geometry == nullptr && !wkt.empty()) throw error("has a WKT cell that is not a geometry");
    if (const auto fault = wkt_fault(wkt)) throw error("has a WKT cell in which " + fault->cause);
  }
  multi_ = false;
  if (geometry != nullptr) add_parts(geometry);
  if (parts_.empty()) ++empty_count_;
  return true;
}

Attributes LayerReader::take_attributes() {
  // GDAL keeps a database's key, or a GeoJSON feature's numeric "id", apart from the fields.
  const bool is_json = driver_name(dataset_).starts_with("GeoJSON");
  const std::string name = is_json ? "id" : OGR_L_GetFIDColumn(layer_);
  std::int64_t position = is_json ? 0 : 1;
  const bool only_count =
      std::ranges::all_of(ids_, [&](std::int64_t id) { return id == position++; });
  if (!only_count && !name.empty() && OGR_L_FindFieldIndex(layer_, name.c_str(), TRUE) < 0) {
    attributes_.add_field(name, ids_);
  }
  return std::move(attributes_);
}

void LayerReader::check_complete() const {
  // A FlatGeobuf file that is cut between two features ends without an error.
  if (driver_name(dataset_) != "FlatGeobuf") return;
  const GIntBig promised = OGR_L_GetFeatureCount(layer_, FALSE);
  if (promised > static_cast<GIntBig>(count_)) {
    throw FileError(path_, "ends after " + std::to_string(count_) + " of its " +
                               std::to_string(promised) + " features");
  }
}

void LayerReader::add_parts(OGRGeometryH geometry) {
  std::vector<OGRGeometryH> pending{geometry};
  while (!pending.empty()) {
    OGRGeometryH item = pending.back();
    pending.pop_back();
    const OGRwkbGeometryType type = OGR_GT_Flatten(OGR_G_GetGeometryType(item));
    if (type == wkbPoint || type == wkbLineString) {
      add_part(item, type == wkbPoint ? GeometryKind::point : GeometryKind::line, false);
    } else if (OGR_GT_IsSubClassOf(type, wkbPolygon) != 0) {
      for (int i = 0; i < OGR_G_GetGeometryCount(item); ++i) {
        add_part(OGR_G_GetGeometryRef(item, i), GeometryKind::polygon, i > 0);
      }
    } else if (OGR_GT_IsSubClassOf(type, wkbGeometryCollection) != 0 ||
               OGR_GT_IsSubClassOf(type, wkbPolyhedralSurface) != 0) {
      multi_ = true;
      for (int i = OGR_G_GetGeometryCount(item); i > 0; --i) {
        pending.push_back(OGR_G_GetGeometryRef(item, i - 1));
      }
    } else {
      throw error(std::string("is a ") + OGRGeometryTypeToName(type) +
                  "; make it straight with ogr2ogr -nlt CONVERT_TO_LINEAR");
    }
  }
}

void LayerReader::add_part(OGRGeometryH part, GeometryKind kind, bool is_hole) {
  // GDAL calls a point empty if either coordinate is NaN, but formats mean that only by both.
  const bool half_a_point = kind == GeometryKind::point &&
                            std::isnan(OGR_G_GetX(part, 0)) != std::isnan(OGR_G_GetY(part, 0));
  if (OGR_G_IsEmpty(part) != 0 && !half_a_point) return;
  const std::size_t count = std::max(OGR_G_GetPointCount(part), 1);
  auto& [own_kind, hole, coords, heights, measures] =
      parts_.emplace_back(Part{kind, is_hole, std::vector<Point<double>>(count)});
  if (OGR_G_Is3D(part) != 0) heights.resize(count);
  if (OGR_G_IsMeasured(part) != 0) measures.resize(count);
  constexpr int stride = sizeof(Point<double>);
  OGR_G_GetPointsZM(part, &coords[0].x, stride, &coords[0].y, stride, heights.data(),
                    sizeof(double), measures.data(), sizeof(double));
  // GeoJSON as people type it often leaves a ring open.
  const bool open = kind == GeometryKind::polygon && coords.front() != coords.back();
  if (open) coords.push_back(coords.front());
  for (std::vector<double>* values : {&heights, &measures}) {
    if (open && !values->empty()) values->push_back(values->front());
    off_plane_ = off_plane_ || std::ranges::count(*values, 0.0) != std::ssize(*values);
  }
}

}  // namespace transect::cli
