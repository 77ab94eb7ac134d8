#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <vector>

#include "backend/gpu.hpp"

#define TRANSECT_KERNELS twin

namespace transect::twin {

/// Stands in for a CUDA stream. "Device" memory is poisoned host memory.
///
/// Copies are only queued, and happen when later work or a wait needs them. So code that touches
/// their host memory too early fails here as it might on a GPU.
class Stream : public detail::Gpu {
 public:
  Stream(const ContextOptions& options, std::uint64_t seed);
  explicit Stream(const Stream* sibling);

  void* allocate(std::size_t bytes) override;
  void release(void* data) noexcept override;
  void upload(void* to, const void* from, std::size_t bytes) override;
  void download(void* to, const void* from, std::size_t bytes) override;
  void synchronize() override;

  /// Stands in for a functor's kernel, with its host code.
  void sample(const IsoFunction& f, const rules::SamplePoints& points);

  /// Runs `step(i)` for each i in [0, size) on all cores, in a new order each time.
  void run_shuffled(std::size_t size, const std::function<void(std::size_t)>& step);

 private:
  struct Copy {
    void* to;
    const void* from;
    std::size_t bytes;
  };

  std::atomic<std::uint64_t> seed_;
  std::mutex mutex_;
  std::vector<Copy> queued_;
};

}  // namespace transect::twin
