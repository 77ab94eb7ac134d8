#include "bench/results.hpp"

#include <cmath>
#include <fstream>
#include <iomanip>
#include <sstream>

namespace transect::bench {
namespace {

std::string processor_name() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "unnamed";
}

}  // namespace

std::vector<std::string> Hardware::lines() const {
  return {
      "CPU: " + cpu + ", " + std::to_string(threads) + " threads, " + std::string(instruction_set),
      gpu.empty() ? "No GPU, so these are the CPU's figures alone: " + reason_no_gpu
                  : "GPU: " + gpu};
}

Hardware hardware_of(const Context& cpu, bool uses_gpu) {
  Hardware hardware{processor_name(), cpu.threads(), name(cpu.instruction_set()), "", ""};
  const CudaSupport support = cuda_support();
  if (uses_gpu) {
    hardware.gpu = support.devices.empty() ? "unnamed" : support.devices[0].name;
  } else {
    hardware.reason_no_gpu = support.devices.empty() ? support.reason : "it was not asked for";
  }
  return hardware;
}

std::vector<Series> Results::series() const {
  std::vector<Series> all;
  for (const Comparison& one : comparisons) {
    if (one.series().empty()) continue;
    if (all.empty() || all.back()[0]->series() != one.series()) all.emplace_back();
    all.back().push_back(&one);
  }
  return all;
}

std::vector<std::string> Results::failures() const {
  std::vector<std::string> all;
  for (const Comparison& comparison : comparisons) {
    for (const Row& row : comparison.rows) {
      if (row.failure.empty()) continue;
      all.push_back(comparison.work + '/' + row.contender.name + ": " + row.failure);
    }
  }
  return all;
}

std::optional<double> Results::copy_rate(std::string_view contender) const {
  const auto copy = std::ranges::find(comparisons, copy_work, &Comparison::work);
  const Row* row = copy != comparisons.end() ? copy->find(contender) : nullptr;
  return row != nullptr ? std::optional(row->bytes / row->seconds) : std::nullopt;
}

std::optional<double> Results::share_of_copy(const Row& row) const {
  const std::optional<double> peak = copy_rate(row.contender.name);
  return peak && row.bytes != 0 ? std::optional(row.bytes / row.seconds / *peak) : std::nullopt;
}

std::optional<double> crossover(const Series& series, std::string_view contender) {
  std::optional<double> from;
  double last_items = 0;
  double last_lead = 0;
  for (const Comparison* size : series) {
    const Row* cpu = size->find(all_threads);
    const Row* own = size->find(contender);
    if (cpu == nullptr || own == nullptr) continue;
    const auto items = static_cast<double>(size->items);
    const double lead = std::log(cpu->seconds / own->seconds);
    if (lead <= 0) {
      from.reset();
    } else if (!from) {
      from =
          last_items == 0 ? items : items * std::pow(last_items / items, lead / (lead - last_lead));
    }
    last_items = items;
    last_lead = lead;
  }
  return from;
}

std::string figure_text(double value) {
  std::ostringstream text;
  const int decimals = 2 - static_cast<int>(std::floor(std::log10(std::max(value, 1e-9))));
  text << std::fixed << std::setprecision(std::max(decimals, 0)) << value;
  return text.str();
}

std::string duration_text(double seconds) {
  if (seconds < 1e-6) return figure_text(seconds * 1e9) + " ns";
  if (seconds < 1e-3) return figure_text(seconds * 1e6) + " µs";
  return seconds < 1 ? figure_text(seconds * 1e3) + " ms" : figure_text(seconds) + " s";
}

std::string percent_text(std::optional<double> share) {
  if (!share) return "";
  return *share < 0.001 ? "<0.1%" : figure_text(100 * *share) + '%';
}

}  // namespace transect::bench
