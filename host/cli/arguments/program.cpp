#include "cli/arguments/program.hpp"

#include <algorithm>
#include <sstream>

#include "cli/arguments/gdal_contour.hpp"
#include "cli/output/text_stream.hpp"

namespace transect::cli {
namespace {

void add_job_options(CLI::App& app, JobOptions& job) {
  const std::string group = "Options of all commands";
  add_choice(app, "--backend", job.backend, "auto|cpu|cuda", "Where to compute")->group(group);
  app.add_option("--threads", job.threads, "At most this many; by default all cores")
      ->check(CLI::Range(0, 4096).description(""))
      ->group(group);
  app.add_option("--memory", job.memory, "Budget for streaming, and on the card, such as 2G")
      ->transform(CLI::AsSizeValue(false).description(""))
      ->type_name("SIZE")
      ->group(group);
  app.add_flag("-q,--quiet", job.quiet, "No progress and no notices")->group(group);
  app.add_flag("--timings", job.timings, "Print how long each stage took")->group(group);
  app.add_flag("--verify", job.verify, "Run both back ends and compare their bytes")->group(group);
}

/// CLI11 would read an expression such as `-x` or `-hypot(x, y)` as short options, so one that
/// follows `trace` goes to the end, behind a `--`.
void shield_expression(std::vector<std::string>& words) {
  const auto is_negated_term = [](std::string_view word) {
    if (!word.starts_with('-') || word.starts_with("--")) return false;
    return word.find_first_of("xyp. ") == 1 || word.find('(') != std::string_view::npos;
  };
  const auto command = std::ranges::adjacent_find(words, [&](const auto& word, const auto& next) {
    return word == "trace" && is_negated_term(next);
  });
  if (command == words.end()) return;
  std::rotate(command + 1, command + 2, words.end());
  words.insert(words.end() - 1, "--");
}

}  // namespace

Program::Program() : app_("Exact batch 2D geometry on the GPU or the CPU", "transect") {
  app_.set_version_flag("--version", "transect " + std::string(version()));
  app_.require_subcommand(0, 1);
  add_job_options(app_, job_options_);
}

CLI::App& Program::add(const std::string& name, const std::string& help,
                       const std::function<void(Job&)>& work) {
  CLI::App& command = *app_.add_subcommand(name, help);
  add_job_options(command, job_options_);
  command.callback([this, work] {
    Job job(job_options_);
    work(job);
    job.report();
  });
  return command;
}

CLI::App& Program::add_writer(const std::string& name, const std::string& help, Writes writes,
                              const std::function<void(Destination&, Job&)>& work) {
  OutputOptions& output = output_options_;
  CLI::App& command = add(name, help, [this, &output, writes, work](Job& job) {
    if (job_options_.memory != 0) output.index_memory = job.budget().output_index();
    output.writes = writes;
    Destination destination = job.write([&] { return Destination(output); });
    work(destination, job);
  });
  command.add_option("-o,--output", output.path, "Output file; by default CSV on standard output")
      ->type_name("FILE");
  const std::string own_formats = writes == Writes::bodies ? "CSV, SVG, JSON" : "CSV, SVG";
  command.add_option("-f,--format", output.format,
                     own_formats + " or a GDAL driver; by default by extension");
  const auto repeated = [&](const char* flag, std::vector<std::string>& target, const char* what) {
    command.add_option(flag, target, std::string(what) + "; may be repeated")
        ->type_name("NAME=VALUE")
        ->allow_extra_args(false);
  };
  repeated("--dsco", output.creation.dataset, "A GDAL dataset creation option");
  repeated("--lco", output.creation.layer, "A GDAL layer creation option");
  command.add_flag("--overwrite", output.overwrite, "Replace the output file if it exists");
  return command;
}

void Program::run(std::vector<std::string> arguments) {
  arguments = respell_gdal_contour(arguments);
  shield_expression(arguments);
  std::ranges::reverse(arguments);  // As CLI11 takes them.
  try {
    app_.parse(std::move(arguments));
    if (app_.get_subcommands().empty()) throw CLI::RequiredError("A command");
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app_.exit(request, text);
    print(text.str());
  }
}

}  // namespace transect::cli
