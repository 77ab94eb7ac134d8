#include "cli/output/svg_writer.hpp"

#include <cpl_string.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "cli/gdal/handle.hpp"
#include "cli/number_text.hpp"
#include "cli/output/palette.hpp"
#include "cli/output/value_text.hpp"

namespace transect::cli {
namespace {

// Coordinates are whole tenths of a pixel, which keeps files small and still allows some zoom.
constexpr std::int64_t units_per_pixel = 10;
constexpr double long_side = 1200 * units_per_pixel;
constexpr std::int64_t margin = 16 * units_per_pixel;

void append_xml_text(std::string& out, std::string_view text) {
  const Handle<char*, VSIFree> escaped(CPLEscapeString(as_utf8(text).c_str(), -1, CPLES_XML));
  // XML has no way to write these two code points.
  out += CPLString(escaped.get()).replaceAll("\uFFFE", "?").replaceAll("\uFFFF", "?");
}

std::string colour_text(std::uint32_t colour) { return CPLSPrintf("#%06x", colour); }

std::string attribute(const std::string& name, const std::string& value) {
  return ' ' + name + "=\"" + value + '"';
}

std::string attribute(const std::string& name, std::int64_t value) {
  return attribute(name, std::to_string(value));
}

}  // namespace

SvgWriter::SvgWriter(StagedOutput* output, std::vector<Field> fields, const Frame& frame)
    : stream_(output), fields_(std::move(fields)), frame_(frame) {
  if (frame_.low.x > frame_.high.x) frame_.include(Point<double>{0, 0});
  const double longest = std::max(frame_.high.x - frame_.low.x, frame_.high.y - frame_.low.y);
  scale_ = std::isnormal(long_side / longest) ? long_side / longest : 0;
  const Point<std::int64_t> corner =
      place({frame_.high.x, frame_.y_down ? frame_.high.y : frame_.low.y});
  const std::int64_t width = (corner.x + margin) / units_per_pixel;
  const std::int64_t height = (corner.y + margin) / units_per_pixel;

  std::string& out = stream_.buffer();
  out += R"(<svg xmlns="http://www.w3.org/2000/svg")" + attribute("width", width) +
         attribute("height", height) +
         attribute("viewBox", "0 0 " + std::to_string(width * units_per_pixel) + ' ' +
                                  std::to_string(height * units_per_pixel)) +
         R"( fill="none" fill-rule="evenodd" stroke-linecap="round" stroke-linejoin="round">)";
  out += "\n<title>";
  append_xml_text(out, frame_.title);
  out += "</title>\n<rect width=\"100%\" height=\"100%\"" +
         attribute("fill", colour_text(palette::background)) + "/>\n";
}

void SvgWriter::write(std::span<const Value> values, const Geometry& geometry, Pen pen) {
  if (!open_path(geometry, pen)) return;
  std::string& out = stream_.buffer();
  out += "><title>";
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (i != 0) out += ", ";
    append_xml_text(out, fields_[i].name);
    out += '=';
    append_value(out, values[i], append_xml_text);
  }
  out += "</title></path>\n";
}

void SvgWriter::sketch(const Geometry& geometry, Pen pen) {
  if (open_path(geometry, pen)) stream_.buffer() += "/>\n";
}

void SvgWriter::sketch_disc(Point<double> centre, double radius, Pen pen) {
  // A disc that covers the picture looks the same at any larger size.
  const double units = std::fmin(radius * scale_, 2 * long_side);
  stream_.buffer() += "<circle" + attribute("cx", place(centre).x) +
                      attribute("cy", place(centre).y) + attribute("r", std::llround(units)) +
                      attribute("stroke", colour_text(pen.colour)) +
                      attribute("stroke-width", std::llround(pen.width * units_per_pixel)) + "/>\n";
}

void SvgWriter::finish() {
  stream_.buffer() += "</svg>\n";
  stream_.finish();
}

