#include <cstdint>
#include <string>

#include "device.hpp"
#include "stream.hpp"
#include "transect/error.hpp"

namespace transect::TRANSECT_KERNELS {
namespace {

std::shared_ptr<CUmemPoolHandle_st> make_pool(int device, std::size_t budget) {
  const OnDevice scope(device);
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = device;
  cudaMemPool_t handle = nullptr;
  check(cudaMemPoolCreate(&handle, &properties));
  std::shared_ptr<CUmemPoolHandle_st> pool(handle, cudaMemPoolDestroy);

  // By default a pool empties at every wait, and the next call would map its scratch anew.
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  check(cudaMemGetInfo(&free_bytes, &total_bytes));
  std::uint64_t kept_bytes = budget != 0 ? budget : total_bytes / 2;
  check(cudaMemPoolSetAttribute(handle, cudaMemPoolAttrReleaseThreshold, &kept_bytes));
  return pool;
}

}  // namespace

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  forget_error();
  if (status == cudaErrorMemoryAllocation) throw OutOfDeviceMemory("out of device memory");
  throw Error(std::string("CUDA: ") + cudaGetErrorString(status));
}

OnDevice::OnDevice(int device) : device_(device) {
  check(cudaGetDevice(&previous_));
  if (previous_ != device_) check(cudaSetDevice(device_));
}

OnDevice::~OnDevice() {
  if (previous_ != device_ && cudaSetDevice(previous_) != cudaSuccess) forget_error();
}

Stream::Stream(const ContextOptions& options)
    : Gpu(std::make_shared<detail::DeviceBudget>(options.device_memory)),
      device_(options.device),
      pool_(make_pool(device_, options.device_memory)),
      handle_(options.stream) {}

Stream::Stream(const Stream* sibling)
    : Gpu(sibling->budget()), device_(sibling->device_), pool_(sibling->pool_) {
  const OnDevice scope(device_);
  check(cudaStreamCreateWithFlags(&handle_, cudaStreamNonBlocking));
  own_handle_.reset(handle_, cudaStreamDestroy);
}

void* Stream::allocate(std::size_t bytes) {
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

void Stream::release(void* data) noexcept {
  try {
    const OnDevice scope(device_);
    check(cudaFreeAsync(data, handle_));
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a broken device fails the next call.
  }
}

void Stream::upload(void* to, const void* from, std::size_t bytes) {
  const OnDevice scope(device_);
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, handle_));
}

void Stream::download(void* to, const void* from, std::size_t bytes) {
  const OnDevice scope(device_);
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, handle_));
}

void Stream::sample(const IsoFunction& f, const rules::SamplePoints& points) {
  if (!f.has_kernel()) {
    throw InvalidInput("a functor runs on a GPU only if nvcc compiled the call to trace");
  }
  const OnDevice scope(device_);
  check(static_cast<cudaError_t>(f.launch(handle_, points)));
}

void Stream::synchronize() {
  const OnDevice scope(device_);
  check(cudaStreamSynchronize(handle_));
}

}  // namespace transect::TRANSECT_KERNELS

namespace transect {

CudaSupport cuda_support() {
  CudaSupport support;
  try {
    int driver = 0;
    kernels::check(cudaDriverGetVersion(&driver));
    if (driver == 0) return {{}, "no NVIDIA driver is installed"};
    int count = 0;
    kernels::check(cudaGetDeviceCount(&count));
    for (int device = 0; device < count; ++device) {
      cudaDeviceProp properties{};
      kernels::check(cudaGetDeviceProperties(&properties, device));
      support.devices.push_back(
          {properties.name, 10 * properties.major + properties.minor, properties.totalGlobalMem});
    }
    if (count == 0) support.reason = "the driver finds no GPU";
  } catch (const Error& error) {
    return {{}, error.what()};
  }
  return support;
}

std::shared_ptr<detail::Gpu> detail::open_cuda(const ContextOptions& options) {
  constexpr int oldest_capability = 75;
  const CudaSupport support = cuda_support();
  try {
    if (support.devices.empty()) throw Error(support.reason);
    if (options.device < 0 || options.device >= std::ssize(support.devices)) {
      throw Error("there is no device " + std::to_string(options.device) + " among " +
                  std::to_string(support.devices.size()));
    }
    const CudaDevice& device = support.devices[options.device];
    if (device.compute_capability < oldest_capability) {
      throw Error(device.name + " is older than compute capability 7.5");
    }
    return std::make_shared<kernels::Device>(options);
  } catch (const Error& error) {
    throw Unavailable(std::string("CUDA is not available: ") + error.what());
  }
}

}  // namespace transect
