#pragma once

#include <cstdint>

#include "layer.hpp"

namespace transect::TRANSECT_KERNELS {

/// Segments in an order that keeps those together that are near and of like size.
struct TreeOrder {
  /// A segment's number; or for twins, their flag and the number of their set.
  Scratch<std::uint32_t> items;
  /// How far each item is from the one before. The greatest gap in a range is where to split it.
  /// 0 if they are at one place; otherwise within 32..254.
  Scratch<std::uint8_t> gaps;
  Scratch<std::uint32_t> twin_starts;
  Scratch<std::uint32_t> twin_members;
};

/// There is at least one segment. Waits to learn sizes.
template <class T>
[[nodiscard]] TreeOrder tree_order(Stream& stream, const Segment<T>* segments, std::size_t size,
                                   bool merge_twins);

}  // namespace transect::TRANSECT_KERNELS
