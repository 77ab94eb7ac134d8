#include "cli/commands/commands.hpp"
#include "cli/commands/piece_layers.hpp"
#include "cli/file_error.hpp"
#include "transect/booleans.hpp"
#include "transect/reshape.hpp"

namespace transect::cli {
namespace {

struct InflateCommandOptions {
  TableFile input{};
  double distance = 0;
  InflateOptions inflate{};
};

/// The lines or points of one feature merge, as its polygons would.
Pieces inflate_features(const Context& context, const ShapeInput& input,
                        const InflateCommandOptions& options) {
  if (input.kind == GeometryKind::polygon) {
    return inflate(context, input.features(), options.distance, options.inflate);
  }
  Pieces parts = inflate(context, input.lines(), options.distance, options.inflate);
  input.number_by_feature(parts.source);
  if (!has_repeats(parts.source)) return parts;
  Pieces merged = dissolve(context, parts, parts.source);
  for (std::int64_t& source : merged.source) source = parts.source[source];
  return merged;
}

void run_inflate(const InflateCommandOptions& options, Destination& destination, Job& job) {
  // An empty batch has the options checked before the file is read.
  std::ignore = inflate(job.context(), Polygons{}, options.distance, options.inflate);
  const ShapeInput input = job.read([&] { return read_any_shapes(options.input); });
  const Pieces pieces = job.compute_on_cpu([&](const Context& context) {
    try {
      return inflate_features(context, input, options);
    } catch (const InvalidInput& error) {
      throw FileError(options.input.path, error.what());
    }
  });
  note_vanished(input, pieces);
  job.write([&] { write_each_feature("inflated", input, pieces, destination); });
}

}  // namespace

void add_inflate(Program& program) {
  auto [command, options] =
      program.add("inflate", "Grow or shrink polygons, or buffer lines and points", run_inflate);
  command
      .add_option("IN", options.input.path,
                  "A layer that GDAL reads, or a table with WKT, x0,y0,x1,y1 or x,y")
      ->required();
  add_names(command, "--point-columns", "X,Y", options.input.columns,
            "The columns that hold a table's points")
      ->excludes(add_segment_columns(command, "segment", options.input));
  command.add_option("--by", options.distance, "The distance; negative to shrink")
      ->transform(exact_number())
      ->required();
  add_choice(command, "--join", options.inflate.join, "mitre|round|bevel",
             "The shape of corners; by default mitre for polygons, and round for lines");
  add_choice(command, "--cap", options.inflate.cap, "round|square|flat",
             "The shape of points and of lines' ends; round by default");
  command
      .add_option("--tolerance", options.inflate.tolerance,
                  "How far an arc may lie outside the true one; 1/200 of the distance by default")
      ->transform(exact_number());
  command
      .add_option("--mitre-limit", options.inflate.mitre_limit,
                  "The longest mitre, in distances; 5 by default")
      ->transform(exact_number());
  add_fill_option(command, options.inflate.fill);
}

}  // namespace transect::cli
