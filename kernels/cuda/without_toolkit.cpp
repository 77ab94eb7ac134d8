#include "backend/gpu.hpp"
#include "transect/error.hpp"

// Takes the place of this folder in a build without the CUDA toolkit.
namespace transect {

CudaSupport cuda_support() { return {{}, "Transect was built without the CUDA toolkit"}; }

std::shared_ptr<detail::Gpu> detail::open_cuda(const ContextOptions& /*options*/) {
  throw Unavailable("CUDA is not available: " + cuda_support().reason);
}

// No device can have work to wait for.
void detail::wait_for_device(int /*device*/) noexcept {}

}  // namespace transect
