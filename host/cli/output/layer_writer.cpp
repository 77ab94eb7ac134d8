#include "cli/output/layer_writer.hpp"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <ogr_api.h>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "cli/file_error.hpp"
#include "cli/gdal/checked_files.hpp"
#include "cli/gdal/dataset.hpp"
#include "cli/gdal/errors.hpp"
#include "cli/gdal/field_types.hpp"
#include "cli/output/value_text.hpp"
#include "cli/run/messages.hpp"

namespace transect::cli {
namespace {

struct DriverOption {
  std::string_view driver;
  const char* option;
};

constexpr std::array lossless_options{
    // The index would sort the features.
    DriverOption{"FlatGeobuf", "SPATIAL_INDEX=NO"},
    // 17 digits identify a float64, but GDAL drops up to three where it sees a run of 0s or 9s.
    DriverOption{"GeoJSON", "SIGNIFICANT_FIGURES=20"},
    DriverOption{"GeoJSONSeq", "SIGNIFICANT_FIGURES=20"},
    DriverOption{"ESRI Shapefile", "ENCODING=UTF-8"},
};

// For each feature GDAL keeps an item of 56 bytes, in a vector that holds up to three times that
// while it grows.
constexpr std::size_t flatgeobuf_index_bytes = 168;

CPLStringList options_for(GDALDriverH driver, const std::vector<std::string>& chosen) {
  CPLStringList options;
  // Of two options with one name, GDAL takes the first.
  for (const std::string& option : chosen) options.AddString(option.c_str());
  for (const auto& [name, option] : lossless_options) {
    if (name == GDALGetDriverShortName(driver)) options.AddString(option);
  }
  return options;
}

OGRwkbGeometryType ogr_type(const Schema& schema) {
  constexpr std::array types{wkbPoint, wkbLineString, wkbPolygon};
  return OGR_GT_SetModifier(types[static_cast<std::size_t>(schema.geometry)], schema.has_z ? 1 : 0,
                            0);
}

class LayerWriter final : public FeatureWriter {
 public:
  LayerWriter(StagedOutput& output, GDALDriverH driver, const std::vector<std::string>& options,
              const Schema& schema, std::size_t index_memory)
      : output_(output), fields_(schema.fields) {
    // A staged file is thrown away after any fault, so SQLite need not be able to recover it.
    // Large pages take fewer system calls.
    CPLSetConfigOption("OGR_SQLITE_PRAGMA", "page_size=65536,journal_mode=MEMORY,synchronous=OFF");
    const bool virtual_io = GDALGetMetadataItem(driver, GDAL_DCAP_VIRTUALIO, nullptr) != nullptr;
    const std::string path = virtual_io ? checked_path(output.path()) : output.path();
    dataset_.reset(GDALCreate(driver, path.c_str(), 0, 0, 0, GDT_Unknown, nullptr));
    check(dataset_ != nullptr);
    needs_geometry_ = driver_name(dataset_) == "FlatGeobuf";
    CPLStringList layer_options = options_for(driver, options);
    if (needs_geometry_ && index_memory != 0 && layer_options.FetchBool("SPATIAL_INDEX", false)) {
      room_in_index_ = index_memory / flatgeobuf_index_bytes;
    }
    in_transaction_ = GDALDatasetTestCapability(dataset_.get(), ODsCTransactions) != 0;
    if (in_transaction_) check(GDALDatasetStartTransaction(dataset_.get(), FALSE) == OGRERR_NONE);
    layer_ = GDALDatasetCreateLayer(dataset_.get(), schema.layer_name.c_str(), schema.crs.get(),
                                    ogr_type(schema), layer_options.List());
    check(layer_ != nullptr);
    if (OGR_L_TestCapability(layer_, OLCCreateField) != 0) {
      for (const Field& field : fields_) create_field(field);
    } else {
      add_notice(output.name() + ": the format has no fields, so only geometry is written");
    }
    has_geometry_ = OGR_FD_GetGeomFieldCount(OGR_L_GetLayerDefn(layer_)) != 0;
    if (!has_geometry_ && schema.geometry_in_tables)
      throw FileError(output.name(), "the format holds no geometry");

    // One feature is filled again for every row, which saves its allocations.
    feature_.reset(OGR_F_Create(OGR_L_GetLayerDefn(layer_)));
    if (has_geometry_)
      OGR_F_SetGeometryDirectly(feature_.get(), OGR_G_CreateGeometry(ogr_type(schema)));
    if (driver_name(dataset_) == "GeoJSON" && schema.crs &&
        OSRGetAuthorityCode(schema.crs.get(), nullptr) == nullptr) {
      add_notice(output.name() + ": the CRS has no EPSG code, so GeoJSON may not name it");
    }
  }

