#pragma once

#include "kernels/primitives/numbering.hpp"
#include "transect/rules/records.hpp"

namespace transect::TRANSECT_EXECUTOR {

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
