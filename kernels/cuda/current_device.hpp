#pragma once

#include <cuda_runtime_api.h>

namespace transect::kernels {

/// Throws `Error` unless the status is success.
void check(cudaError_t status);

/// Clears an error that has been dealt with, or CUB would report it as its own.
inline void forget_error() { static_cast<void>(cudaGetLastError()); }

/// Makes a device current, and gives the thread back what it had at the end of the scope.
///
/// That takes the driver's stack of contexts. The runtime reports device 0 for a thread that has
/// none, and setting that again would open a context there.
class OnDevice {
 public:
  explicit OnDevice(int device);
  ~OnDevice();
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;

 private:
  bool pushed_ = false;
};

}  // namespace transect::kernels
