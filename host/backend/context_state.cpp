#include "backend/context_state.hpp"

#include <string>

#include "transect/interrupt.hpp"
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
      workers_(options.threads, options.instruction_set.value_or(instruction_sets().back())),
      choice_(workers_.threads(), [this] { return measure(); }) {
  if (options.backend == Backend::cuda) gpu();
}

const std::shared_ptr<Gpu>& ContextState::gpu() {
  if (options_.backend == Backend::cpu) {
    throw InvalidInput("a CPU context cannot work on device memory");
  }
  if (is_forked()) throw Unavailable(std::string("CUDA is not available: ") + forked_reason);
  if (!gpu_is_open_) {
    const std::scoped_lock lock(mutex_);
    if (!gpu_) {
      gpu_ = open_gpu_(options_);
      bus_.emplace(gpu_, workers_, options_.time_transfers);
    }
    gpu_is_open_ = true;
  }
  return gpu_;
}

Bus& ContextState::bus() {
  gpu();
  return *bus_;
}

Gpu& ContextState::use_gpu() {
  Gpu& stream = *gpu();
  last_backend_.store(Backend::cuda, std::memory_order_relaxed);
  return stream;
}

void ContextState::synchronize() {
  if (gpu_is_open_ && !is_forked()) gpu_->synchronize();
}

void ContextState::release_memory() {
  PageCache::release();
  if (!gpu_is_open_ || is_forked()) return;
  bus().release_idle_lanes();
  gpu_->synchronize();
  gpu_->trim_pool();
}

std::optional<LinkSpeed> ContextState::measure() {
  try {
    return measure_link(gpu(), bus());
  } catch (const Interrupted&) {
    throw;
  } catch (const Error&) {
    // Nobody asked for the GPU, so whatever keeps it from working leaves the CPU.
    return std::nullopt;
  }
}

TransferTimes ContextState::transfer_times() const {
  return gpu_is_open_ ? bus_->transfer_times() : TransferTimes{};
}

GpuCounts ContextState::take_gpu_counts() {
  return gpu_is_open_ ? gpu_->account()->take_counts() : GpuCounts{};
}

}  // namespace transect::detail
