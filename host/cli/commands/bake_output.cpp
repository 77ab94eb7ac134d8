#include "cli/commands/bake_output.hpp"

#include <cpl_json.h>

#include <array>
#include <cmath>
#include <filesystem>
#include <utility>

#include "cli/batch_geometry.hpp"
#include "cli/output/palette.hpp"
#include "cli/output/svg_writer.hpp"
#include "cli/output/value_text.hpp"

namespace transect::cli {
namespace {

/// Rises when a member changes its meaning or goes. New members may come without that.
constexpr int json_version = 1;

std::string name_of(const BakedSprite& sprite) { return std::filesystem::path(sprite.path).stem(); }

std::vector<Field> piece_fields() {
  return {{"body", FieldType::integer}, {"name", FieldType::text}, {"outline", FieldType::integer}};
}

void write_pieces(const BakedSprite& sprite, std::size_t body, Point<double> shift,
                  FeatureWriter& writer) {
  const std::string name = name_of(sprite);
  std::vector<Point<double>> ring;
  for (std::size_t i = 0; i < sprite.pieces.size(); ++i) {
    ring.clear();
    const Geometry piece = geometry_at(sprite.pieces, i);
    for (const Point<double>& p : piece.part(0)) ring.push_back({p.x + shift.x, p.y + shift.y});
    writer.write(std::array<Value, 3>{integer_value(body), name, sprite.outline_of_piece[i]},
                 {GeometryKind::polygon, ring}, {palette::distinct(i), 1.2});
  }
}

void write_layer(std::span<const BakedSprite> sprites, Destination& destination) {
  std::size_t count = 0;
  for (const BakedSprite& sprite : sprites) count += sprite.pieces.size();
  const auto writer =
      destination.open({"pieces", piece_fields(), GeometryKind::polygon}, {}, count);
  for (std::size_t i = 0; i < sprites.size(); ++i) write_pieces(sprites[i], i, {0, 0}, *writer);
  writer->finish();
}

/// Where each sprite lies on a sheet about twice as wide as it is high, row by row from the top.
std::vector<Box> sheet_of(std::span<const BakedSprite> sprites, const BakeOptions& options) {
  const double gap = 4 * options.scale;
  double area = 0;
  for (const BakedSprite& sprite : sprites) {
    const Box& frame = sprite.body.frame;
    area += (frame.x1 - frame.x0 + gap) * (frame.y1 - frame.y0 + gap);
  }
  std::vector<Box> places;
  Point<double> next{0, 0};
  double bottom = 0;
  for (const BakedSprite& sprite : sprites) {
    const Box& frame = sprite.body.frame;
    if (next.x > std::sqrt(2 * area)) next = {0, bottom + gap};
    const Box place{next.x, next.y, next.x + frame.x1 - frame.x0, next.y + frame.y1 - frame.y0};
    places.push_back(options.y_up ? Box{place.x0, -place.y1, place.x1, -place.y0} : place);
    next.x = place.x1 + gap;
    bottom = std::max(bottom, place.y1);
  }
  return places;
}

void write_picture(std::span<const BakedSprite> sprites, const BakeOptions& options,
                   StagedOutput* file) {
  const std::vector<Box> places = sheet_of(sprites, options);
  Frame frame{.title = sprites.size() == 1 ? sprites[0].path : "Sprites and their convex pieces",
              .y_down = !options.y_up};
  for (const Box& box : places) frame.include(Segment<double>{{box.x0, box.y0}, {box.x1, box.y1}});
  SvgWriter picture(file, piece_fields(), frame);
  for (std::size_t i = 0; i < sprites.size(); ++i) {
    const Box& own = sprites[i].body.frame;
    picture.draw_image(places[i], sprites[i].base64_png);
    write_pieces(sprites[i], i, {places[i].x0 - own.x0, places[i].y0 - own.y0}, picture);
  }
  picture.finish();
}

std::string json_string(const std::string& text) {
  CPLJSONArray list;
  list.Add(as_utf8(text));
  const std::string in_brackets = list.Format(CPLJSONObject::PrettyFormat::Plain);
  return in_brackets.substr(1, in_brackets.size() - 2);
}

/// Without the closing vertex.
void append_ring(std::string& out, std::span<const Point<double>> ring) {
  char before = '[';
  for (const Point<double>& p : ring.first(ring.size() - 1)) {
    out += std::exchange(before, ',');
    out += '[';
    append_number(out, p.x);
    out += ',';
    append_number(out, p.y);
    out += ']';
  }
  out += ']';
}

void write_json_body(const BakedSprite& sprite, TextStream& stream) {
  const Body& body = sprite.body;
  stream.buffer() += "\n  {\"name\": " + json_string(name_of(sprite)) +
                     ", \"image\": " + json_string(sprite.path) +
                     ", \"width\": " + std::to_string(sprite.shape.columns) +
                     ", \"height\": " + std::to_string(sprite.shape.rows) + ",\n   \"frame\": [" +
                     number_text(body.frame.x0) + ',' + number_text(body.frame.y0) + ',' +
                     number_text(body.frame.x1) + ',' + number_text(body.frame.y1) +
                     "], \"area\": " + number_text(body.area) +
                     ", \"island_area\": " + number_text(body.island_area) +
                     ", \"sliver_area\": " + number_text(body.sliver_area) +
                     ", \"added_area\": " + number_text(body.added_area) + ",\n   \"outlines\": [";
  for (std::size_t i = 0; i < sprite.outlines.size(); ++i) {
    const Geometry outline = geometry_at(sprite.outlines, i);
    std::string& out = stream.buffer();
    out += i == 0 ? "\n    {\"shell\": " : ",\n    {\"shell\": ";
    append_ring(out, outline.part(0));
    out += ", \"holes\": [";
    for (std::size_t hole = 1; hole < outline.parts(); ++hole) {
      if (hole > 1) out += ',';
      append_ring(out, outline.part(hole));
    }
    out += "]}";
  }
  stream.buffer() += "],\n   \"pieces\": [";
  for (std::size_t i = 0; i < sprite.pieces.size(); ++i) {
    std::string& out = stream.buffer();
    out += i == 0 ? "\n    {\"outline\": " : ",\n    {\"outline\": ";
    append_number(out, sprite.outline_of_piece[i]);
    out += ", \"vertices\": ";
    append_ring(out, geometry_at(sprite.pieces, i).part(0));
    out += '}';
  }
  stream.buffer() += "]}";
}

void write_json(std::span<const BakedSprite> sprites, const BakeOptions& options,
                StagedOutput* file) {
  TextStream stream(file);
  stream.buffer() += R"({"format": "transect-bodies", "version": )" + std::to_string(json_version) +
                     ", \"scale\": " + number_text(options.scale) +
                     ", \"y_axis\": " + (options.y_up ? "\"up\"" : "\"down\"") + ", \"bodies\": [";
  for (const BakedSprite& sprite : sprites) {
    if (&sprite != sprites.data()) stream.buffer() += ',';
    write_json_body(sprite, stream);
  }
  stream.buffer() += "]}\n";
  stream.finish();
}

}  // namespace

void write_sprites(std::span<const BakedSprite> sprites, const BakeOptions& options,
                   Destination& destination) {
  if (destination.format() == "JSON") return write_json(sprites, options, destination.file());
  if (destination.format() == "SVG") return write_picture(sprites, options, destination.file());
  write_layer(sprites, destination);
}

}  // namespace transect::cli
