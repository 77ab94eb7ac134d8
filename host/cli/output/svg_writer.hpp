#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/output/feature_writer.hpp"
#include "cli/output/text_stream.hpp"
#include "transect/box.hpp"

namespace transect::cli {

/// Draws features as SVG, each with its fields as a tooltip.
class SvgWriter final : public FeatureWriter {
 public:
  /// `output` is null for standard output.
  SvgWriter(StagedOutput* output, std::vector<Field> fields, const Frame& frame);

  void write(std::span<const Value> values, const Geometry& geometry, Pen pen) override;
  void sketch(const Geometry& geometry, Pen pen) override;
  void sketch_disc(Point<double> centre, double radius, Pen pen) override;
  void finish() override;

  /// Draws an image upright, filling the box.
  void draw_image(const Box& box, const std::string& base64_png);
  /// Fills a polygon, or draws a line, with light that fades out at `reach` from its source.
  void draw_glow(const Geometry& geometry, Point<double> source, double reach,
                 std::uint32_t colour);
  /// Writes a line of text, centred on the point.
  void draw_label(Point<double> at, const std::string& text);

 private:
  [[nodiscard]] Point<std::int64_t> place(Point<double> p) const;
  /// Starts the element, unless the shape has no place in the plane.
  bool open_path(const Geometry& geometry, Pen pen);
  void append_outline(const Geometry& geometry);

  TextStream stream_;
  std::vector<Field> fields_;
  Frame frame_;
  double scale_ = 0;
  int glows_ = 0;
};

}  // namespace transect::cli
