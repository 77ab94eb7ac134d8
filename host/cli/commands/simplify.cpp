#include "transect/simplify.hpp"

#include "cli/commands/commands.hpp"
#include "cli/commands/derived_layer.hpp"
#include "cli/commands/kept_vertices.hpp"

namespace transect::cli {
namespace {

struct SimplifyCommandOptions {
  std::string input{};
  double tolerance = 0;
  bool plain = false;
};

void simplify_lines(const Context& context, ShapeInput& input,
                    const SimplifyCommandOptions& options) {
  const std::vector<std::uint8_t> pinned = starts_of_measures(input);
  const Polylines simpler = simplify(context, LinesView(input.coords, input.ring_offsets),
                                     options.tolerance, {.plain = options.plain, .pinned = pinned});
  keep_vertices(input, simpler.coords, simpler.offsets);
}

void run_simplify(const SimplifyCommandOptions& options, Destination& destination, Job& job) {
  ShapeInput input = job.read(
      [&] { return read_lines_or_polygons(options.input, Keeps::empty_features_z_and_m); });
  job.compute_on_cpu([&](const Context& context) {
    if (input.kind == GeometryKind::line) return simplify_lines(context, input, options);
    const Polygons simpler =
        simplify(context, input.parts(), options.tolerance, {.plain = options.plain});
    keep_vertices(input, simpler.coords, simpler.ring_offsets);
  });
  job.write([&] {
    DerivedLayer layer("simplified", input, {}, DerivedLayer::features_of(input), destination);
    for (std::size_t i = 0; i < input.size(); ++i) layer.write(i, input.feature(i));
    layer.finish();
  });
}

}  // namespace

void add_simplify(Program& program) {
  auto [command, options] = program.add(
      "simplify", "Drop vertices of lines or polygons, keeping the layer's topology", run_simplify);
  command.add_option("IN", options.input, layer_help)->required();
  command
      .add_option("--tolerance", options.tolerance,
                  "How far a dropped vertex may be from the result")
      ->transform(non_negative_number())
      ->required();
  command.add_flag("--plain", options.plain, "Take each ring or line alone; they may then cross");
}

}  // namespace transect::cli
