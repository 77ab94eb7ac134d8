#pragma once

// Include this before Thrust. CUB 3.0's merge sort lets a kernel start early, and reads what the
// one before it writes without waiting. Only later versions have a switch for such launches.
#define CCCL_DISABLE_PDL
#if __has_include(<cuda/std/__cccl/cuda_capabilities.h>)
#include <cuda/std/__cccl/cuda_capabilities.h>
#endif
#if defined(_CCCL_HAS_PDL) && CCCL_VERSION < 3001000
#undef _CCCL_HAS_PDL
#define _CCCL_HAS_PDL 0
#endif

#include <thrust/system/cuda/execution_policy.h>
#include <thrust/system_error.h>

#include <string>
#include <vector>

#include "stream.hpp"
#include "transect/error.hpp"

namespace transect::TRANSECT_KERNELS {

/// Gives Thrust its scratch from the stream's pool, and returns it all at the end of the call.
class ThrustScratch {
 public:
  using value_type = char;

  explicit ThrustScratch(Stream& stream) : stream_(stream) {}

  char* allocate(std::ptrdiff_t bytes) {
    return buffers_.emplace_back(stream_.shared_from_this(), bytes).data();
  }
  void deallocate(char* /*data*/, std::size_t /*bytes*/) {}

 private:
  Stream& stream_;
  std::vector<DeviceBuffer<char>> buffers_;
};

/// Calls `algorithm(policy)`, with a policy that queues on the stream and waits only for a result.
template <class Algorithm>
auto with_thrust(Stream& stream, const Algorithm& algorithm) {
  const OnDevice scope(stream.device());
  forget_error();  // The caller's own. One that breaks the device comes back at once.
  ThrustScratch scratch(stream);
  try {
    return algorithm(thrust::cuda::par_nosync(scratch).on(stream.handle()));
  } catch (const thrust::system_error& error) {
    throw Error(std::string("CUDA: ") + error.what());
  }
}

}  // namespace transect::TRANSECT_KERNELS
