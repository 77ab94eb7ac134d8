#include "current_device.hpp"

#include <cuda.h>
#include <dlfcn.h>

#include <map>
#include <mutex>
#include <string>

#include "backend/gpu.hpp"
#include "transect/error.hpp"

namespace transect::kernels {
namespace {

/// Looked up at run time, so that one binary serves machines with and without a driver.
class Driver {
  void* library_ = dlopen("libcuda.so.1", RTLD_NOW);

  template <class Function>
  Function* find(const char* name) const {
    void* address = library_ != nullptr ? dlsym(library_, name) : nullptr;
    if (address == nullptr)
      throw Unavailable("CUDA is not available: no NVIDIA driver is installed");
    return reinterpret_cast<Function*>(address);
  }

 public:
  decltype(cuInit)* init = find<decltype(cuInit)>("cuInit");
  decltype(cuCtxGetCurrent)* current = find<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
  decltype(cuDevicePrimaryCtxRetain)* retain =
      find<decltype(cuDevicePrimaryCtxRetain)>("cuDevicePrimaryCtxRetain");
  decltype(cuCtxPushCurrent)* push = find<decltype(cuCtxPushCurrent)>("cuCtxPushCurrent_v2");
  decltype(cuCtxPopCurrent)* pop = find<decltype(cuCtxPopCurrent)>("cuCtxPopCurrent_v2");
};

const Driver& driver() {
  static const Driver functions;
  return functions;
}

/// The driver's errors have the runtime's numbers.
void check_driver(CUresult status) { check(static_cast<cudaError_t>(status)); }

/// The context that the runtime uses for a device. As there, it lasts as long as the process.
CUcontext primary_context(int device) {
  static std::mutex mutex;
  static auto& contexts = *new std::map<int, CUcontext>;  // Buffers may be freed after `main`.
  const std::scoped_lock lock(mutex);
  CUcontext& context = contexts[device];
  if (context == nullptr) {
    check_driver(driver().init(0));
    check_driver(driver().retain(&context, device));
  }
  return context;
}

}  // namespace

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  forget_error();
  if (status == cudaErrorMemoryAllocation) throw OutOfDeviceMemory("out of device memory");
  throw Error(std::string("CUDA: ") + cudaGetErrorString(status));
}

OnDevice::OnDevice(int device) {
  if (detail::is_forked()) throw Unavailable(detail::forked_reason);
  CUctx_st* const wanted = primary_context(device);
  CUcontext current = nullptr;
  check_driver(driver().current(&current));
  if (current == wanted) return;
  check_driver(driver().push(wanted));
  pushed_ = true;
}

OnDevice::~OnDevice() {
  CUcontext popped = nullptr;
  if (pushed_) driver().pop(&popped);
}

}  // namespace transect::kernels

namespace transect::detail {

void wait_for_device(int device) noexcept {
  try {
    const kernels::OnDevice scope(device);
    kernels::check(cudaDeviceSynchronize());
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a broken device fails the next call.
  }
}

}  // namespace transect::detail
