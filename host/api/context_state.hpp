#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "api/automatic_choice.hpp"
#include "api/bus.hpp"
#include "backend/gpu.hpp"
#include "cpu/workers.hpp"
#include "transect/context.hpp"
#include "transect/error.hpp"

namespace transect::detail {

class ContextState {
 public:
  using OpenGpu = std::function<std::shared_ptr<Gpu>(const ContextOptions&)>;

  explicit ContextState(const ContextOptions& options, OpenGpu open_gpu = open_cuda);

  [[nodiscard]] const cpu::Workers& workers() const { return workers_; }
  /// Opens the GPU on first use. Throws `Unavailable`.
  const std::shared_ptr<Gpu>& gpu();
  Bus& bus();
  /// The GPU, for a call that is about to run there.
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

  [[nodiscard]] Backend last_backend() const { return last_backend_; }
  [[nodiscard]] TransferTimes transfer_times() const;
  GpuCounts take_gpu_counts();

 private:
  bool gpu_pays(const Cost& cost) { return choice_.gpu_pays(cost, gpu_is_open_) && !is_forked(); }
  std::optional<LinkSpeed> measure();

  ContextOptions options_;
  OpenGpu open_gpu_;
  cpu::Workers workers_;
  std::atomic<Backend> last_backend_ = Backend::automatic;
  std::atomic<bool> gpu_is_open_ = false;
  std::mutex mutex_;
  std::shared_ptr<Gpu> gpu_;
  std::optional<Bus> bus_;
  AutomaticChoice choice_;
};

}  // namespace transect::detail
