#include <algorithm>
#include <array>
#include <cstdint>
#include <string>

#include "stream.hpp"
#include "transect/error.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

/// A deleter that frees something of a device. A failure will show in the next call.
template <class Free>
auto on_device(int device, Free free) {
  return [=](auto* handle) noexcept {
    try {
      const OnDevice scope(device);
      check(free(handle));
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    }
  };
}

std::shared_ptr<CUmemPoolHandle_st> make_pool(int device, std::size_t budget) {
  const OnDevice scope(device);
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = device;
  cudaMemPool_t handle = nullptr;
  check(cudaMemPoolCreate(&handle, &properties));
  std::shared_ptr<CUmemPoolHandle_st> pool(handle, on_device(device, cudaMemPoolDestroy));

  // By default a pool empties at every wait, and the next call would map its scratch anew.
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  check(cudaMemGetInfo(&free_bytes, &total_bytes));
  std::uint64_t kept_bytes = budget != 0 ? budget : total_bytes / 2;
  check(cudaMemPoolSetAttribute(handle, cudaMemPoolAttrReleaseThreshold, &kept_bytes));
  return pool;
}

}  // namespace

Executor::Executor(const ContextOptions& options)
    : Gpu(std::make_shared<detail::DeviceAccount>(options.device_memory)),
      device_(options.device),
      pool_(make_pool(device_, options.device_memory)),
      handle_(options.stream) {}

Executor::Executor(const Executor* sibling)
    : Gpu(sibling->account()), device_(sibling->device_), pool_(sibling->pool_) {
  const OnDevice scope(device_);
  check(cudaStreamCreateWithFlags(&handle_, cudaStreamNonBlocking));
  own_handle_.reset(handle_, on_device(device_, cudaStreamDestroy));
}

void Executor::while_current(const std::function<void()>& work) const {
  const OnDevice scope(device_);
  work();
}

void* Executor::allocate(std::size_t bytes) {
  const OnDevice scope(device_);
  void* data = nullptr;
  const cudaError_t status = cudaMallocFromPoolAsync(&data, bytes, pool_.get(), handle_);
  if (status == cudaErrorMemoryAllocation) {
    forget_error();
    return nullptr;
  }
  check(status);
  return data;
}

void Executor::release(void* data) noexcept {
  on_device(device_, [&](void* memory) { return cudaFreeAsync(memory, handle_); })(data);
}

void Executor::trim_pool() {
  const OnDevice scope(device_);
  check(cudaMemPoolTrimTo(pool_.get(), 0));
}

std::shared_ptr<std::byte> Executor::allocate_pinned(std::size_t bytes) {
  const OnDevice scope(device_);
  void* data = nullptr;
  check(cudaMallocHost(&data, bytes));
  return {static_cast<std::byte*>(data), on_device(device_, cudaFreeHost)};
}

bool Executor::is_pinned(const void* host_memory, std::size_t bytes) const {
  const OnDevice scope(device_);
  const auto* first = static_cast<const std::byte*>(host_memory);
  return std::ranges::all_of(std::array{first, first + bytes - 1}, [](const void* address) {
    cudaPointerAttributes attributes{};
    check(cudaPointerGetAttributes(&attributes, address));
    return attributes.type == cudaMemoryTypeHost;
  });
}

void Executor::upload(void* to, const void* from, std::size_t bytes) {
  const OnDevice scope(device_);
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, handle_));
}

void Executor::download(void* to, const void* from, std::size_t bytes) {
  const OnDevice scope(device_);
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, handle_));
}

void Executor::copy(void* to, const void* from, std::size_t bytes) {
  const OnDevice scope(device_);
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, handle_));
}

void Executor::sample(const IsoFunction& f, const rules::SamplePoints& points) {
  if (!f.has_kernel()) {
    throw InvalidInput("a functor runs on a GPU only if nvcc compiled the call to trace");
  }
  const OnDevice scope(device_);
  check(static_cast<cudaError_t>(f.launch(handle_, points)));
  account()->count(&GpuCounts::launches);
}

void Executor::wait() {
  const OnDevice scope(device_);
  check(cudaStreamSynchronize(handle_));
}

}  // namespace transect::TRANSECT_EXECUTOR