void SvgWriter::draw_image(const Box& box, const std::string& base64_png) {
  const Point<std::int64_t> first = place({box.x0, frame_.y_down ? box.y0 : box.y1});
  const Point<std::int64_t> last = place({box.x1, frame_.y_down ? box.y1 : box.y0});
  const std::string extent = attribute("x", first.x) + attribute("y", first.y) +
                             attribute("width", last.x - first.x) +
                             attribute("height", last.y - first.y);
  // A dark sprite would be lost on the background.
  stream_.buffer() += "<rect" + extent + attribute("fill", colour_text(palette::faint)) +
                      "/>\n<image" + extent +
                      R"( preserveAspectRatio="none" image-rendering="optimizeSpeed")" +
                      attribute("style", "image-rendering:pixelated") +
                      attribute("href", "data:image/png;base64," + base64_png) + "/>\n";
}

void SvgWriter::draw_glow(const Geometry& geometry, Point<double> source, double reach,
                          std::uint32_t colour) {
  const std::string id = "glow" + std::to_string(glows_++);
  std::string& out = stream_.buffer();
  out += "<radialGradient" + attribute("id", id) + attribute("gradientUnits", "userSpaceOnUse") +
         attribute("cx", place(source).x) + attribute("cy", place(source).y) +
         attribute("r", std::llround(reach * scale_)) + '>';
  for (const auto& [offset, opacity] :
       {std::pair("0", ".95"), {".15", ".6"}, {".45", ".27"}, {"1", ".08"}}) {
    out += "<stop" + attribute("offset", offset) + attribute("stop-color", colour_text(colour)) +
           attribute("stop-opacity", opacity) + "/>";
  }
  out += "</radialGradient>\n<path" +
         attribute(geometry.kind == GeometryKind::polygon ? "fill" : "stroke", "url(#" + id + ')') +
         attribute("stroke-width", units_per_pixel / 2);
  append_outline(geometry);
  out += "/>\n";
}

void SvgWriter::draw_label(Point<double> at, const std::string& text) {
  std::string& out = stream_.buffer();
  out += "<text" + attribute("x", place(at).x) + attribute("y", place(at).y) +
         attribute("font-size", 14 * units_per_pixel) +
         attribute("fill", colour_text(palette::text)) +
         R"( font-family="sans-serif" text-anchor="middle">)";
  append_xml_text(out, text);
  out += "</text>\n";
}

Point<std::int64_t> SvgWriter::place(Point<double> p) const {
  const auto units = [&](double length) -> std::int64_t {
    return margin + (scale_ == 0 ? 0 : std::llround(length * scale_));
  };
  return {units(p.x - frame_.low.x),
          units(frame_.y_down ? p.y - frame_.low.y : frame_.high.y - p.y)};
}

bool SvgWriter::open_path(const Geometry& geometry, Pen pen) {
  if (geometry.parts() == 0 || !geometry.is_finite()) return false;
  std::string& out = stream_.buffer();
  const std::uint32_t stroke = pen.solid ? palette::half_as_bright(pen.colour) : pen.colour;
  out += "<path" + attribute("stroke", colour_text(stroke)) +
         attribute("stroke-width", std::llround(pen.width * units_per_pixel));
  if (geometry.kind == GeometryKind::polygon) {
    if (!pen.solid) out += attribute("fill-opacity", ".15");
    out += attribute("fill", colour_text(pen.colour));
  }
  append_outline(geometry);
  return true;
}

void SvgWriter::append_outline(const Geometry& geometry) {
  const auto append_pair = [&](char before, std::int64_t x, std::int64_t y) {
    std::string& out = stream_.buffer();
    out += before;
    append_number(out, x);
    out += ' ';
    append_number(out, y);
  };
  stream_.buffer() += " d=\"";
  for (std::size_t i = 0; i < geometry.parts(); ++i) {
    Point<std::int64_t> last = place(geometry.part(i).front());
    append_pair('M', last.x, last.y);
    // With round caps, this step draws a shape that has no length as a dot.
    append_pair('l', 0, 0);
    for (const Point<double>& vertex : geometry.part(i)) {
      const Point<std::int64_t> next = place(vertex);
      if (next != last) append_pair(' ', next.x - last.x, next.y - last.y);
      last = next;
    }
  }
  stream_.buffer() += '"';
}

}  // namespace transect::cli
