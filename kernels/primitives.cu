// The only file that includes Thrust, which is slow to compile.
#include "thrust_policy.hpp"
// The policy must come first.
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include "layer.hpp"

namespace transect::TRANSECT_KERNELS {
namespace {

struct CombineExtremes {
  TRANSECT_HOST_DEVICE rules::Extremes<double> operator()(rules::Extremes<double> a,
                                                          const rules::Extremes<double>& b) const {
    a.add(b);
    return a;
  }
};

}  // namespace

template <class T>
void prefix_sum(Stream& stream, T* values, std::size_t size) {
  with_thrust(stream, [&](const auto& policy) {
    thrust::exclusive_scan(policy, values, values + size, values, T{0});
  });
}

template void prefix_sum(Stream&, std::uint32_t*, std::size_t);
template void prefix_sum(Stream&, std::uint64_t*, std::size_t);

void sort(Stream& stream, SortKey* keys, std::size_t size) {
  if (size < 2) return;
  with_thrust(stream, [&](const auto& policy) { thrust::sort(policy, keys, keys + size); });
}

rules::Extremes<double> combine(Stream& stream, DeviceSpan<const rules::Extremes<double>> parts) {
  return with_thrust(stream, [&](const auto& policy) {
    return thrust::reduce(policy, parts.data(), parts.data() + parts.size(),
                          rules::Extremes<double>{}, CombineExtremes{});
  });
}

}  // namespace transect::TRANSECT_KERNELS
