// The only file that includes Thrust, which is slow to compile.
#include <thrust/reduce.h>
#include <thrust/scan.h>

#include "primitives.hpp"
#include "thrust_policy.hpp"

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
void prefix_sum(Stream& stream, DeviceSpan<T> values) {
  T* first = values.data();
  with_thrust(stream, [&](const auto& policy) {
    thrust::exclusive_scan(policy, first, first + values.size(), first, T{0});
  });
}

template void prefix_sum(Stream&, DeviceSpan<std::uint32_t>);
template void prefix_sum(Stream&, DeviceSpan<std::uint64_t>);

rules::Extremes<double> combine(Stream& stream, DeviceSpan<const rules::Extremes<double>> parts) {
  return with_thrust(stream, [&](const auto& policy) {
    return thrust::reduce(policy, parts.data(), parts.data() + parts.size(),
                          rules::Extremes<double>{}, CombineExtremes{});
  });
}

}  // namespace transect::TRANSECT_KERNELS
