#include <CLI/CLI.hpp>
#include <exception>
#include <map>
#include <new>
#include <sstream>
#include <string>

#include "cli/commands/clip.hpp"
#include "cli/commands/contour.hpp"
#include "cli/commands/demo.hpp"
#include "cli/commands/info.hpp"
#include "cli/commands/intersect.hpp"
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
  app.add_option("--memory", job.memory, "Budget for a raster and for the card, such as 2G")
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
  CLI::App& command = add_command(app, arguments, name, help, [&output, &options, run](Job& job) {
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
  const auto store_listed = [&levels](const std::string& text) {
    levels.listed.push_back(number_argument(text));
  };
  CLI::Option* listed = add_text(command, "--levels", "Just these levels", store_listed)
                            ->type_name("A,B,C")
                            ->delimiter(',')
                            ->take_all()
                            ->excludes(interval);
  add_number(command, "--exp-base", levels.exp_base, "Levels 1, N, N^2 and so on")
      ->excludes(interval)
      ->excludes(listed);
}

void add_contour(CLI::App& app, Arguments& arguments) {
  ContourOptions& options = arguments.contour;
  CLI::App& command =
      add_command(app, arguments, "contour", "Contour lines of a raster", options, run_contour);
  command.add_option("RASTER", options.raster, "Any raster that GDAL reads")->required();
  add_level_options(command, options.levels);
  command.add_option("-b,--band", options.band, "The band, counted from 1")
      ->check(CLI::Range(1, 1 << 30).description(""));
  add_number(command, "--input-nodata", options.input_nodata, "The value of missing samples");
  command.add_flag("--3d", options.three_d, "Give each vertex its level as Z");
  command.add_option("--elevation-name", options.elevation_name, "The level's field")
      ->capture_default_str();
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
  CLI::App& demo = add_command(app, arguments, "demo", "Sample pictures and measured rates",
                               [&](Job& job) { run_demo(arguments.demo_folder, job); });
  demo.add_option("DIR", arguments.demo_folder, "Where the pictures go")->capture_default_str();
  // Accepted for the sake of scripts; the demo always replaces its own pictures.
  demo.add_flag("--overwrite")->group("");
  add_command(app, arguments, "info", "Back ends, devices and instruction set",
              [](Job& job) { run_info(job.context()); });

  try {
    app.parse(argc, argv);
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
