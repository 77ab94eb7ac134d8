#pragma once

#include <cstdint>

#include "kernels/executor.hpp"

namespace transect::TRANSECT_EXECUTOR {

/// Segments in an order that keeps those together whose centres are near.
struct TreeOrder {
  Scratch<std::uint32_t> numbers;
  /// How far each is from the one before. The greatest gap in a range is where to split it.
  /// 0 if they are at one place; otherwise within 32..254.
  Scratch<std::uint8_t> gaps;
  bool has_equal_codes;  ///< Many are at one place.
  /// Many walls' boxes overlap far beyond a leaf. They are then in the order of their lines.
  bool is_slanted;
};

/// There is at least one segment. Waits to learn sizes.
template <class T>
[[nodiscard]] TreeOrder tree_order(Executor& executor, const Segment<T>* segments, std::size_t size,
                                   bool of_walls);

/// The numbers of at least one query, in an order that keeps near ones together. That is their own
/// order if it does so already, or if there are too few to gain from another.
/// `Shapes` is `SegmentColumns` or a pointer to points.
template <class Shapes>
[[nodiscard]] Scratch<std::uint32_t> query_order(Executor& executor, Shapes queries,
                                                 std::size_t size);

}  // namespace transect::TRANSECT_EXECUTOR
