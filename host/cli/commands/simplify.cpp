#include "transect/simplify.hpp"

#include "cli/batch_geometry.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/derived_layer.hpp"

namespace transect::cli {
namespace {

struct SimplifyCommandOptions {
  std::string input{};
  double tolerance = 0;
  bool plain = false;
};

void run_simplify(const SimplifyCommandOptions& options, Destination& destination, Job& job) {
  const ShapeInput input = job.read([&] { return read_lines_or_polygons(options.input); });
  const auto simplify_and_write = [&](const auto& shapes) {
    const auto simpler = job.compute_on_cpu([&](const Context& context) {
      return simplify(context, shapes, options.tolerance, {.plain = options.plain});
    });
    job.write([&] {
      const std::size_t count = input.feature_of_part.size();
      DerivedLayer layer("simplified", input, {}, {}, count, destination);
      for (std::size_t i = 0; i < count; ++i)
        layer.write(input.feature_of_part[i], geometry_at(simpler, i));
      layer.finish();
    });
  };
  if (input.kind == GeometryKind::polygon) return simplify_and_write(input.parts());
  const std::vector<double> levels(input.feature_of_part.size());
  simplify_and_write(
      Lines{buffer_of(input.coords), buffer_of(input.ring_offsets), buffer_of(levels)});
}

}  // namespace

void add_simplify(Program& program) {
  auto [command, options] = program.add(
      "simplify", "Drop vertices of lines or polygons, keeping the layer's topology", run_simplify);
  command.input("IN", options.input, layer_help);
  command.size("--tolerance", options.tolerance, "How far a dropped vertex may be from the result")
      .required();
  command.flag("--plain", options.plain, "Take each ring or line alone; they may then cross");
}

}  // namespace transect::cli
