#include "cli/output/layer_writer.hpp"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <ogr_api.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <limits>
#include <new>
#include <optional>

#include "cli/file_error.hpp"
#include "cli/gdal/checked_files.hpp"
#include "cli/gdal/dataset.hpp"
#include "cli/gdal/errors.hpp"
#include "cli/gdal/field_types.hpp"
#include "cli/gdal/geometry.hpp"
#include "cli/number_text.hpp"
#include "cli/output/dbase_number.hpp"
#include "cli/output/format_traits.hpp"
#include "cli/output/geojson_crs.hpp"
#include "cli/output/packed_index.hpp"
#include "cli/output/value_text.hpp"
#include "cli/run/messages.hpp"
#include "transect/buffer.hpp"

namespace transect::cli {
namespace {

// For each feature GDAL keeps an item of 56 bytes, in a vector that holds up to three times that
// while it grows.
constexpr std::size_t flatgeobuf_index_bytes = 168;

// SQLite's limit on a row is 10^9 bytes, which leaves room for the fields. GDAL writes a FlatGeobuf
// feature of 2^30 bytes, but does not read it.
constexpr std::size_t most_large_feature_bytes = 999'000'000;
// Text takes up to four times the bytes, which some drivers count in an int. Nor does GDAL read a
// Shapefile's feature of 50 million vertices.
constexpr std::size_t most_feature_bytes = 500'000'000;
// GDAL's objects for a vertex and its numbers take 600 bytes. The rest is for copies of the text.
constexpr std::size_t json_vertex_bytes = 800;

CPLStringList options_for(const FormatTraits& format, const std::vector<std::string>& chosen) {
  CPLStringList options = list_of(chosen);
  // Of two options with one name, GDAL takes the first.
  for (const char* option : format.options) {
    if (option != nullptr) options.AddString(option);
  }
  return options;
}

OGRwkbGeometryType ogr_type(const Schema& schema) {
  constexpr std::array types{wkbPoint, wkbLineString, wkbPolygon};
  const OGRwkbGeometryType single = types[static_cast<std::size_t>(schema.geometry)];
  return OGR_GT_SetModifier(schema.multi ? OGR_GT_GetCollection(single) : single,
                            schema.has_z ? 1 : 0, schema.has_m ? 1 : 0);
}

class LayerWriter final : public FeatureWriter {
 public:
  LayerWriter(StagedOutput& output, GDALDriverH driver, const CreationOptions& chosen,
              const Schema& schema, std::size_t index_memory)
      : output_(output),
        fields_(schema.fields),
        driver_(GDALGetDriverShortName(driver)),
        format_(traits_of(driver_)),
        type_(ogr_type(schema)) {
    note_changes(output.name(), format_, schema);
    if (!format_.keeps_m) type_ = OGR_GT_SetModifier(type_, OGR_GT_HasZ(type_), FALSE);
    CPLStringList options = options_for(format_, chosen.layer);
    const bool indexed = options.FetchBool("SPATIAL_INDEX", true);
    if (driver_ == "FlatGeobuf" && indexed && index_memory != 0) {
      room_in_index_ = index_memory / flatgeobuf_index_bytes;
    }
    const bool packed = driver_ == "GPKG" && indexed && PackedIndex::is_needed();
    if (packed) options.SetNameValue("SPATIAL_INDEX", "NO");

    create_file(driver, chosen.dataset);
    create_layer(schema, options);
    if (packed) {
      index_.emplace(
          dataset_, [this] { check(true); }, OGR_L_GetName(layer_),
          OGR_L_GetGeometryColumn(layer_));
    }
    in_transaction_ = GDALDatasetTestCapability(dataset_.get(), ODsCTransactions) != 0;
    if (in_transaction_) check(GDALDatasetStartTransaction(dataset_.get(), FALSE) == OGRERR_NONE);
    // One feature is filled again for every row, which saves its allocations.
    feature_.reset(OGR_F_Create(OGR_L_GetLayerDefn(layer_)));
  }

