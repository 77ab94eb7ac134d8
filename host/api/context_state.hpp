#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>

#include "backend/gpu.hpp"
#include "cpu/workers.hpp"
#include "transect/context.hpp"
#include "transect/error.hpp"

namespace transect::detail {

/// What a job on host data would cost, for choosing a back end.
struct Cost {
  double cpu_seconds;  ///< On one core.
  double bus_bytes;    ///< Both ways together.
};

class ContextState {
 public:
  using OpenGpu = std::function<std::shared_ptr<Gpu>(const ContextOptions&)>;

  explicit ContextState(const ContextOptions& options, OpenGpu open_gpu = open_cuda);

  [[nodiscard]] const cpu::Workers& workers() const { return workers_; }
  /// Opens the GPU on first use. Throws `Unavailable`.
  const std::shared_ptr<Gpu>& gpu();
  /// The same, for a call that is about to run there.
  Gpu& use_gpu();
  /// The threads, for a call that has no GPU form.
  const cpu::Workers& use_cpu() {
    last_backend_.store(Backend::cpu, std::memory_order_relaxed);
    return workers_;
  }
  void synchronize();

  /// The back end for a job on host data, as the options and the cost say. It counts as having run.
  Backend choose(const Cost& cost) {
    const bool on_gpu =
        options_.backend == Backend::cuda || (options_.backend != Backend::cpu && gpu_pays(cost));
    last_backend_.store(on_gpu ? Backend::cuda : Backend::cpu, std::memory_order_relaxed);
    return on_gpu ? Backend::cuda : Backend::cpu;
  }

  /// Runs such a job with `on_cpu()` or `on_gpu()`.
  template <class OnCpu, class OnGpu>
  auto run_host_job(const Cost& cost, const OnCpu& on_cpu, const OnGpu& on_gpu) {
    if (choose(cost) == Backend::cuda) {
      try {
        return on_gpu();
      } catch (const OutOfDeviceMemory&) {
        // Nobody asked for the GPU, and the CPU gives the same bytes.
        if (options_.backend == Backend::cuda) throw;
        last_backend_ = Backend::cpu;
      }
    }
    return on_cpu();
  }

  /// Queues copies with `copy()`. If transfers are timed, it waits before and after.
  void transfer(Gpu& stream, double TransferTimes::* total, const std::function<void()>& copy);

  [[nodiscard]] Backend last_backend() const { return last_backend_; }
  [[nodiscard]] TransferTimes transfer_times() const;

 private:
  bool gpu_pays(const Cost& cost);

  ContextOptions options_;
  OpenGpu open_gpu_;
  cpu::Workers workers_;
  std::atomic<Backend> last_backend_ = Backend::automatic;
  std::atomic<bool> gpu_is_open_ = false;
  mutable std::mutex mutex_;
  std::shared_ptr<Gpu> gpu_;
  TransferTimes transfer_times_;
};

}  // namespace transect::detail
