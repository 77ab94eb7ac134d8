#include "cli/commands/contour_writer.hpp"

#include <algorithm>
#include <utility>

#include "cli/batch_geometry.hpp"
#include "cli/output/palette.hpp"
#include "transect/error.hpp"

namespace transect::cli {
namespace {

Schema schema_of(const ContourLayout& layout, const Crs& crs) {
  Schema schema{.layer_name = "contour",
                .fields = {{layout.elevation_name, FieldType::real}},
                .geometry = GeometryKind::line,
                .has_z = layout.three_d,
                .crs = crs};
  if (layout.index_every) schema.fields.push_back({"index", FieldType::boolean});
  if (layout.polygonize) {
    schema.fields = {{layout.min_name, FieldType::real}, {layout.max_name, FieldType::real}};
    schema.geometry = GeometryKind::polygon;
  }
  if (layout.has_band) schema.fields.push_back({"band", FieldType::integer});
  if (layout.has_time) schema.fields.push_back({"time", FieldType::text});
  return schema;
}

}  // namespace

void add_layout_options(CLI::App& command, ContourLayout& layout) {
  CLI::Option* const polygonize = command.add_flag("-p,--polygonize", layout.polygonize,
                                                   "Polygons of the bands between the levels");
  command.add_flag("--3d", layout.three_d, "Give each vertex its level as Z")->excludes(polygonize);
  command.add_option("--elevation-name", layout.elevation_name, "The level's field")
      ->capture_default_str()
      ->excludes(polygonize);
  command.add_option("--index", layout.index_every, "Mark every Nth level in the field `index`")
      ->type_name("N")
      ->check(at_least(1))
      ->excludes(polygonize);
  command.add_option("--min-name", layout.min_name, "The field of a band's low end")
      ->capture_default_str()
      ->needs(polygonize);
  command.add_option("--max-name", layout.max_name, "The field of a band's high end")
      ->capture_default_str()
      ->needs(polygonize);
}

void check_field_names(const ContourLayout& layout) {
  if (layout.min_name == layout.max_name)
    throw InvalidInput("--min-name and --max-name must differ");
  const std::vector<Field> fields = schema_of(layout, nullptr).fields;
  for (const Field& field : fields) {
    if (std::ranges::count(fields, field.name, &Field::name) > 1) {
      throw InvalidInput("two fields would be named " + field.name);
    }
  }
}

Frame frame_of(const Raster& raster, const std::string& title) {
  Frame frame{.title = title};
  for (const std::int64_t row : {std::int64_t{0}, raster.rows - 1}) {
    for (const std::int64_t column : {std::int64_t{0}, raster.columns - 1}) {
      frame.include(raster.transform(static_cast<double>(column), static_cast<double>(row)));
    }
  }
  return frame;
}

ContourWriter::ContourWriter(const ContourLayout& layout, std::vector<double> levels,
                             const Crs& crs, const Frame& frame, Destination& destination)
    : layout_(layout),
      values_(schema_of(layout, crs).fields.size()),
      levels_(std::move(levels)),
      writer_(destination.open(schema_of(layout, crs), frame)) {
  std::ranges::sort(levels_);
  if (layout.polygonize && !levels_.empty()) levels_.pop_back();
}

void ContourWriter::start_slice(int band, std::string_view time) {
  if (layout_.has_time) values_.back() = time.empty() ? Value{} : Value{time};
  if (layout_.has_band) values_[values_.size() - (layout_.has_time ? 2 : 1)] = std::int64_t{band};
}

std::uint32_t ContourWriter::colour_of(double level) const {
  const auto rank = static_cast<double>(std::ranges::lower_bound(levels_, level) - levels_.begin());
  return palette::elevation((rank + 0.5) / static_cast<double>(levels_.size()));
}

void ContourWriter::write(const Lines& lines) {
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const double level = lines.level[i];
    Geometry line = geometry_at(lines, i);
    if (layout_.three_d) line.z = level;
    const bool is_index = std::ranges::binary_search(index_levels_, level);
    values_[0] = level;
    if (layout_.index_every) values_[1] = integer_value(is_index ? 1 : 0);
    writer_->write(values_, line, {.colour = colour_of(level), .width = is_index ? 2.5 : 1});
  }
  features_ += lines.size();
}

void ContourWriter::write(const Bands& bands) {
  for (std::size_t i = 0; i < bands.size(); ++i) {
    values_[0] = bands.low[i];
    values_[1] = bands.high[i];
    writer_->write(values_, geometry_at(bands, i),
                   {.colour = colour_of(bands.low[i]), .width = 0.5, .solid = true});
  }
  features_ += bands.size();
}

}  // namespace transect::cli
