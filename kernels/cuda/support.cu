// Which GPUs there are, and whether this build can run on them.
#include <string>

#include "kernels/gpu/device.hpp"
#include "transect/error.hpp"

namespace transect {
namespace {

using kernels::check;

__global__ void do_nothing() {}

std::string version_text(int version) {
  return std::to_string(version / 1000) + '.' + std::to_string(version % 1000 / 10);
}

/// Throws `Error` with the reason, so that no later call fails for it.
void require_usable(int number, const CudaDevice& device) {
  constexpr int oldest_capability = 75;
  if (device.compute_capability < oldest_capability) {
    throw Error(device.name + " is older than compute capability 7.5");
  }
  int has_pools = 0;
  check(cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported, number));
  if (has_pools == 0) throw Error(device.name + " has no memory pools under this driver");
  // Fails if there is no machine code for the card, and the driver cannot compile the PTX.
  const kernels::OnDevice scope(number);
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, do_nothing));
}

}  // namespace

CudaSupport cuda_support() {
  if (detail::is_forked()) return {{}, detail::forked_reason};
  CudaSupport support;
  try {
    int driver = 0;
    check(cudaDriverGetVersion(&driver));
    if (driver == 0) return {{}, "no NVIDIA driver is installed"};
    if (driver / 1000 < CUDART_VERSION / 1000) {
      return {{},
              "the NVIDIA driver is for CUDA " + version_text(driver) + ", and this build needs " +
                  version_text(CUDART_VERSION / 1000 * 1000)};
    }
    detail::watch_for_forks();
    int count = 0;
    check(cudaGetDeviceCount(&count));
    for (int device = 0; device < count; ++device) {
      cudaDeviceProp properties{};
      check(cudaGetDeviceProperties(&properties, device));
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
  const CudaSupport support = cuda_support();
  try {
    if (support.devices.empty()) throw Error(support.reason);
    if (options.device < 0 || options.device >= std::ssize(support.devices)) {
      throw Error("there is no device " + std::to_string(options.device) + " among " +
                  std::to_string(support.devices.size()));
    }
    require_usable(options.device, support.devices[options.device]);
    return std::make_shared<kernels::Device>(options);
  } catch (const Error& error) {
    throw Unavailable(std::string("CUDA is not available: ") + error.what());
  }
}

}  // namespace transect
