#pragma once

#include <cstddef>
#include <cstdint>

#include "transect/context.hpp"

namespace transect::twin {

struct Habits {
  std::uint64_t seed = 1;  ///< Of the order in which a step takes its items.
  /// Few, so that tests take many passes. With `cuda_items_per_pass`, the counts are a GPU's.
  std::size_t items_per_pass = 2000;
};

/// A context whose "GPU" is the sources in kernels/ compiled for the host. It acts as a CUDA
/// context with these options, and makes the most of what CUDA leaves open:
///
/// - A stream's work is put off until something waits for that stream. Contexts with the same
///   `stream`, which may be any address, share one.
/// - Device memory starts poisoned, and touching it outside that work is a segmentation fault.
/// - Each step runs threaded and in a shuffled order.
Context context(ContextOptions options = {.backend = Backend::cuda}, Habits habits = {});

}  // namespace transect::twin