  void write(std::span<const Value> values, const Geometry& geometry, Pen /*pen*/) override {
    if (room_in_index_-- == 0) {
      throw FileError(
          output_.name(),
          "the spatial index outgrows its share of --memory; raise that, or write a GeoPackage");
    }
    OGR_F_SetFID(feature_.get(), OGRNullFID);
    for (std::size_t i = 0; i < field_indices_.size(); ++i) set_field(i, values[i]);
    if (has_geometry_) OGR_F_SetGeometryDirectly(feature_.get(), shape_of(geometry));
    create_feature(has_geometry_ ? geometry.vertices() : 0);
    if (index_) index_->add(feature_.get());
    OGR_F_SetGeometryDirectly(feature_.get(), nullptr);
    if (geometry.parts() == 0) ++empty_count_;
  }

  void finish() override {
    if (index_) index_->finish();
    if (in_transaction_) check(GDALDatasetCommitTransaction(dataset_.get()) == OGRERR_NONE);
    if (empty_count_ != 0 && !format_.keeps_empty) {
      add_notice(output_.name() + ": features without geometry, which the format may drop: " +
                 std::to_string(empty_count_));
    }
    feature_.reset();
    dataset_.reset();
    if (has_crs_member_) rename_crs_member(checked_path(output_.path()));
    check(true);
    output_.commit();
  }

 private:
  void check(bool succeeded) const {
    if (const int code = take_write_failure()) throw write_error(output_.name(), code);
    check_gdal(output_.name(), succeeded, "cannot write");
  }

  void create_file(GDALDriverH driver, const std::vector<std::string>& options) {
    // A staged file is thrown away after any fault, so SQLite need not be able to recover it.
    // Large pages take fewer system calls.
    CPLSetConfigOption("OGR_SQLITE_PRAGMA", "page_size=65536,journal_mode=MEMORY,synchronous=OFF");
    // Even without options, GeoPackage would look up every tiling scheme that they may name.
    const CPLConfigOptionSetter validate("GDAL_VALIDATE_CREATION_OPTIONS",
                                         options.empty() ? "NO" : "YES", false);
    const bool virtual_io = GDALGetMetadataItem(driver, GDAL_DCAP_VIRTUALIO, nullptr) != nullptr;
    const std::string path = virtual_io ? checked_path(output_.path()) : output_.path();
    dataset_.reset(GDALCreate(driver, path.c_str(), 0, 0, 0, GDT_Unknown, list_of(options).List()));
    check(dataset_ != nullptr);
  }

  [[nodiscard]] Crs crs_to_declare(const Crs& crs) const {
    if (has_crs_member_) return nullptr;
    if (crs) return crs;
    // By default, a GeoPackage's layer is in degrees of an unknown datum.
    if (driver_ == "GPKG") return undefined_plane();
    return format_.crs == CrsSupport::wgs84_only ? wgs84() : nullptr;
  }

  void create_layer(const Schema& schema, CPLStringList& options) {
    has_crs_member_ = driver_ == "GeoJSON" && add_crs_member(options, schema.crs);
    const Crs crs = crs_to_declare(schema.crs);
    layer_ = GDALDatasetCreateLayer(dataset_.get(), schema.layer_name.c_str(), crs.get(), type_,
                                    options.List());
    check(layer_ != nullptr);
    if (OGR_L_TestCapability(layer_, OLCCreateField) != 0) {
      for (const Field& field : fields_) create_field(field);
    } else {
      add_notice(output_.name() + ": the format has no fields, so only geometry is written");
    }
    has_geometry_ = OGR_FD_GetGeomFieldCount(OGR_L_GetLayerDefn(layer_)) != 0;
    if (!has_geometry_ && schema.geometry_in_tables) {
      throw FileError(output_.name(), "the format holds no geometry");
    }
  }

  void create_field(const Field& field) {
    const bool has_time = field.type == FieldType::time || field.type == FieldType::date_time;
    const FieldType stored = has_time && !format_.keeps_times ? FieldType::text : field.type;
    const OgrFieldType& type = *std::ranges::find(ogr_field_types, stored, &OgrFieldType::ours);
    const Handle<OGRFieldDefnH, OGR_Fld_Destroy> definition(
        OGR_Fld_Create(as_utf8(field.name).c_str(), type.type));
    OGR_Fld_SetSubType(definition.get(), type.subtype);
    check(OGR_L_CreateField(layer_, definition.get(), TRUE) == OGRERR_NONE);
    // Some formats, such as KML, have fields of their own in front.
    field_indices_.push_back(OGR_FD_GetFieldCount(OGR_L_GetLayerDefn(layer_)) - 1);
  }

