#pragma once

#include <cstdint>

#include "kernels/executor.hpp"

namespace transect::TRANSECT_EXECUTOR {

/// The arrays of `rules::Duplicates`, and an item for each set. All are empty if no walls are
/// duplicates.
struct DuplicateSets {
  Scratch<std::uint32_t> items;
  Scratch<std::uint32_t> starts;
  Scratch<std::uint32_t> members;
};

/// There is at least one wall. Waits to learn sizes.
template <class T>
[[nodiscard]] DuplicateSets find_duplicates(Executor& executor, const Segment<T>* walls,
                                            std::size_t size);

}  // namespace transect::TRANSECT_EXECUTOR
