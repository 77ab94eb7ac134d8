#include "report.hpp"

#include <cmath>
#include <sstream>

namespace transect::bench {
namespace {

std::string share_of_copy(const Results& results, const Comparison& comparison, const Row& row) {
  return comparison.work == copy_work ? figure_text(row.bytes / row.seconds / 1e9) + " GB/s"
                                      : percent_text(results.share_of_copy(row));
}

std::string ratio(const Row& row, const Row* base) {
  if (base == nullptr || base == &row) return "";
  if (!row.contender.is_peer) return figure_text(base->seconds / row.seconds) + "× its speed";
  const double times = row.seconds / base->seconds;
  const double target = row.contender.target;
  return figure_text(times) + "× its time" +
         (target != 0 ? ", target " + figure_text(target) : "") +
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
      out << duration_text(row.seconds) << " | "
          << figure_text(row.seconds * 1e9 / static_cast<double>(comparison.items)) << " | "
          << share_of_copy(results, comparison, row) << " | "
          << ratio(row, comparison.find(one_thread)) << " |\n";
    }
  }
}

void write_series(std::ostream& out, const Results& results, const Series& series) {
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
      out << (row != nullptr ? ' ' + duration_text(row->seconds) + " | " +
                                   share_of_copy(results, *size, *row) + " |"
                             : " | |");
    }
  }
  out << '\n';
  for (const char* contender : {gpu_on_device, gpu_with_transfers}) {
    if (const std::optional<double> from = crossover(series, contender)) {
      out << '\n' << contender << " wins from about " << std::llround(*from) << " items.\n";
    }
  }
}

}  // namespace

std::string report(const Results& results) {
  std::ostringstream out;
  out << "# Transect " << version() << " benchmarks\n\n- Compiler: " << __VERSION__ << '\n';
  for (const std::string& line : results.hardware.lines()) out << "- " << line << '\n';
  for (const std::string& note : results.skipped) out << "- Skipped " << note << '\n';
  write_works(out, results);
  for (const auto& series : results.series()) write_series(out, results, series);
  return out.str();
}

}  // namespace transect::bench
