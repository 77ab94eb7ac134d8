#include "kernels/index/duplicates.hpp"
#include "kernels/primitives/numbering.hpp"
#include "transect/rules/tree.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

TRANSECT_RULE std::uint64_t mixed(std::uint64_t hash, double coordinate) {
  hash ^= rules::bits_of(coordinate);
  return (hash ^ hash >> 32) * 0x9e3779b97f4a7c15;
}

}  // namespace

/// Two walls with one hash only split each other's sets.
template <class T>
DuplicateSets find_duplicates(Executor& executor, const Segment<T>* walls, std::size_t size) {
  Scratch<SortKey> key_array = tabulate<SortKey>(executor, size, [=] TRANSECT_STEP(std::size_t i) {
    const auto [from, to] = walls[i];
    return SortKey{mixed(mixed(mixed(mixed(0, from.x), from.y), to.x), to.y), i};
  });
  sort(executor, key_array, {64});
  const SortKey* keys = key_array.data();
  const Selection sets(executor, size + 1, [=] TRANSECT_STEP(std::size_t i) {
    if (i == 0 || i == size || keys[i - 1].major != keys[i].major) return true;
    const Segment<T> one = walls[keys[i - 1].minor];
    const Segment<T> other = walls[keys[i].minor];
    return !(one.start == other.start && one.end == other.end);
  });
  const std::size_t count = fetch(executor, sets.count()) - 1;
  if (count == size) return {};
  const std::uint32_t* starts = sets.places();
  return {tabulate<std::uint32_t>(executor, count,
                                  [=] TRANSECT_STEP(std::size_t set) {
                                    return starts[set + 1] - starts[set] == 1
                                               ? keys[starts[set]].minor
                                               : rules::Duplicates::flag + set;
                                  }),
          tabulate<std::uint32_t>(executor, count + 1,
                                  [=] TRANSECT_STEP(std::size_t set) { return starts[set]; }),
          tabulate<std::uint32_t>(executor, size,
                                  [=] TRANSECT_STEP(std::size_t i) { return keys[i].minor; })};
}

template DuplicateSets find_duplicates(Executor&, const Segment<float>*, std::size_t);
template DuplicateSets find_duplicates(Executor&, const Segment<double>*, std::size_t);

}  // namespace transect::TRANSECT_EXECUTOR
