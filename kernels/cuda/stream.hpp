#pragma once

#include <cuda_runtime_api.h>

#include <memory>

#include "backend/gpu.hpp"

// The namespace of the steps in this build. The host twin's build names another, so both can link.
#define TRANSECT_KERNELS kernels

namespace transect::TRANSECT_KERNELS {

/// Throws `Error` unless the status is success.
void check(cudaError_t status);

/// Clears an error that has been dealt with, or CUB would report it as its own.
inline void forget_error() { static_cast<void>(cudaGetLastError()); }

/// Makes a device current, and gives the caller's back at the end of the scope.
class OnDevice {
 public:
  explicit OnDevice(int device);
  ~OnDevice();
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;

 private:
  int device_;
  int previous_ = 0;
};

/// Memory and copies on one CUDA stream.
class Stream : public detail::Gpu {
 public:
  explicit Stream(const ContextOptions& options);
  /// A new stream beside another.
  explicit Stream(const Stream* sibling);

  void* allocate(std::size_t bytes) override;
  void release(void* data) noexcept override;
  void upload(void* to, const void* from, std::size_t bytes) override;
  void download(void* to, const void* from, std::size_t bytes) override;
  void synchronize() override;

  /// Queues a functor's own kernel. Throws `InvalidInput` if it has none.
  void sample(const IsoFunction& f, const rules::SamplePoints& points);

  [[nodiscard]] int device() const { return device_; }
  [[nodiscard]] cudaStream_t handle() const { return handle_; }

 private:
  int device_;
  std::shared_ptr<CUmemPoolHandle_st> pool_;
  std::shared_ptr<CUstream_st> own_handle_;
  cudaStream_t handle_ = nullptr;
};

}  // namespace transect::TRANSECT_KERNELS
