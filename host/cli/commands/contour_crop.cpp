#include "cli/commands/contour_crop.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "cli/file_error.hpp"
#include "cli/gdal/reprojection.hpp"
#include "cli/input/shape_input.hpp"
#include "cli/output/feature_writer.hpp"

namespace transect::cli {
namespace {

Box box_of_points(std::span<const Point<double>> points) {
  Frame frame{};
  frame.include(points);
  return frame.box();
}

/// Divides long edges, which another CRS would bend. A shared edge gets the same points both ways.
void divide_long_edges(ShapeInput& input) {
  constexpr double pieces_across =
      256;  // Leaves 1/65,536 of the bend of an edge across the region.
  const Box box = box_of_points(input.coords);
  const double longest = std::hypot(box.x1 - box.x0, box.y1 - box.y0) / pieces_across;
  if (longest == 0) return;
  std::vector<Point<double>> coords;
  std::int64_t i = 0;
  for (std::int64_t& ring_end : input.ring_offsets) {
    for (; i < ring_end; ++i) {
      const Point<double> from = input.coords[i];
      const Point<double> to = input.coords[std::min(i + 1, ring_end - 1)];
      const int pieces = static_cast<int>(std::hypot(to.x - from.x, to.y - from.y) / longest) + 1;
      coords.push_back(from);
      for (int k = 1; k < pieces; ++k) {
        coords.push_back({(from.x * (pieces - k) + to.x * k) / pieces,
                          (from.y * (pieces - k) + to.y * k) / pieces});
      }
    }
    ring_end = std::ssize(coords);
  }
  input.coords = std::move(coords);
}

Polygons read_crop_region(const std::string& path, const Crs& output_crs) {
  ShapeInput input = read_polygons(path);
  if (input.source.crs && output_crs && !is_same_crs(input.source.crs, output_crs)) {
    divide_long_edges(input);
    Reprojection(input.source.crs, output_crs)(input.coords);
    if (!std::ranges::all_of(input.coords, [](Point<double> p) { return is_finite(p); })) {
      throw FileError(path, "it has a vertex with no place in " + crs_name(output_crs.get()));
    }
  }
  return {buffer_of(input.coords), buffer_of(input.ring_offsets), buffer_of(input.part_offsets)};
}

Buffer<double> values_of_sources(const Buffer<double>& values,
                                 const Buffer<std::int64_t>& sources) {
  Buffer<double> picked(sources.size());
  std::ranges::transform(sources, picked.data(), [&](std::int64_t i) { return values[i]; });
  return picked;
}

}  // namespace

ContourCrop::ContourCrop(const Context& context, const std::string& path, const Crs& output_crs)
    : ContourCrop(context, read_crop_region(path, output_crs)) {}

ContourCrop::ContourCrop(const Context& context, const Polygons& region)
    : context_(context), bounds_(box_of_points(region.coords)), region_(context, region) {}

Box ContourCrop::narrowed(const Box& box) const {
  const Box common{std::max(box.x0, bounds_.x0), std::max(box.y0, bounds_.y0),
                   std::min(box.x1, bounds_.x1), std::min(box.y1, bounds_.y1)};
  return common.x0 < common.x1 && common.y0 < common.y1 ? common : box;
}

Lines ContourCrop::operator()(const Lines& lines) const {
  LinePieces pieces = region_.crop(context_, LinesView(lines));
  return {std::move(pieces.coords), std::move(pieces.offsets),
          values_of_sources(lines.level, pieces.source)};
}

Bands ContourCrop::operator()(const Bands& bands) const {
  Pieces pieces = region_.crop(context_, PolygonView(bands));
  Buffer<double> low = values_of_sources(bands.low, pieces.source);
  Buffer<double> high = values_of_sources(bands.high, pieces.source);
  return {std::move(pieces), std::move(low), std::move(high)};
}

}  // namespace transect::cli
