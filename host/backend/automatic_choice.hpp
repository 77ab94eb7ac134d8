#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>

#include "backend/bus.hpp"

namespace transect::detail {

/// What a job on host data would cost.
struct Cost {
  double cpu_seconds;  ///< On one core.
  double bus_bytes;    ///< Both ways together.
  /// The GPU's time for the same call on a few items, in `LinkSpeed::round_trip_seconds`.
  double round_trips;
};

/// What it costs to reach a GPU from this context's threads.
struct LinkSpeed {
  double bytes_per_second;    ///< To and from ordinary memory.
  double round_trip_seconds;  ///< To launch a kernel and fetch its result.

  [[nodiscard]] double seconds_for(const Cost& cost) const {
    return cost.bus_bytes / bytes_per_second + cost.round_trips * round_trip_seconds;
  }
};

/// Takes a few milliseconds.
[[nodiscard]] LinkSpeed measure_link(const std::shared_ptr<Gpu>& gpu, Bus& bus);

/// Whether jobs on host data go to the GPU.
///
/// Opening a GPU takes far longer than most calls. So they stay on the CPU until the time that the
/// best link could have saved on them adds up to that, which at worst doubles the loss. The link is
/// then measured, once, and decides from there on.
class AutomaticChoice {
 public:
  /// `open_and_measure` gives nothing if there is no usable GPU.
  using Measure = std::function<std::optional<LinkSpeed>()>;
  AutomaticChoice(int threads, Measure open_and_measure)
      : threads_(threads), measure_(std::move(open_and_measure)) {}

  [[nodiscard]] bool gpu_pays(const Cost& cost, bool gpu_is_open) {
    const double cpu_seconds = cost.cpu_seconds / threads_;
    const double most_saved = cpu_seconds - best_link.seconds_for(cost);
    if (most_saved <= 0) return false;
    const std::optional<LinkSpeed> link = link_after(most_saved, gpu_is_open);
    return link && link->seconds_for(cost) < cpu_seconds;
  }

 private:
  /// PCIe 5's full rate, and the least latency of a launch and a copy.
  static constexpr LinkSpeed best_link{55e9, 10e-6};

  std::optional<LinkSpeed> link_after(double forgone_seconds, bool gpu_is_open);

  int threads_;
  Measure measure_;
  std::mutex mutex_;
  double forgone_seconds_ = 0;
  bool is_measured_ = false;
  std::optional<LinkSpeed> link_;
};

}  // namespace transect::detail
