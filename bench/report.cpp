#include "report.hpp"

#include <cmath>
#include <fstream>
#include <iomanip>
#include <sstream>

#include "transect/context.hpp"

namespace transect::bench {
namespace {

/// To three figures, or to the unit.
std::string figure(double value) {
  std::ostringstream text;
  const int decimals = 2 - static_cast<int>(std::floor(std::log10(std::max(value, 1e-9))));
  text << std::fixed << std::setprecision(std::max(decimals, 0)) << value;
  return text.str();
}

std::string duration(double seconds) {
  if (seconds < 1e-6) return figure(seconds * 1e9) + " ns";
  if (seconds < 1e-3) return figure(seconds * 1e6) + " µs";
  return seconds < 1 ? figure(seconds * 1e3) + " ms" : figure(seconds) + " s";
}

std::string processor_name() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "unnamed";
}

void write_hardware(std::ostream& out) {
  const Context context = Context::cpu();
  out << "# Transect " << version() << " benchmarks\n\n- CPU: " << processor_name() << ", "
      << context.threads() << " threads, " << name(context.instruction_set())
      << "\n- Compiler: " << __VERSION__ << '\n';
  const CudaSupport support = cuda_support();
  if (support.devices.empty()) {
    out << "- No GPU, so these are the CPU's figures alone: " << support.reason << '\n';
  } else {
    out << "- GPU: " << support.devices[0].name << ", " << (support.devices[0].memory >> 20)
        << " MiB\n";
  }
}

/// A row's bytes a second as a share of what its back end copies; empty if either is unknown.
std::string share_of_copy(const Results& results, const Row& row) {
  const auto copy = std::ranges::find(results.comparisons, copy_work, &Comparison::work);
  const Row* peak = copy != results.comparisons.end() ? copy->find(row.contender.name) : nullptr;
  if (peak == nullptr || row.bytes == 0) return "";
  if (peak == &row) return figure(row.bytes / row.seconds / 1e9) + " GB/s";
  const double percent = 100 * (row.bytes / row.seconds) / (peak->bytes / peak->seconds);
  return percent < 0.1 ? "under 0.1%" : figure(percent) + '%';
}

std::string ratio(const Row& row, const Row* base) {
  if (base == nullptr || base == &row) return "";
  if (!row.contender.is_peer) return figure(base->seconds / row.seconds) + "× its speed";
  const double times = row.seconds / base->seconds;
  const double target = row.contender.target;
  return figure(times) + "× its time" + (target != 0 ? ", target " + figure(target) : "") +
         (times < target ? " **(short)**" : "");
}

void write_works(std::ostream& out, const Results& results) {
  out << "\n## Works\n\n| Work | Contender | Best | ns an item | Of copy bandwidth |"
         " Against one thread |\n|---|---|--:|--:|--:|---|\n";
  for (const Comparison& comparison : results.comparisons) {
    for (const Row& row : comparison.rows) {
      if (!comparison.series().empty() && row.failure.empty()) continue;
      out << "| " << comparison.work << " | " << row.contender.name << " | ";
      if (!row.failure.empty()) {
        out << "| | | **FAILED:** " << row.failure << " |\n";
        continue;
      }
      out << duration(row.seconds) << " | "
          << figure(row.seconds * 1e9 / static_cast<double>(comparison.items)) << " | "
          << share_of_copy(results, row) << " | " << ratio(row, comparison.find(one_thread))
          << " |\n";
    }
  }
}

/// The least size from which a contender beats all the CPU's threads at every size that both ran.
void write_crossover(std::ostream& out, const std::vector<const Comparison*>& series,
                     const char* contender) {
  bool compared = false;
  std::size_t from = 0;
  for (const Comparison* size : series) {
    const Row* cpu = size->find(all_threads);
    const Row* gpu = size->find(contender);
    if (cpu == nullptr || gpu == nullptr) continue;
    compared = true;
    if (gpu->seconds >= cpu->seconds) {
      from = 0;
    } else if (from == 0) {
      from = size->items;
    }
  }
  if (!compared) return;
  out << '\n' << contender;
  out << (from != 0 ? " wins from " + std::to_string(from) + " items.\n" : " does not win.\n");
}

void write_series(std::ostream& out, const Results& results,
                  const std::vector<const Comparison*>& series) {
  std::vector<const char*> columns;
  std::ranges::copy_if(back_ends, std::back_inserter(columns), [&](const char* contender) {
    return std::ranges::any_of(series, [&](const auto* size) { return size->find(contender); });
  });
  out << "\n## " << series[0]->series() << " by size\n\n| Items |";
  for (const char* column : columns) out << ' ' << column << " | Of copy bandwidth |";
  out << "\n|--:|";
  for (std::size_t i = 0; i < columns.size(); ++i) out << "--:|--:|";
  for (const Comparison* size : series) {
    out << "\n| " << size->items << " |";
    for (const char* column : columns) {
      const Row* row = size->find(column);
      out << (row != nullptr
                  ? ' ' + duration(row->seconds) + " | " + share_of_copy(results, *row) + " |"
                  : " | |");
    }
  }
  out << '\n';
  write_crossover(out, series, gpu_on_device);
  write_crossover(out, series, gpu_with_transfers);
}

}  // namespace

std::string report(const Results& results) {
  std::ostringstream out;
  write_hardware(out);
  for (const std::string& note : results.skipped) out << "- Skipped " << note << '\n';
  write_works(out, results);
  for (const auto& series : results.series()) write_series(out, results, series);
  return out.str();
}

}  // namespace transect::bench
