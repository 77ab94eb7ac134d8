#include <CLI/CLI.hpp>
#include <algorithm>
#include <exception>
#include <map>
#include <new>
#include <sstream>
#include <string>
#include <vector>

#include "cli/commands/clip.hpp"
#include "cli/commands/contour.hpp"
#include "cli/commands/demo.hpp"
#include "cli/commands/info.hpp"
#include "cli/commands/inspect.hpp"
#include "cli/commands/intersect.hpp"
#include "cli/commands/pieces.hpp"
#include "cli/commands/simplify.hpp"
#include "cli/commands/trace.hpp"
#include "cli/gdal/errors.hpp"
#include "cli/number_text.hpp"
#include "cli/output/text_stream.hpp"
#include "cli/run/messages.hpp"

// Turns the arguments into a call of one command. This is the only file that sees CLI11.
namespace transect::cli {
namespace {

constexpr int failed = 1;
constexpr int misused = 2;

struct Arguments {
  JobOptions job;
  OutputOptions output;
  IntersectOptions intersect;
  ClipOptions clip;
  ContourOptions contour;
  TraceCommandOptions trace;
  InspectOptions inspect;
  DecomposeOptions decompose;
  SimplifyCommandOptions simplify;
  InflateCommandOptions inflate;
  CutCommandOptions cut;
  std::string demo_folder = "demo";
};

/// CLI11 rounds twice, through long double, and reads an empty argument as 0.
double number_argument(const std::string& text) {
  if (const std::optional<double> number = parse_number(text)) return *number;
  throw CLI::ValidationError('"' + text + "\" is not a number");
}

/// Adds an option that hands the text of each of its values to `store`.
CLI::Option* add_text(CLI::App& command, const std::string& names, const std::string& help,
                      const std::function<void(const std::string&)>& store) {
  return command.add_option(names)->description(help)->each(store);
}

template <class Target>
CLI::Option* add_number(CLI::App& command, const std::string& names, Target& target,
                        const std::string& help) {
  const auto store = [&target](const std::string& text) { target = number_argument(text); };
  return add_text(command, names, help, store)->type_name("N");
}

CLI::Option* add_numbers(CLI::App& command, const std::string& names, std::vector<double>& target,
                         const std::string& help) {
  const auto store = [&target](const std::string& text) {
    target.push_back(number_argument(text));
  };
  return add_text(command, names, help, store)->delimiter(',')->take_all();
}

template <class Target>
CLI::Option* add_tolerance(CLI::App& command, const std::string& name, Target& target,
                           const std::string& help) {
  const auto store = [&target](const std::string& text) {
    const double tolerance = number_argument(text);
    if (!(tolerance >= 0)) throw CLI::ValidationError("a tolerance must be 0 or more");
    target = tolerance;
  };
  return add_text(command, name, help, store)->type_name("T");
}

/// Adds an option whose words, such as "a|b", name the target's enumerators in order.
template <class Enum>
CLI::Option* add_choice(CLI::App& command, const std::string& name, Enum& target,
                        const std::string& words, const std::string& help) {
  const auto store = [&target, words](const std::string& text) {
    std::istringstream list(words);
    int number = 0;
    for (std::string word; std::getline(list, word, '|'); ++number) {
      if (word != text) continue;
      target = static_cast<Enum>(number);
      return;
    }
    throw CLI::ValidationError("must be one of " + words);
  };
  return add_text(command, name, help, store)->type_name(words);
}

void add_job_options(CLI::App& app, JobOptions& job) {
  static const std::map<std::string, Backend> backends{
      {"auto", Backend::automatic}, {"cpu", Backend::cpu}, {"cuda", Backend::cuda}};
  const std::string group = "Options of all commands";
  const auto store_backend = [&job](const std::string& text) {
    if (!backends.contains(text)) throw CLI::ValidationError("must be auto, cpu or cuda");
    job.backend = backends.at(text);
  };
  add_text(app, "--backend", "Where to compute", store_backend)
      ->type_name("auto|cpu|cuda")
      ->group(group);
  app.add_option("--threads", job.threads, "At most this many; by default all cores")
      ->check(CLI::Range(0, 4096).description(""))
      ->group(group);
  app.add_option("--memory", job.memory, "Budget for contouring, and on the card, such as 2G")
      ->transform(CLI::AsSizeValue(false).description(""))
      ->type_name("SIZE")
      ->group(group);
  app.add_flag("-q,--quiet", job.quiet, "No progress and no notices")->group(group);
  app.add_flag("--timings", job.timings, "Print how long each stage took")->group(group);
  app.add_flag("--verify", job.verify, "Run both back ends and compare their bytes")->group(group);
}

/// Adds a command whose work is `run(job)`.
CLI::App& add_command(CLI::App& app, Arguments& arguments, const std::string& name,
                      const std::string& help, const std::function<void(Job&)>& run) {
  CLI::App& command = *app.add_subcommand(name, help);
  add_job_options(command, arguments.job);
  command.callback([&arguments, run] {
    Job job(arguments.job);
    run(job);
    job.report();
  });
  return command;
}

/// Adds a command that writes features.
template <class Options>
CLI::App& add_command(CLI::App& app, Arguments& arguments, const std::string& name,
                      const std::string& help, const Options& options,
                      void (*run)(const Options&, Destination&, Job&)) {
  OutputOptions& output = arguments.output;
  CLI::App& command =
      add_command(app, arguments, name, help, [&arguments, &output, &options, run](Job& job) {
        if (arguments.job.memory != 0) output.index_memory = job.budget().output_index();
        Destination destination = job.write([&] { return Destination(output); });
        run(options, destination, job);
      });
  command.add_option("-o,--output", output.path, "Output file; by default CSV on standard output")
      ->type_name("FILE");
  command.add_option("-f,--format", output.format,
                     "CSV, SVG or a GDAL driver; by default by extension");
  command
      .add_option("--lco", output.layer_options, "A GDAL layer creation option; may be repeated")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
  command.add_flag("--overwrite", output.overwrite, "Replace the output file if it exists");
  return command;
}

constexpr const char* segments_help = "A table with x0,y0,x1,y1, or a line or polygon layer";
constexpr const char* simplify_help = "Drop vertices within this distance, keeping the topology";

void add_intersect(CLI::App& app, Arguments& arguments) {
  IntersectOptions& options = arguments.intersect;
  CLI::App& command =
      add_command(app, arguments, "intersect", "How segment i of A meets segment i of B", options,
                  run_intersect);
  command.add_option("A", options.a, segments_help)->required();
  command.add_option("B", options.b, "As many segments again")->required();
}

void add_clip(CLI::App& app, Arguments& arguments) {
  ClipOptions& options = arguments.clip;
  CLI::App& command =
      add_command(app, arguments, "clip", "Clip segments to convex polygons", options, run_clip);
  command.add_option("SEGMENTS", options.segments, segments_help)->required();
  command
      .add_option("POLYGONS", options.polygons,
                  "A layer of one polygon, or of one for each segment")
      ->required();
}

void add_level_options(CLI::App& command, LevelOptions& levels) {
  CLI::Option* interval =
      add_number(command, "--interval", levels.interval, "Levels this far apart");
  add_number(command, "--offset", levels.offset, "The level that the intervals start from")
      ->needs(interval);
  CLI::Option* listed = add_numbers(command, "--levels", levels.listed, "Just these levels")
                            ->type_name("A,B,C")
                            ->excludes(interval);
  add_number(command, "--exp-base", levels.exp_base, "Levels 1, N, N^2 and so on")
      ->excludes(interval)
      ->excludes(listed);
}

void add_layout_options(CLI::App& command, ContourLayout& layout) {
  CLI::Option* polygonize = command.add_flag("-p,--polygonize", layout.polygonize,
                                             "Polygons of the bands between the levels");
  command.add_flag("--3d", layout.three_d, "Give each vertex its level as Z")->excludes(polygonize);
  const auto add_name = [&](const char* option, std::string& name, const char* help) {
    return command.add_option(option, name, help)->capture_default_str();
  };
  add_name("--elevation-name", layout.elevation_name, "The level's field")->excludes(polygonize);
  add_name("--min-name", layout.min_name, "The field of a band's low end")->needs(polygonize);
  add_name("--max-name", layout.max_name, "The field of a band's high end")->needs(polygonize);
}

void add_contour(CLI::App& app, Arguments& arguments) {
  ContourOptions& options = arguments.contour;
  CLI::App& command = add_command(
      app, arguments, "contour", "Contour lines or filled bands of a raster", options, run_contour);
  command.add_option("RASTER", options.raster, "Any raster that GDAL reads")->required();
  add_level_options(command, options.levels);
  command.add_option("-b,--band", options.band, "The band, counted from 1")
      ->check(CLI::Range(1, 1 << 30).description(""));
  add_number(command, "--input-nodata", options.input_nodata, "The value of missing samples");
  add_layout_options(command, options.layout);
  add_tolerance(command, "--simplify", options.simplify, simplify_help);
}

void add_trace(CLI::App& app, Arguments& arguments) {
  TraceCommandOptions& options = arguments.trace;
  CLI::App& command =
      add_command(app, arguments, "trace", "Polygons of the region where an expression is below 0",
                  options, run_trace);
  command
      .add_option("EXPR", options.expression, "A function of x and y, such as 'hypot(x, y) - 5'")
      ->required();
  add_numbers(command, "--bounds", options.bounds, "The box to trace")
      ->type_name("X0,Y0,X1,Y1")
      ->required();
  add_numbers(command, "--cell", options.cell, "A cell's side, or its width and height")
      ->type_name("N[,M]")
      ->required();
  command.add_option("--refine", options.grid.refine, "False-position steps on each crossed edge")
      ->capture_default_str();
  command.add_option("--subdivide", options.grid.subdivide,
                     "Halve the cells on the boundary this many times");
  command.add_option("--tile", options.grid.tile, "Cut the output every so many cells");
  add_tolerance(command, "--simplify", options.simplify, simplify_help);
}

/// Adds a command that reads one layer.
template <class Options>
CLI::App& add_layer_command(CLI::App& app, Arguments& arguments, const std::string& name,
                            const std::string& help, Options& options,
                            void (*run)(const Options&, Destination&, Job&)) {
  CLI::App& command = add_command(app, arguments, name, help, options, run);
  command.add_option("IN", options.input, "A layer that GDAL reads, or CSV with a WKT column")
      ->required();
  return command;
}

void add_fill(CLI::App& command, Fill& fill) {
  add_choice(command, "--fill", fill, "even-odd|non-zero", "Which points the rings enclose");
}

void add_decompose(CLI::App& app, Arguments& arguments) {
  DecomposeOptions& options = arguments.decompose;
  CLI::App& command =
      add_layer_command(app, arguments, "decompose",
                        "Divide any polygons into simple, monotone, triangular or convex pieces",
                        options, run_decompose);
  add_choice(command, "--into", options.into, "simple|monotone|triangles|convex",
             "The kind of piece")
      ->required();
  command.add_flag("--one-ring", options.one_ring, "Join a simple piece's holes to its shell");
  command.add_flag("--delaunay", options.delaunay, "Constrained Delaunay triangles");
  command.add_option("--max-vertices", options.max_vertices, "In each convex piece");
  add_fill(command, options.fill);
}

void add_simplify(CLI::App& app, Arguments& arguments) {
  SimplifyCommandOptions& options = arguments.simplify;
  CLI::App& command = add_layer_command(
      app, arguments, "simplify",
      "Drop vertices of lines or polygons, keeping the layer's topology", options, run_simplify);
  add_tolerance(command, "--tolerance", options.tolerance,
                "How far a dropped vertex may be from the result")
      ->required();
  command.add_flag("--plain", options.plain, "Take each ring or line alone; they may then cross");
}

void add_inflate(CLI::App& app, Arguments& arguments) {
  InflateCommandOptions& options = arguments.inflate;
  CLI::App& command = add_layer_command(
      app, arguments, "inflate", "Grow or shrink polygons, with mitre joins", options, run_inflate);
  add_number(command, "--by", options.distance, "The distance; negative to shrink")->required();
  add_number(command, "--mitre-limit", options.inflate.mitre_limit,
             "The longest mitre, in distances; 5 by default");
  add_fill(command, options.inflate.fill);
}

void add_cut(CLI::App& app, Arguments& arguments) {
  CutCommandOptions& options = arguments.cut;
  CLI::App& command = add_layer_command(
      app, arguments, "cut", "Cut polygons along a line, ray or segment", options, run_cut);
  add_numbers(command, "--line", options.line, "Two points of the line")
      ->type_name("X0,Y0,X1,Y1")
      ->required();
  add_choice(command, "--reach", options.cut.reach, "line|ray|segment",
             "How much of the line cuts");
  add_fill(command, options.cut.fill);
}

/// The arguments as CLI11 takes them, the last first. It would read an expression such as `-x` or
/// `-hypot(x, y)` as short options, so one that follows `trace` goes to the end, behind a `--`.
std::vector<std::string> arranged(int argc, char** argv) {
  std::vector<std::string> words(argv + 1, argv + argc);
  const auto is_negated_term = [](std::string_view word) {
    if (!word.starts_with('-') || word.starts_with("--")) return false;
    return word.find_first_of("xyp. ") == 1 || word.find('(') != std::string_view::npos;
  };
  const auto command = std::ranges::adjacent_find(words, [&](const auto& word, const auto& next) {
    return word == "trace" && is_negated_term(next);
  });
  if (command != words.end()) {
    std::rotate(command + 1, command + 2, words.end());
    words.insert(words.end() - 1, "--");
  }
  std::ranges::reverse(words);
  return words;
}

int run(int argc, char** argv) {
  CLI::App app("Exact batch 2D geometry on the GPU or the CPU", "transect");
  app.set_version_flag("--version", "transect " + std::string(version()));
  app.require_subcommand(0, 1);

  Arguments arguments;
  add_job_options(app, arguments.job);
  add_intersect(app, arguments);
  add_clip(app, arguments);
  add_contour(app, arguments);
  add_trace(app, arguments);
  add_layer_command(app, arguments, "inspect", "The area, winding and classes of polygons",
                    arguments.inspect, run_inspect);
  add_decompose(app, arguments);
  add_simplify(app, arguments);
  add_inflate(app, arguments);
  add_cut(app, arguments);
  CLI::App& demo = add_command(app, arguments, "demo", "Sample pictures and measured rates",
                               [&](Job& job) { run_demo(arguments.demo_folder, job); });
  demo.add_option("DIR", arguments.demo_folder, "Where the pictures go")->capture_default_str();
  // Accepted for the sake of scripts; the demo always replaces its own pictures.
  demo.add_flag("--overwrite")->group("");
  add_command(app, arguments, "info", "Back ends, devices and instruction set",
              [](Job& job) { run_info(job.context()); });

  try {
    app.parse(arranged(argc, argv));
    if (app.get_subcommands().empty()) throw CLI::RequiredError("A command");
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    print(text.str());
  } catch (const CLI::ParseError& error) {
    print_message(std::string(error.what()) + "; see --help");
    return misused;
  }
  return 0;
}

}  // namespace
}  // namespace transect::cli

int main(int argc, char** argv) {
  using namespace transect::cli;
  try {
    discard_output_on_signals();
    capture_gdal_errors();
    return run(argc, argv);
  } catch (const std::bad_alloc&) {
    print_message("out of memory");
  } catch (const std::exception& error) {
    print_message(error.what());
  }
  return failed;
}
