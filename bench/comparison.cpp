#include "comparison.hpp"

#include <unistd.h>

#include <algorithm>
#include <exception>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <optional>
#include <set>
#include <vector>

#include "charts.hpp"
#include "report.hpp"

namespace transect::bench {
namespace {

struct Planned {
  std::string work;
  std::size_t items;
  Contender contender;
  std::function<Prepared()> prepare;
};

std::vector<Planned> plan;
Results results;

/// Seven runs; more of a very short one, and down to two of a long one.
bool enough(int runs, double seconds) {
  return (runs >= 7 && seconds >= 0.02) || runs >= 2000 || (runs >= 2 && seconds >= 3);
}

void measure(benchmark::State& state, const Planned& planned, double patience) {
  static std::set<std::pair<std::string, std::string>> given_up;
  const Comparison fresh{planned.work, planned.items};
  const std::pair series{fresh.series(), planned.contender.name};
  if (given_up.contains(series)) return state.SkipWithError("left out: too slow");
  if (results.comparisons.empty() || results.comparisons.back().work != planned.work) {
    results.comparisons.push_back(fresh);
  }
  Row& row = results.comparisons.back().rows.emplace_back(Row{planned.contender});
  try {
    const Prepared prepared = planned.prepare();
    row.bytes = prepared.bytes;
    while (state.KeepRunning()) {
      double total = 0;
      for (int runs = 0; !enough(runs, total); ++runs) {
        const double seconds = prepared.run();
        total += seconds;
        row.seconds = std::min(row.seconds, seconds);
      }
      state.SetIterationTime(row.seconds);
    }
    if (!series.first.empty() && row.seconds > patience) given_up.insert(series);
  } catch (const std::exception& error) {
    row.failure = error.what();
    state.SkipWithError(error.what());
  }
}

/// Takes `prefix` and its value off the command line.
std::optional<std::string> take_option(int& argc, char** argv, std::string_view prefix) {
  char** found = std::find_if(argv, argv + argc,
                              [&](std::string_view word) { return word.starts_with(prefix); });
  if (found == argv + argc) return std::nullopt;
  std::string value = *found + prefix.size();
  std::rotate(found, found + 1, argv + argc--);
  return value;
}

void save(const std::filesystem::path& path, const std::string& text) {
  std::ofstream file(path);
  require(static_cast<bool>(file << text << std::flush), "cannot write " + path.string());
}

}  // namespace

void add_row(const std::string& work, std::size_t items, Contender contender,
             std::function<Prepared()> prepare) {
  const auto last = std::ranges::find(plan.rbegin(), plan.rend(), work, &Planned::work);
  plan.insert(last != plan.rend() ? last.base() : plan.end(),
              {work, items, std::move(contender), std::move(prepare)});
}

void note_skipped(const std::string& rows, const std::string& reason) {
  results.skipped.push_back(rows + ": " + reason);
}

void add_sizes(const std::string& series, double bytes_per_item,
               const std::function<void(const std::string&, std::size_t)>& add) {
  const double memory =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  for (std::size_t items = 1; items <= 100'000'000; items *= 10) {
    const std::string name = series + '@' + std::to_string(items);
    if (bytes_per_item * static_cast<double>(items) > memory / 2) {
      return note_skipped(name, "it would take over half of the memory");
    }
    add(name, items);
  }
}

const void* cached_input(const std::string& work,
                         const std::function<std::shared_ptr<void>()>& make) {
  static std::string latest_work;
  static std::shared_ptr<void> latest;
  if (latest_work != work) {
    latest.reset();
    latest_work.clear();
    latest = make();
    latest_work = work;
  }
  return latest.get();
}

int run_comparisons(int argc, char** argv) {
  const std::optional<std::filesystem::path> folder = take_option(argc, argv, "--report=");
  const double patience = std::stod(take_option(argc, argv, "--patience=").value_or("inf"));
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  for (const Planned& planned : plan) {
    benchmark::RegisterBenchmark((planned.work + '/' + planned.contender.name).c_str(),
                                 [&](auto& state) { measure(state, planned, patience); })
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
  }
  const std::size_t selected = benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();

  const std::string text = report(results);
  std::cout << '\n' << text;
  if (folder) {
    std::filesystem::create_directories(*folder);
    save(*folder / "report.md", text);
    save(*folder / "sizes.svg", sizes_chart(results));
    save(*folder / "peers.svg", peers_chart(results));
    std::cout << "\nThe report and its charts are in " << folder->string() << ".\n";
  }
  const bool failed = std::ranges::any_of(results.comparisons, [](const Comparison& comparison) {
    return std::ranges::any_of(comparison.rows,
                               [](const Row& row) { return !row.failure.empty(); });
  });
  return selected != 0 && !failed ? 0 : 1;
}

}  // namespace transect::bench
