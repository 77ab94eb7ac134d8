#include "run_comparisons.hpp"

#include <filesystem>
#include <fstream>
#include <iostream>

#include "bench/charts.hpp"
#include "bench/comparison.hpp"
#include "report.hpp"

namespace transect::bench {
namespace {

void save(const std::filesystem::path& path, const std::string& text) {
  std::ofstream file(path);
  require(static_cast<bool>(file << text << std::flush), "cannot write " + path.string());
}

void show(const Comparison& comparison, double /*share*/) {
  for (const Row& row : comparison.rows) {
    std::cout << comparison.work << '/' << row.contender.name << ": "
              << (row.failure.empty() ? duration_text(row.seconds) : row.failure) << '\n';
  }
  std::cout << std::flush;
}

}  // namespace

int run_comparisons(int argc, char** argv) {
  try {
    require(argc >= 2 && argc <= 4, "the arguments are FOLDER [PATTERN [SECONDS]]");
    const std::filesystem::path folder = argv[1];
    std::filesystem::create_directories(folder);
    Schedule schedule{.only = argc > 2 ? argv[2] : "", .progress = show};
    if (argc > 3) schedule.seconds = std::stod(argv[3]);
    Processors processors;
    if (!cuda_support().devices.empty()) processors.gpu = Context::cuda();
    const Results results = run_rows(processors, schedule);

    const std::string text = report(results);
    std::cout << '\n' << text;
    save(folder / "report.md", text);
    save(folder / "sizes.svg", sizes_chart(results));
    save(folder / "peers.svg", peers_chart(results));
    std::cout << "\nThe report and its charts are in " << folder.string() << ".\n";
    return results.failures().empty() ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}

}  // namespace transect::bench
