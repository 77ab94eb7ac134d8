#include <cmath>
#include <sstream>

#include "bench/survey.hpp"

namespace transect::bench {
namespace {

using Cells = std::vector<std::string>;

std::size_t width_of(const std::string& text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

/// The first column is set to the left, and the others to the right.
void write_table(std::ostream& out, const std::vector<Cells>& table) {
  std::vector<std::size_t> widths(table[0].size());
  for (const Cells& cells : table) {
    for (std::size_t i = 0; i < cells.size(); ++i)
      widths[i] = std::max(widths[i], width_of(cells[i]));
  }
  for (const Cells& cells : table) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::string gap(widths[i] - width_of(cells[i]), ' ');
      out << (i == 0 ? cells[i] + gap : "  " + gap + cells[i]);
    }
    out << '\n';
  }
}

/// Such as "32k".
std::string count_text(double count) {
  constexpr const char* units[] = {"", "k", "M", "G"};
  const auto unit = static_cast<int>(std::log10(count + 0.5) / 3);
  std::ostringstream text;
  const double scaled = count / std::pow(1000, unit);
  text << (scaled < 10 && unit > 0 ? std::round(10 * scaled) / 10 : std::round(scaled))
       << units[unit];
  return text.str();
}

Cells cells_of(const Results& results, const Series& series, std::size_t contenders) {
  const Comparison& largest = *series.back();
  Cells cells{largest.series(), count_text(static_cast<double>(largest.items))};
  for (std::size_t i = 0; i < contenders; ++i) {
    const Row* row = largest.find(back_ends[i]);
    cells.push_back(row != nullptr ? duration_text(row->seconds) : "-");
    cells.push_back(row != nullptr ? percent_text(results.share_of_copy(*row)) : "");
  }
  if (results.hardware.gpu.empty()) return cells;
  for (const char* contender : {gpu_on_device, gpu_with_transfers}) {
    const std::optional<double> from = crossover(series, contender);
    cells.push_back(from ? count_text(*from) : "-");
  }
  return cells;
}

}  // namespace

std::string summary(const Results& results) {
  std::ostringstream out;
  for (const std::string& line : results.hardware.lines()) out << line << '\n';
  const bool has_gpu = !results.hardware.gpu.empty();
  const std::size_t contenders = has_gpu ? 4 : 2;
  constexpr const char* titles[] = {"1 thread", "all threads", "on GPU", "via GPU"};
  std::vector<Cells> table{{"", "items"}, {"copying, GB/s", ""}};
  for (std::size_t i = 0; i < contenders; ++i) {
    const std::optional<double> rate = results.copy_rate(back_ends[i]);
    table[0].insert(table[0].end(), {titles[i], "of copy"});
    table[1].insert(table[1].end(), {"", rate ? figure_text(*rate / 1e9) : "-"});
  }
  if (has_gpu) table[0].insert(table[0].end(), {"on GPU wins from", "via GPU from"});
  for (const Series& series : results.series()) {
    table.push_back(cells_of(results, series, contenders));
  }
  out << '\n';
  write_table(out, table);

  const std::vector<std::string> failures = results.failures();
  for (const std::string& failure : failures) out << "\nFAILED " << failure;
  if (failures.empty()) {
    const auto compared = std::ranges::count_if(results.comparisons, [&](const Comparison& one) {
      return one.work != copy_work && one.find(has_gpu ? gpu_on_device : one_thread) != nullptr;
    });
    out << "\nOn all " << compared << " inputs, " << (has_gpu ? "the GPU" : "one thread")
        << " gave the same bytes as all the CPU's threads.";
  }
  out << '\n';
  return out.str();
}

}  // namespace transect::bench
