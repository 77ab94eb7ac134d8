#include "cli/output/svg_writer.hpp"

#include <cpl_string.h>

#include <algorithm>
#include <cmath>

#include "cli/gdal/handle.hpp"
#include "cli/number_text.hpp"
#include "cli/output/palette.hpp"
#include "cli/output/text_stream.hpp"
#include "cli/output/value_text.hpp"

namespace transect::cli {
namespace {

// Coordinates are whole tenths of a pixel, which keeps files small and still allows some zoom.
constexpr std::int64_t units_per_pixel = 10;
constexpr double long_side = 1200 * units_per_pixel;
constexpr std::int64_t margin = 16 * units_per_pixel;

void append_text(std::string& out, std::string_view text) {
  using Text = Handle<char*, VSIFree>;
  Text escaped(CPLEscapeString(std::string(text).c_str(), -1, CPLES_XML));
  // One byte that is not UTF-8 would make viewers reject the whole picture.
  if (CPLIsUTF8(escaped.get(), -1) == 0) escaped = Text(CPLForceToASCII(escaped.get(), -1, '?'));
  out += escaped.get();
}

std::string colour_text(std::uint32_t colour) { return CPLSPrintf("#%06x", colour); }

class SvgWriter final : public FeatureWriter {
 public:
  SvgWriter(StagedOutput* output, const Schema& schema, const Frame& frame)
      : stream_(output), fields_(schema.fields), frame_(frame) {
    if (frame_.low.x > frame_.high.x) frame_.include(Point<double>{0, 0});
    const double longest = std::max(frame_.high.x - frame_.low.x, frame_.high.y - frame_.low.y);
    scale_ = std::isnormal(long_side / longest) ? long_side / longest : 0;
    const Point<std::int64_t> corner =
        place({frame_.high.x, frame_.y_down ? frame_.high.y : frame_.low.y});
    const std::int64_t width = (corner.x + margin) / units_per_pixel;
    const std::int64_t height = (corner.y + margin) / units_per_pixel;

    std::string& out = stream_.next_record();
    out += R"(<svg xmlns="http://www.w3.org/2000/svg" width=")" + std::to_string(width) +
           R"(" height=")" + std::to_string(height) + R"(" viewBox="0 0 )" +
           std::to_string(width * units_per_pixel) + ' ' +
           std::to_string(height * units_per_pixel) +
           R"(" fill="none" fill-rule="evenodd" stroke-linecap="round" stroke-linejoin="round">)";
    out += "\n<title>";
    append_text(out, frame_.title);
    out += "</title>\n<rect width=\"100%\" height=\"100%\" fill=\"" +
           colour_text(palette::background) + "\"/>\n";
  }

  void write(std::span<const Value> values, const Geometry& geometry, Pen pen) override {
    std::string& out = stream_.next_record();
    if (!open_path(out, geometry, pen)) return;
    out += "><title>";
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (i != 0) out += ", ";
      append_text(out, fields_[i].name);
      out += '=';
      append_value(out, values[i], append_text);
    }
    out += "</title></path>\n";
  }

  void sketch(const Geometry& geometry, Pen pen) override {
    std::string& out = stream_.next_record();
    if (open_path(out, geometry, pen)) out += "/>\n";
  }

  void finish() override {
    stream_.next_record() += "</svg>\n";
    stream_.finish();
  }

 private:
  [[nodiscard]] Point<std::int64_t> place(Point<double> p) const {
    const auto units = [&](double length) -> std::int64_t {
      return margin + (scale_ == 0 ? 0 : std::llround(length * scale_));
    };
    return {units(p.x - frame_.low.x),
            units(frame_.y_down ? p.y - frame_.low.y : frame_.high.y - p.y)};
  }

  /// Starts the element, unless the shape has no place in the plane.
  bool open_path(std::string& out, const Geometry& geometry, Pen pen) const {
    if (!geometry.is_finite()) return false;
    const std::string colour = colour_text(pen.colour);
    out += "<path stroke=\"" +
           (pen.solid ? colour_text(palette::half_as_bright(pen.colour)) : colour) +
           "\" stroke-width=\"" + rounded_text(pen.width * units_per_pixel, 0);
    if (geometry.kind == GeometryKind::polygon) {
      out += (pen.solid ? R"(" fill=")" : R"(" fill-opacity=".15" fill=")") + colour;
    }
    out += "\" d=\"";
    for (std::size_t i = 0; i < geometry.parts(); ++i) append_part(out, geometry.part(i));
    out += '"';
    return true;
  }

  void append_part(std::string& out, std::span<const Point<double>> vertices) const {
    const auto append_pair = [&](char before, std::int64_t x, std::int64_t y) {
      out += before;
      append_number(out, x);
      out += ' ';
      append_number(out, y);
    };
    Point<std::int64_t> last = place(vertices.front());
    append_pair('M', last.x, last.y);
    // With round caps, this step draws a shape that has no length as a dot.
    append_pair('l', 0, 0);
    for (const Point<double>& vertex : vertices) {
      const Point<std::int64_t> next = place(vertex);
      if (next != last) append_pair(' ', next.x - last.x, next.y - last.y);
      last = next;
    }
  }

  TextStream stream_;
  std::vector<Field> fields_;
  Frame frame_;
  double scale_ = 0;
};

}  // namespace

std::unique_ptr<FeatureWriter> make_svg_writer(StagedOutput* output, const Schema& schema,
                                               const Frame& frame) {
  return std::make_unique<SvgWriter>(output, schema, frame);
}

}  // namespace transect::cli
