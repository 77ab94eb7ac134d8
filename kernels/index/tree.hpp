#pragma once

#include <cstdint>

#include "backend/index.hpp"
#include "kernels/executor.hpp"

namespace transect::TRANSECT_EXECUTOR {

template <class T>
using Index = detail::Index<T, executor_memory>;
template <class T>
using Tree = rules::Tree<T, tree_width>;
template <class T>
using Block = rules::Block<T, tree_width>;
template <class T>
using Wedges = rules::Wedges<T, tree_width>;

/// Waits to learn sizes.
template <class T>
[[nodiscard]] detail::TreeArrays<executor_memory> build_tree(Executor& executor,
                                                             const Segment<T>* items,
                                                             std::size_t size, rules::Kind leaves);

/// An array of bytes has room to start at the blocks' alignment.
template <class Aligned, class Byte>
Aligned* aligned_within(Byte* bytes) {
  return reinterpret_cast<Aligned*>(bytes +
                                    -reinterpret_cast<std::uintptr_t>(bytes) % alignof(Aligned));
}

template <class T>
Tree<T> tree_of(const Index<T>& index) {
  const auto& arrays = index.tree;
  return {aligned_within<const Block<T>>(arrays.blocks.data()),
          arrays.root,
          arrays.leaves,
          aligned_within<const Wedges<T>>(arrays.wedges.data()),
          index.items.data(),
          {arrays.duplicate_starts.data(), arrays.duplicate_members.data()}};
}

}  // namespace transect::TRANSECT_EXECUTOR
