#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "backend/automatic_choice.hpp"
#include "backend/bus.hpp"
#include "backend/gpu.hpp"
#include "runtime/page_cache.hpp"
#include "runtime/workers.hpp"
#include "transect/context.hpp"
#include "transect/error.hpp"

namespace transect::detail {

class ContextState {
 public:
  using OpenGpu = std::function<std::shared_ptr<Gpu>(const ContextOptions&)>;

  explicit ContextState(const ContextOptions& options, OpenGpu open_gpu = open_cuda);

  [[nodiscard]] const Workers& workers() const { return workers_; }
  /// Opens the GPU on first use. Throws `Unavailable`.
  const std::shared_ptr<Gpu>& gpu();
  Bus& bus();
  /// The GPU, for a call that is about to run there.
  Gpu& use_gpu();
  /// The threads, for a call that has no GPU form.
  const Workers& use_cpu() {
    last_backend_.store(Backend::cpu, std::memory_order_relaxed);
    return workers_;
  }
  void synchronize();
  void release_memory();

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

  PageCache page_cache_;
  ContextOptions options_;
  OpenGpu open_gpu_;
  Workers workers_;
  std::atomic<Backend> last_backend_ = Backend::automatic;
  std::atomic<bool> gpu_is_open_ = false;
  std::mutex mutex_;
  std::shared_ptr<Gpu> gpu_;
  std::optional<Bus> bus_;
  AutomaticChoice choice_;
};

/// The threads for a call that has no GPU form.
inline const Workers& workers_of(const Context& context) { return context.state().use_cpu(); }

}  // namespace transect::detail