  void set_field(std::size_t field, const Value& value) {
    const FieldType type = fields_[field].type;
    const bool numeric =
        type == FieldType::integer || type == FieldType::real || type == FieldType::boolean;
    const int index = field_indices_[field];
    const auto* text = std::get_if<std::string_view>(&value);
    if (const auto* integer = std::get_if<std::int64_t>(&value)) {
      OGR_F_SetFieldInteger64(feature_.get(), index, *integer);
    } else if (const auto* real = std::get_if<double>(&value)) {
      if (driver_ == "ESRI Shapefile" && !widen_for(*real, layer_, index)) {
        check(true);
        throw FileError(output_.name(), "a Shapefile cannot hold the " + fields_[field].name + ' ' +
                                            number_text(*real) + "; write a GeoPackage");
      }
      OGR_F_SetFieldDouble(feature_.get(), index, *real);
    } else if (text != nullptr && !numeric) {
      OGR_F_SetFieldString(feature_.get(), index, as_utf8(*text).c_str());
    } else {
      OGR_F_SetFieldNull(feature_.get(), index);
    }
  }

  /// Short of memory, GDAL's JSON library aborts, or writes "(null)" and reports nothing. So the
  /// room is asked for first, and a shortage that another thread causes shows in `errno`.
  void create_feature(std::size_t vertices) {
    const bool is_json = driver_.find("JSON") != std::string::npos;
    if (is_json) static_cast<void>(Buffer<char>(json_vertex_bytes * vertices));
    errno = 0;
    const OGRErr status = OGR_L_CreateFeature(layer_, feature_.get());
    if (is_json && errno == ENOMEM) throw std::bad_alloc();
    check(status == OGRERR_NONE);
  }

  [[nodiscard]] OGRGeometryH shape_of(Geometry geometry) const {
    if (!format_.keeps_m) geometry.measures = {};
    const bool takes_large = driver_ == "GPKG" || driver_ == "FlatGeobuf";
    const std::size_t bytes =
        geometry.vertices() * (16 + 8 * (OGR_GT_HasZ(type_) + OGR_GT_HasM(type_))) +
        4 * geometry.parts();
    if (bytes > (takes_large ? most_large_feature_bytes : most_feature_bytes)) {
      throw FileError(output_.name(), "a feature of " + std::to_string(geometry.vertices()) +
                                          " vertices is too large for the format; write CSV, or "
                                          "cut the map with the --tile of contour or trace");
    }
    // FlatGeobuf takes NaN, unlike the others, but drops a feature whose geometry is empty.
    if (geometry.parts() == 0 || (driver_ != "FlatGeobuf" && !geometry.is_finite())) {
      return OGR_G_CreateGeometry(type_);
    }
    if (driver_.starts_with("GeoJSON")) return to_ogr(geometry, Vertices::copied);
    // In the other formats, all of a layer's features have its type.
    geometry.multi = OGR_GT_IsSubClassOf(type_, wkbGeometryCollection) != 0;
    const bool flat = OGR_GT_Flatten(type_) == type_;
    // Other drivers may reverse or reproject vertices in place.
    OGRGeometryH shape =
        to_ogr(geometry, takes_large && flat ? Vertices::borrowed : Vertices::copied);
    if (OGR_GT_HasZ(type_) != 0) OGR_G_Set3D(shape, TRUE);
    if (OGR_GT_HasM(type_) != 0) OGR_G_SetMeasured(shape, TRUE);
    return shape;
  }

  StagedOutput& output_;
  std::vector<Field> fields_;
  std::string_view driver_;
  const FormatTraits& format_;
  OGRwkbGeometryType type_;
  std::vector<int> field_indices_;
  Dataset dataset_;
  OGRLayerH layer_ = nullptr;
  bool in_transaction_ = false;
  bool has_geometry_ = false;
  bool has_crs_member_ = false;
  std::size_t empty_count_ = 0;
  std::size_t room_in_index_ = std::numeric_limits<std::size_t>::max();  ///< In features.
  std::optional<PackedIndex> index_;
  Handle<OGRFeatureH, OGR_F_Destroy> feature_;
};

}  // namespace

std::unique_ptr<FeatureWriter> make_layer_writer(StagedOutput& output, GDALDriverH driver,
                                                 const CreationOptions& chosen,
                                                 const Schema& schema, std::size_t index_memory) {
  return std::make_unique<LayerWriter>(output, driver, chosen, schema, index_memory);
}

}  // namespace transect::cli
