// Implements `Command` and `Program`. This is the only file that sees CLI11.

#include <CLI/CLI.hpp>
#include <algorithm>
#include <limits>
#include <sstream>

#include "cli/arguments/gdal_contour.hpp"
#include "cli/arguments/program.hpp"
#include "cli/number_text.hpp"
#include "cli/output/text_stream.hpp"

namespace transect::cli {
namespace {

/// CLI11 rounds twice, through long double, and reads an empty argument as 0.
double number_in(const std::string& text) {
  if (const std::optional<double> number = parse_number(text)) return *number;
  throw CLI::ValidationError('"' + text + "\" is not a number");
}

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream list(text);
  for (std::string part; std::getline(list, part, separator);) parts.push_back(part);
  return parts;
}

std::size_t place_among(const std::string& words, const std::string& word) {
  const std::vector<std::string> all = split(words, '|');
  const auto found = std::ranges::find(all, word);
  if (found == all.end()) throw CLI::ValidationError("must be one of " + words);
  return static_cast<std::size_t>(found - all.begin());
}

void add_job_options(CLI::App& app, JobOptions& job) {
  const std::string group = "Options of all commands";
  Command(app).choice("--backend", job.backend, "auto|cpu|cuda", "Where to compute");
  app.get_option("--backend")->group(group);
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

Option& Option::required() {
  option_->required();
  return *this;
}

Option& Option::needs(Option other) {
  option_->needs(other.option_);
  return *this;
}

Option& Option::excludes(Option other) {
  option_->excludes(other.option_);
  return *this;
}

Option& Option::value_name(const std::string& name) {
  option_->type_name(name);
  return *this;
}

Option Command::input(const std::string& name, std::string& target, const std::string& help) {
  return text(name, target, help).required();
}

Option Command::inputs(const std::string& name, std::vector<std::string>& target,
                       const std::string& help) {
  return Option(command_->add_option(name, target, help)->required());
}

Option Command::text(const std::string& names, std::string& target, const std::string& help) {
  return Option(command_->add_option(names, target, help)->capture_default_str());
}

Option Command::flag(const std::string& names, bool& target, const std::string& help) {
  return Option(command_->add_flag(names, target, help));
}

Option Command::integer(const std::string& names, int& target, const std::string& help, int least) {
  CLI::Option* added = command_->add_option(names, target, help)->type_name("N");
  if (target != 0) added->capture_default_str();
  return Option(added->check(CLI::Range(least, std::numeric_limits<int>::max()).description("")));
}

Option Command::numbers(const std::string& names, std::vector<double>& target,
                        const std::string& help) {
  const auto store = [&target](const std::string& word) { target.push_back(number_in(word)); };
  return Option(each_text(names, help, store)->delimiter(',')->take_all());
}

Option Command::numbers(const std::string& names, const std::string& form,
                        const std::vector<double*>& targets, const std::string& help) {
  const auto store = [form, targets](const std::string& list) {
    const std::vector<std::string> words = split(list, ',');
    if (words.size() != targets.size()) {
      throw CLI::ValidationError("takes " + std::to_string(targets.size()) + " numbers: " + form);
    }
    for (std::size_t i = 0; i < words.size(); ++i) *targets[i] = number_in(words[i]);
  };
  return Option(each_text(names, help, store)->type_name(form));
}

Option Command::name_list(const std::string& names, const std::string& form,
                          std::vector<std::string>& target, const std::string& help) {
  const auto store = [form, &target](const std::string& list) {
    target = split(list, ',');
    if (target.size() != split(form, ',').size())
      throw CLI::ValidationError("takes the names " + form);
  };
  return Option(each_text(names, help, store)->type_name(form));
}

Option Command::choices(const std::string& names, const std::string& words, const std::string& help,
                        const std::function<void(std::size_t)>& store) {
  const auto store_word = [=](const std::string& word) { store(place_among(words, word)); };
  return Option(each_text(names, help + ": " + words, store_word)
                    ->type_name("A,B")
                    ->delimiter(',')
                    ->take_all());
}

Option Command::option(const std::string& name) const { return Option(command_->get_option(name)); }

CLI::Option* Command::each_text(const std::string& names, const std::string& help,
                                const StoreText& store) {
  return command_->add_option(names)->description(help)->each(store);
}

Option Command::each_number(const std::string& names, const std::string& help,
                            const std::function<void(double)>& store) {
  const auto store_word = [store](const std::string& word) { store(number_in(word)); };
  return Option(each_text(names, help, store_word)->type_name("N"));
}

Option Command::each_size(const std::string& names, const std::string& help,
                          const std::function<void(double)>& store) {
  return each_number(names, help, [store](double value) {
    if (!(value >= 0)) throw CLI::ValidationError("must be 0 or more");
    store(value);
  });
}

Option Command::each_word(const std::string& names, const std::string& words,
                          const std::string& help, const std::function<void(std::size_t)>& store) {
  const auto store_word = [=](const std::string& word) { store(place_among(words, word)); };
  return Option(each_text(names, help, store_word)->type_name(words));
}

Program::Program()
    : app_(
          std::make_unique<CLI::App>("Exact batch 2D geometry on the GPU or the CPU", "transect")) {
  app_->set_version_flag("--version", "transect " + std::string(version()));
  app_->require_subcommand(0, 1);
  add_job_options(*app_, job_options_);
}

Program::~Program() = default;

Command Program::add(const std::string& name, const std::string& help,
                     const std::function<void(Job&)>& work) {
  CLI::App& command = *app_->add_subcommand(name, help);
  add_job_options(command, job_options_);
  command.callback([this, work] {
    Job job(job_options_);
    work(job);
    job.report();
  });
  return Command(command);
}

Command Program::add_writer(const std::string& name, const std::string& help, JsonMeans json,
                            const std::function<void(Destination&, Job&)>& work) {
  OutputOptions& output = output_options_;
  Command command = add(name, help, [this, &output, json, work](Job& job) {
    if (job_options_.memory != 0) output.index_memory = job.budget().output_index();
    output.json = json;
    Destination destination = job.write([&] { return Destination(output); });
    work(destination, job);
  });
  command.text("-o,--output", output.path, "Output file; by default CSV on standard output")
      .value_name("FILE");
  const std::string own_formats = json == JsonMeans::bodies ? "CSV, SVG, JSON" : "CSV, SVG";
  command.text("-f,--format", output.format,
               own_formats + " or a GDAL driver; by default by extension");
  const auto repeated = [&](const char* flag, std::vector<std::string>& target, const char* what) {
    app_->get_subcommand(name)
        ->add_option(flag, target, std::string(what) + "; may be repeated")
        ->type_name("NAME=VALUE")
        ->allow_extra_args(false);
  };
  repeated("--dsco", output.creation.dataset, "A GDAL dataset creation option");
  repeated("--lco", output.creation.layer, "A GDAL layer creation option");
  command.flag("--overwrite", output.overwrite, "Replace the output file if it exists");
  return command;
}

void Program::run(std::vector<std::string> arguments) {
  arguments = respell_gdal_contour(arguments);
  shield_expression(arguments);
  std::ranges::reverse(arguments);  // As CLI11 takes them.
  try {
    app_->parse(std::move(arguments));
    if (app_->get_subcommands().empty()) throw CLI::RequiredError("A command");
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app_->exit(request, text);
    print(text.str());
  } catch (const CLI::ParseError& error) {
    throw Misuse(std::string(error.what()) + "; see --help");
  }
}

}  // namespace transect::cli
