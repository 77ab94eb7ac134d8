#include "comparison.hpp"

#include <algorithm>
#include <cstdio>
#include <exception>
#include <limits>
#include <vector>

namespace transect::bench {
namespace {

constexpr int runs_per_row = 7;
constexpr double not_run = std::numeric_limits<double>::infinity();

struct Row {
  Contender contender;
  std::function<Run()> prepare;
  double best = not_run;
  std::string failure{};
};

struct Comparison {
  std::string work;
  std::size_t items;
  std::vector<Row> rows{};
};

std::vector<Comparison> comparisons;
std::vector<std::string> skipped;

void measure(benchmark::State& state, Row& row) {
  try {
    const Run run = row.prepare();
    while (state.KeepRunning()) {
      const double seconds = run();
      state.SetIterationTime(seconds);
      row.best = std::min(row.best, seconds);
    }
    state.counters["best_ms"] = row.best * 1e3;
  } catch (const std::exception& error) {
    row.failure = error.what();
    state.SkipWithError(error.what());
  }
}

void print_ratio(const Row& row, double one_thread_best) {
  if (!row.contender.is_peer) {
    std::printf("  %7.2fx one thread's speed", one_thread_best / row.best);
    return;
  }
  const double ratio = row.best / one_thread_best;
  std::printf("  %7.2fx one thread's time", ratio);
  if (const double target = row.contender.target; target != 0) {
    std::printf(", target %gx%s", target, ratio < target ? " (short)" : "");
  }
}

/// Returns whether every row that ran gave the right answer.
bool print_table() {
  bool passed = true;
  std::printf("\n%-26s %-18s %11s %9s\n", "work", "contender", "best, ms", "ns/item");
  for (const auto& [work, items, rows] : comparisons) {
    const auto base = std::ranges::find(rows, std::string(one_thread),
                                        [](const Row& row) { return row.contender.name; });
    for (const Row& row : rows) {
      if (row.best == not_run && row.failure.empty()) continue;
      std::printf("%-26s %-18s ", work.c_str(), row.contender.name.c_str());
      if (row.failure.empty()) {
        std::printf("%11.3f %9.3f", row.best * 1e3, row.best * 1e9 / static_cast<double>(items));
        if (base != rows.end() && &*base != &row && base->best != not_run) {
          print_ratio(row, base->best);
        }
      } else {
        std::printf("FAILED: %s", row.failure.c_str());
        passed = false;
      }
      std::printf("\n");
    }
  }
  for (const std::string& note : skipped) std::printf("Skipped %s\n", note.c_str());
  return passed;
}

}  // namespace

void add_row(const std::string& work, std::size_t items, Contender contender,
             std::function<Run()> prepare) {
  auto place = std::ranges::find(comparisons, work, &Comparison::work);
  if (place == comparisons.end()) place = comparisons.insert(place, {work, items});
  place->rows.push_back({std::move(contender), std::move(prepare)});
}

void note_skipped(const std::string& rows, const std::string& reason) {
  skipped.push_back(rows + ": " + reason);
}

int run_comparisons(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  for (Comparison& comparison : comparisons) {
    for (Row& row : comparison.rows) {
      const std::string name = comparison.work + '/' + row.contender.name;
      benchmark::RegisterBenchmark(name.c_str(), [&row](auto& state) { measure(state, row); })
          ->Iterations(runs_per_row)
          ->UseManualTime()
          ->Unit(benchmark::kMillisecond);
    }
  }
  const std::size_t selected = benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return print_table() && selected != 0 ? 0 : 1;
}

}  // namespace transect::bench
