#include "kernels/contours/segments.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

/// `near(i, cell)` is a segment from which to search for the successor of segment i.
template <class Near>
LinkedSegments linked(Executor& executor, Scratch<CellSegment> segments, Near near) {
  const CellSegment* all = segments.data();
  const std::size_t size = segments.size();
  auto next = tabulate<std::uint32_t>(executor, size, [=] TRANSECT_STEP(std::size_t i) {
    const CellSegment from = all[i];
    const rules::GridPoint cell = from.cell + rules::step_across(from.exit);
    const auto is_before = [&](std::size_t j) {
      const CellSegment other = all[j];
      return (other.cell < cell) | ((other.cell == cell) & (other.level < from.level));
    };
    std::size_t first = rules::lesser(near(i, cell), size - 1);
    if (is_before(first) | ((first > 0) & !is_before(first - (first > 0 ? 1 : 0)))) {
      first = first_not_near(first, size, is_before);
    }
    // A saddle has two to choose from.
    for (std::size_t j = first; j < rules::lesser(first + 2, size); ++j) {
      const CellSegment to = all[j];
      if (to.cell == cell && to.level == from.level && to.entry == (from.exit ^ 2)) {
        return static_cast<std::uint32_t>(j);
      }
    }
    return std::uint32_t{no_node};
  });
  return {std::move(segments), std::move(next)};
}

}  // namespace

LinkedSegments link_segments(Executor& executor, Scratch<CellSegment> segments,
                             const CountedFlags& flags, const std::uint32_t* starts) {
  const BitGrid grid = flags.grid;
  const std::uint64_t* bits = flags.bits.data();
  const std::uint32_t* before = flags.before.data();
  return linked(executor, std::move(segments),
                [=] TRANSECT_STEP(std::size_t i, rules::GridPoint cell) {
                  if (!grid.has_room_for(cell)) return i;
                  const std::size_t word = grid.word_of(cell);
                  const std::uint64_t earlier = bits[word] & ((std::uint64_t{1} << cell % 64) - 1);
                  return std::size_t{starts[before[word] + count_bits(earlier)]};
                });
}

LinkedSegments link_segments(Executor& executor, Scratch<CellSegment> segments) {
  return linked(executor, std::move(segments),
                [] TRANSECT_STEP(std::size_t i, rules::GridPoint) { return i; });
}

}  // namespace transect::TRANSECT_EXECUTOR
