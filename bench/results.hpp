#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

// What a run of the benchmarks has measured.
namespace transect::bench {

/// The contender that every ratio is taken against, and Transect's others.
inline constexpr const char* one_thread = "cpu-1-thread";
inline constexpr const char* all_threads = "cpu-all-threads";
inline constexpr const char* gpu_on_device = "gpu-on-device";
inline constexpr const char* gpu_with_transfers = "gpu-with-transfers";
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

struct Results {
  std::vector<Comparison> comparisons;
  std::vector<std::string> skipped;

  /// The comparisons of each series, from the smallest up.
  [[nodiscard]] std::vector<std::vector<const Comparison*>> series() const {
    std::vector<std::vector<const Comparison*>> all;
    for (const Comparison& one : comparisons) {
      if (one.series().empty()) continue;
      if (all.empty() || all.back()[0]->series() != one.series()) all.emplace_back();
      all.back().push_back(&one);
    }
    return all;
  }
};

}  // namespace transect::bench
