#include "transect/smooth.hpp"

#include "cli/commands/commands.hpp"
#include "cli/commands/derived_layer.hpp"
#include "cli/commands/kept_vertices.hpp"

namespace transect::cli {
namespace {

struct SmoothCommandOptions {
  std::string input{};
  double tolerance = 0;
};

void smooth_in_place(const Context& context, ShapeInput& input, double tolerance) {
  const auto replace_paths = [&](const auto& coords, const auto& offsets) {
    input.coords.assign(coords.begin(), coords.end());
    input.ring_offsets.assign(offsets.begin(), offsets.end());
  };
  const LinesView paths(input.coords, input.ring_offsets);
  if (input.heights.empty() && input.measures.empty()) {
    if (input.kind == GeometryKind::line) {
      const Polylines lines = smooth(context, paths, tolerance);
      return replace_paths(lines.coords, lines.offsets);
    }
    const Polygons polygons = smooth(context, input.parts(), tolerance);
    return replace_paths(polygons.coords, polygons.ring_offsets);
  }
  std::vector<Point<double>> zm(input.coords.size(), {0, 0});
  for (std::size_t i = 0; i < input.heights.size(); ++i) zm[i].x = input.heights[i];
  for (std::size_t i = 0; i < input.measures.size(); ++i) zm[i].y = input.measures[i];
  const std::vector<std::uint8_t> pinned = starts_of_measures(input);
  const MeasuredLines lines = smooth_measured(context, paths, zm, tolerance, {.pinned = pinned});
  replace_paths(lines.coords, lines.offsets);
  const auto replace_values = [&](std::vector<double>& values, double Point<double>::* which) {
    if (values.empty()) return;
    values.resize(lines.zm.size());
    std::ranges::transform(lines.zm, values.begin(), which);
  };
  replace_values(input.heights, &Point<double>::x);
  replace_values(input.measures, &Point<double>::y);
}

void run_smooth(const SmoothCommandOptions& options, Destination& destination, Job& job) {
  ShapeInput input = job.read(
      [&] { return read_lines_or_polygons(options.input, Keeps::empty_features_z_and_m); });
  job.compute_on_cpu(
      [&](const Context& context) { smooth_in_place(context, input, options.tolerance); });
  job.write([&] {
    DerivedLayer layer("smoothed", input, {}, DerivedLayer::features_of(input), destination);
    for (std::size_t i = 0; i < input.size(); ++i) layer.write(i, input.feature(i));
    layer.finish();
  });
}

}  // namespace

void add_smooth(Program& program) {
  auto [command, options] = program.add(
      "smooth", "Round the corners of lines or polygons, keeping the layer's topology", run_smooth);
  command.add_option("IN", options.input, layer_help)->required();
  command.add_option("--tolerance", options.tolerance, "How far the result may be from the input")
      ->transform(non_negative_number())
      ->required();
}

}  // namespace transect::cli
