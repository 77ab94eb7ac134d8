#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "transect/context.hpp"

// What a run of the benchmarks has measured.
namespace transect::bench {

/// The contender that every ratio is taken against, and Transect's others.
inline constexpr const char* one_thread = "cpu-1-thread";
inline constexpr const char* all_threads = "cpu-all-threads";
inline constexpr const char* gpu_on_device = "gpu-on-device";
inline constexpr const char* gpu_with_transfers = "gpu-with-transfers";
inline constexpr const char* automatic = "automatic";
inline constexpr const char* back_ends[] = {one_thread, all_threads, gpu_on_device,
                                            gpu_with_transfers};

/// The work whose rows give each back end's bandwidth.
inline constexpr const char* copy_work = "copy";

struct Contender {
  std::string name;
  bool is_peer = false;
  double target = 0;  ///< How many times faster than this peer one thread should be; 0 for none.
};

struct Row {
  Contender contender;
  double seconds = std::numeric_limits<double>::infinity();  ///< Of the best run.
  double bytes = 0;
  std::string failure{};
};

struct Comparison {
  std::string work;  ///< For one size of a series, "series@items".
  std::size_t items;
  std::vector<Row> rows{};

  /// Empty unless it is in one.
  [[nodiscard]] std::string series() const {
    const std::size_t mark = work.find('@');
    return mark != std::string::npos ? work.substr(0, mark) : "";
  }

  /// Null unless the contender ran and was right.
  [[nodiscard]] const Row* find(std::string_view contender) const {
    const auto row = std::ranges::find_if(rows, [&](const Row& one) {
      return one.contender.name == contender && one.failure.empty();
    });
    return row != rows.end() ? &*row : nullptr;
  }
};

/// One operation's comparisons, from the smallest up.
using Series = std::vector<const Comparison*>;

struct Hardware {
  std::string cpu;
  int threads;
  std::string_view instruction_set;
  std::string gpu;            ///< Empty if none was used.
  std::string reason_no_gpu;  ///< Empty if one was.

  /// A line for each processor.
  [[nodiscard]] std::vector<std::string> lines() const;
};

[[nodiscard]] Hardware hardware_of(const Context& cpu, bool uses_gpu);

struct Results {
  Hardware hardware;
  std::vector<Comparison> comparisons;
  std::vector<std::string> skipped;

  [[nodiscard]] std::vector<Series> series() const;
  /// "work/contender: cause" for each row that failed.
  [[nodiscard]] std::vector<std::string> failures() const;
  /// The bytes a second that a contender reads and writes when it only copies.
  [[nodiscard]] std::optional<double> copy_rate(std::string_view contender) const;
  /// A row's bytes of input and result a second, over its contender's `copy_rate`.
  [[nodiscard]] std::optional<double> share_of_copy(const Row& row) const;
};

/// The size from which a contender beats all the CPU's threads at every size that both ran. It is
/// interpolated between two sizes, on logarithmic scales. Nothing if it loses at the largest.
[[nodiscard]] std::optional<double> crossover(const Series& series, std::string_view contender);

/// To three figures, or to the unit.
[[nodiscard]] std::string figure_text(double value);
[[nodiscard]] std::string duration_text(double seconds);
/// Empty for nothing.
[[nodiscard]] std::string percent_text(std::optional<double> share);

}  // namespace transect::bench
