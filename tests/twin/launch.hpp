#pragma once

#include <cstdint>
#include <type_traits>

#include "cpu/steps/intrinsics.hpp"
#include "stream.hpp"

// kernels/cuda/launch.hpp, for host threads.

namespace transect::twin {

template <class Step>
void for_each(Stream& stream, std::size_t size, const Step& step) {
  static_assert(std::is_trivially_copyable_v<Step>, "a step is copied to the device as bytes");
  stream.run_shuffled(size, std::cref(step));
}

template <class Step>
void for_each_lean(Stream& stream, std::size_t size, const Step& step) {
  for_each(stream, size, step);
}

/// Few, so that tests take many passes.
inline std::size_t items_per_pass(const Stream& /*stream*/) { return 2000; }

}  // namespace transect::twin
