#pragma once

#include <cstdint>

#include "transect/context.hpp"

namespace transect::twin {

/// A context whose "GPU" is the sources in kernels/ compiled for the host. Each step runs threaded
/// and in an order shuffled by `seed`, and fresh device memory is poisoned. In every other way it
/// acts as a CUDA context with these options, `device_memory` included.
Context context(ContextOptions options = {.backend = Backend::cuda}, std::uint64_t seed = 1);

}  // namespace transect::twin