  void write(std::span<const Value> values, const Geometry& geometry, Pen /*pen*/) override {
    if (room_in_index_-- == 0) {
      throw FileError(
          output_.name(),
          "the spatial index outgrows its share of --memory; raise that, or write a GeoPackage");
    }
    OGR_F_SetFID(feature_.get(), OGRNullFID);
    for (std::size_t i = 0; i < field_indices_.size(); ++i) set_field(i, values[i]);
    if (has_geometry_) set_geometry(geometry);
    check(OGR_L_CreateFeature(layer_, feature_.get()) == OGRERR_NONE);
  }

  void finish() override {
    if (in_transaction_) check(GDALDatasetCommitTransaction(dataset_.get()) == OGRERR_NONE);
    feature_.reset();
    dataset_.reset();
    check(true);
    output_.commit();
  }

 private:
  void check(bool succeeded) const {
    if (const int code = take_write_failure()) throw write_error(output_.name(), code);
    check_gdal(output_.name(), succeeded, "cannot write");
  }

  void create_field(const Field& field) {
    const OgrFieldType& type = *std::ranges::find(ogr_field_types, field.type, &OgrFieldType::ours);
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
      OGR_F_SetFieldDouble(feature_.get(), index, *real);
    } else if (text != nullptr && !numeric) {
      OGR_F_SetFieldString(feature_.get(), index, as_utf8(*text).c_str());
    } else {
      OGR_F_SetFieldNull(feature_.get(), index);
    }
  }

  void set_geometry(const Geometry& geometry) {
    OGRGeometryH shape = OGR_F_GetGeometryRef(feature_.get());
    if (!needs_geometry_ && !geometry.is_finite()) {
      OGR_G_Empty(shape);
      return;
    }
    if (geometry.kind != GeometryKind::polygon) {
      set_vertices(shape, geometry.coords, geometry.z);
      return;
    }
    OGR_G_Empty(shape);
    for (std::size_t i = 0; i < geometry.parts(); ++i) {
      OGRGeometryH ring = OGR_G_CreateGeometry(wkbLinearRing);
      set_vertices(ring, geometry.part(i), geometry.z);
      OGR_G_AddGeometryDirectly(shape, ring);
    }
  }

  void set_vertices(OGRGeometryH shape, std::span<const Point<double>> vertices,
                    std::optional<double> z) {
    if (!std::in_range<int>(vertices.size())) {
      throw FileError(output_.name(), "GDAL takes fewer than 2^31 vertices in a line or ring");
    }
    if (z) heights_.assign(vertices.size(), *z);
    constexpr int stride = sizeof(Point<double>);
    OGR_G_SetPoints(shape, static_cast<int>(vertices.size()), &vertices[0].x, stride,
                    &vertices[0].y, stride, z ? heights_.data() : nullptr,
                    z ? static_cast<int>(sizeof(double)) : 0);
  }

  StagedOutput& output_;
  std::vector<Field> fields_;
  std::vector<int> field_indices_;
  Dataset dataset_;
  OGRLayerH layer_ = nullptr;
  bool in_transaction_ = false;
  bool has_geometry_ = false;
  /// FlatGeobuf takes NaN, unlike the others, but drops a feature whose geometry is empty.
  bool needs_geometry_ = false;
  std::size_t room_in_index_ = std::numeric_limits<std::size_t>::max();  ///< In features.
  Handle<OGRFeatureH, OGR_F_Destroy> feature_;
  std::vector<double> heights_;
};

}  // namespace

std::unique_ptr<FeatureWriter> make_layer_writer(StagedOutput& output, GDALDriverH driver,
                                                 const std::vector<std::string>& layer_options,
                                                 const Schema& schema, std::size_t index_memory) {
  return std::make_unique<LayerWriter>(output, driver, layer_options, schema, index_memory);
}

}  // namespace transect::cli
