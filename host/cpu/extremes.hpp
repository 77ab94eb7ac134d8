#pragma once

#include <algorithm>
#include <cstdint>

#include "transect/rules/raster_field.hpp"

namespace transect::cpu {

/// The lowest and highest of some samples of a grid, voids aside.
template <class Sample, class Value = rules::Value<Sample>>
rules::Extremes<Value> extremes(const rules::SampleGrid<Sample>& grid, const Sample* samples,
                                std::int32_t count) {
  // A compiler may not reorder a floating-point reduction, so each lane keeps its own.
  constexpr std::int32_t lanes = 32;
  rules::Extremes<Value> all;
  std::int32_t first = 0;
  if (count >= lanes) {
    Value low[lanes];
    Value high[lanes];
    std::fill_n(low, lanes, all.low);
    std::fill_n(high, lanes, all.high);
    for (; first + lanes <= count; first += lanes) {
#pragma GCC unroll 1
      for (std::int32_t i = 0; i < lanes; ++i) {
        const auto value = static_cast<Value>(samples[first + i]);
        rules::Extremes<Value> lane{low[i], high[i]};
        lane.add(value, grid.is_void(value));
        low[i] = lane.low;
        high[i] = lane.high;
      }
    }
    for (std::int32_t i = 0; i < lanes; ++i) all.add(rules::Extremes<Value>{low[i], high[i]});
  }
  for (; first < count; ++first) {
    const auto value = static_cast<Value>(samples[first]);
    all.add(value, grid.is_void(value));
  }
  return all;
}

}  // namespace transect::cpu
