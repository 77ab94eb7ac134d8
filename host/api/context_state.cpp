#include "api/context_state.hpp"

#include <chrono>
#include <string>

#include "transect/vectorised.hpp"

namespace transect::detail {
namespace {

ContextOptions checked(const ContextOptions& options) {
  if (options.threads < 0) throw InvalidInput("the number of threads is negative");
  if (options.instruction_set && !cpu::supported(*options.instruction_set)) {
    throw Unavailable("this processor does not run " + std::string(name(*options.instruction_set)));
  }
  return options;
}

}  // namespace

ContextState::ContextState(const ContextOptions& options, OpenGpu open_gpu)
    : options_(checked(options)),
      open_gpu_(std::move(open_gpu)),
      workers_(options.threads, options.instruction_set.value_or(instruction_sets().back())) {
  if (options.backend == Backend::cuda) gpu();
}

const std::shared_ptr<Gpu>& ContextState::gpu() {
  if (options_.backend == Backend::cpu) {
    throw InvalidInput("a CPU context cannot work on device memory");
  }
  if (!gpu_is_open_) {
    const std::scoped_lock lock(mutex_);
    if (!gpu_) gpu_ = open_gpu_(options_);
    gpu_is_open_ = true;
  }
  return gpu_;
}

Gpu& ContextState::use_gpu() {
  Gpu& stream = *gpu();
  last_backend_.store(Backend::cuda, std::memory_order_relaxed);
  return stream;
}

void ContextState::synchronize() {
  if (gpu_is_open_) gpu_->synchronize();
}

bool ContextState::gpu_pays(const Cost& cost) {
  // Estimates, not measurements: pageable memory over PCIe 4, a call's launches and waits, and
  // creating a CUDA context.
  constexpr double bus_bytes_per_second = 10e9;
  constexpr double call_seconds = 1e-3;
  constexpr double opening_seconds = 0.5;
  const double gpu_seconds =
      cost.bus_bytes / bus_bytes_per_second + (gpu_is_open_ ? call_seconds : opening_seconds);
  if (gpu_seconds * workers_.threads() >= cost.cpu_seconds) return false;
  try {
    gpu();
    return true;
  } catch (const Unavailable&) {
    return false;
  }
}

void ContextState::transfer(Gpu& stream, double TransferTimes::* total,
                            const std::function<void()>& copy) {
  if (!options_.time_transfers) return copy();
  stream.synchronize();
  const auto start = std::chrono::steady_clock::now();
  copy();
  stream.synchronize();
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  const std::scoped_lock lock(mutex_);
  transfer_times_.*total += elapsed.count();
}

TransferTimes ContextState::transfer_times() const {
  const std::scoped_lock lock(mutex_);
  return transfer_times_;
}

}  // namespace transect::detail
