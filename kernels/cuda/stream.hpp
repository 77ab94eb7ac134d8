#pragma once

#include <cuda_runtime_api.h>

#include <memory>

#include "backend/gpu.hpp"
#include "current_device.hpp"

#define TRANSECT_EXECUTOR kernels

namespace transect::TRANSECT_EXECUTOR {

/// Memory and copies on one CUDA stream.
class Executor : public detail::Gpu {
 public:
  explicit Executor(const ContextOptions& options);
  /// A new stream beside another.
  explicit Executor(const Executor* sibling);

  void while_current(const std::function<void()>& work) const override;
  void* allocate(std::size_t bytes) override;
  void release(void* data) noexcept override;
  void trim_pool() override;
  std::shared_ptr<std::byte> allocate_pinned(std::size_t bytes) override;
  [[nodiscard]] bool is_pinned(const void* host_memory, std::size_t bytes) const override;
  void upload(void* to, const void* from, std::size_t bytes) override;
  void download(void* to, const void* from, std::size_t bytes) override;
  void copy(void* to, const void* from, std::size_t bytes) override;

  /// Queues a functor's own kernel. Throws `InvalidInput` if it has none.
  void sample(const IsoFunction& f, const rules::SamplePoints& points);

  [[nodiscard]] int device() const { return device_; }
  [[nodiscard]] cudaStream_t handle() const { return handle_; }
  [[nodiscard]] static std::size_t most_items_per_pass() { return detail::cuda_items_per_pass; }

 private:
  void wait() override;

  int device_;
  std::shared_ptr<CUmemPoolHandle_st> pool_;
  std::shared_ptr<CUstream_st> own_handle_;
  cudaStream_t handle_ = nullptr;
};

}  // namespace transect::TRANSECT_EXECUTOR
