#pragma once

#include <cstdint>

#include "layer.hpp"

namespace transect::TRANSECT_KERNELS {

/// The arrays of `rules::Twins`, and an item for each set. All are empty if no walls are twins.
struct TwinSets {
  Scratch<std::uint32_t> items;
  Scratch<std::uint32_t> starts;
  Scratch<std::uint32_t> members;
};

/// There is at least one wall. Waits to learn sizes.
template <class T>
[[nodiscard]] TwinSets find_twins(Stream& stream, const Segment<T>* walls, std::size_t size);

}  // namespace transect::TRANSECT_KERNELS
