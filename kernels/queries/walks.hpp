#pragma once

#include <optional>

#include "kernels/index/tree.hpp"
#include "kernels/primitives/numbering.hpp"

// Taking many segments through a tree. A GPU gives each a thread (walks.cu); the CPU interleaves
// them (host/cpu/steps/).
namespace transect::TRANSECT_EXECUTOR {

template <class T>
void cast_rays(Executor& executor, const Tree<T>& tree, const rules::RayBatch<T>& batch);

/// The items that each query of a pass may meet, sorted, with queries numbered from 0 and taken in
/// the given order. A long wall may be listed more than once. For `self`, a single wall is left out
/// unless its number is above the query's. Nothing if there are more than the pass may hold.
/// The tree is not empty. Waits for their number.
template <class T>
[[nodiscard]] std::optional<Scratch<Match>> list_candidates(Executor& executor, const Tree<T>& tree,
                                                            const detail::Pass<T>& pass, bool self,
                                                            const std::uint32_t* order);

/// Sorts the items of pairs that are in the order of their queries. Both are below these counts.
inline void sort_items(Executor& executor, Match* pairs, std::size_t size, std::size_t queries,
                       std::size_t items) {
  const SortBits bits{bits_for(queries), bits_for(items)};
  Scratch<SortKey> array = tabulate<SortKey>(executor, size, [=] TRANSECT_STEP(std::size_t i) {
    return SortKey{pairs[i].query, bits.raised(pairs[i].item)};
  });
  sort(executor, array, bits);
  const SortKey* keys = array.data();
  for_each(executor, size,
           [=] TRANSECT_STEP(std::size_t i) { pairs[i].item = bits.lowered(keys[i].minor); });
}

}  // namespace transect::TRANSECT_EXECUTOR
