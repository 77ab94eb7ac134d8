#include <cpl_json.h>

#include <filesystem>

#include "bench/charts.hpp"
#include "bench/comparison.hpp"
#include "bench/survey.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/text_stream.hpp"
#include "cli/run/messages.hpp"

namespace transect::cli {
namespace {

enum class BenchFormat : std::uint8_t { text, json, svg, by_extension };

struct BenchOptions {
  bench::Schedule schedule{.seconds = 60};
  std::string path;
  BenchFormat format = BenchFormat::by_extension;
  bool overwrite = false;
};

void add_or_null(CPLJSONObject& object, const std::string& name, std::optional<double> number) {
  if (number) return object.Add(name, *number);
  object.AddNull(name);
}

CPLJSONObject json_of(const bench::Results& results, const bench::Comparison& comparison,
                      const bench::Row& row) {
  CPLJSONObject object;
  object.Add("operation", comparison.series().empty() ? comparison.work : comparison.series());
  object.Add("items", static_cast<GInt64>(comparison.items));
  object.Add("backend", row.contender.name);
  if (!row.failure.empty()) {
    object.Add("failure", row.failure);
    return object;
  }
  object.Add("seconds", row.seconds);
  object.Add("bytes", static_cast<GInt64>(row.bytes));
  add_or_null(object, "share_of_copy", results.share_of_copy(row));
  return object;
}

std::string json_of(const bench::Results& results) {
  CPLJSONObject all;
  all.Add("transect", std::string(version()));
  all.Add("cpu", results.hardware.cpu);
  all.Add("threads", results.hardware.threads);
  all.Add("instruction_set", std::string(results.hardware.instruction_set));
  results.hardware.gpu.empty() ? all.AddNull("gpu") : all.Add("gpu", results.hardware.gpu);
  all.Add("passed", results.failures().empty());
  CPLJSONArray rows;
  for (const bench::Comparison& comparison : results.comparisons) {
    for (const bench::Row& row : comparison.rows) rows.Add(json_of(results, comparison, row));
  }
  all.Add("rows", rows);
  CPLJSONObject crossovers;
  for (const bench::Series& series : results.series()) {
    CPLJSONObject sizes;
    for (const char* contender : {bench::gpu_on_device, bench::gpu_with_transfers}) {
      add_or_null(sizes, contender, crossover(series, contender));
    }
    crossovers.Add(series[0]->series(), sizes);
  }
  all.Add("crossovers", crossovers);
  return all.Format(CPLJSONObject::PrettyFormat::Pretty) + '\n';
}

std::string text_of(const bench::Results& results, const BenchOptions& options) {
  const std::filesystem::path extension = std::filesystem::path(options.path).extension();
  const auto is = [&](BenchFormat format, const char* usual) {
    return options.format == format ||
           (options.format == BenchFormat::by_extension && EQUAL(extension.c_str(), usual));
  };
  if (is(BenchFormat::json, ".json")) return json_of(results);
  return is(BenchFormat::svg, ".svg") ? sizes_chart(results) : summary(results);
}

bench::Results measured(bench::Schedule schedule, const Job& job) {
  const JobOptions& options = job.options();
  bench::Processors processors{Context::cpu(options.threads)};
  if (options.backend != Backend::cpu && !cuda_support().devices.empty()) {
    processors.gpu = Context(
        {.backend = Backend::cuda, .threads = options.threads, .device_memory = options.memory});
  }
  constexpr std::size_t steps = 1000;
  Progress progress("measuring", steps);
  schedule.progress = [&](const bench::Comparison&, double share) {
    progress.advance_to(static_cast<std::size_t>(share * steps));
  };
  bench::add_survey_rows();
  return run_rows(processors, schedule);
}

void run_bench(const BenchOptions& options, Job& job) {
  std::optional<StagedOutput> file;
  if (!options.path.empty()) file.emplace(options.path, options.overwrite);
  const bench::Results results =
      job.compute_on_cpu([&](const Context&) { return measured(options.schedule, job); });
  TextStream output(file ? &*file : nullptr);
  output.buffer() += text_of(results, options);
  output.finish();
  if (file) print(summary(results));
  if (!results.failures().empty()) throw Error("a check failed: " + results.failures().front());
}

}  // namespace

void add_bench(Program& program) {
  const auto options = std::make_shared<BenchOptions>();
  CLI::App& command = program.add("bench", "Compare the CPU with the GPU: bytes, times, crossovers",
                                  [options](Job& job) { run_bench(*options, job); });
  command
      .add_option("--seconds", options->schedule.seconds, "About how long to take; by default 60")
      ->transform(non_negative_number());
  command
      .add_option("--only", options->schedule.only, "Rows such as join@1000/gpu-on-device to match")
      ->type_name("REGEX");
  command.add_option("-o,--output", options->path, "Output file; by default standard output")
      ->type_name("FILE");
  add_choice(command, "-f,--format", options->format, "text|json|svg", "By default by extension");
  command.add_flag("--overwrite", options->overwrite, "Replace the output file if it exists");
}

}  // namespace transect::cli
