#include "chains.hpp"
#include "numbering.hpp"
#include "segments.hpp"

namespace transect::TRANSECT_KERNELS {
namespace {

/// `near(i, cell)` is a segment from which to search for the successor of segment i.
template <class Near>
LinkedSegments linked(Stream& stream, Scratch<CellSegment> segments, Near near) {
  const CellSegment* all = segments.data();
  const std::size_t size = segments.size();
  auto next = tabulate<std::uint32_t>(stream, size, [=] TRANSECT_STEP(std::size_t i) {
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

LinkedSegments segments_of(Stream& stream, ActiveCells cells, rules::Passages passages) {
  const ActiveCell* active = cells.list.data();
  const Numbering<std::uint64_t> numbers =
      number<std::uint64_t>(stream, cells.list.size(), [=] TRANSECT_STEP(std::size_t i) {
        return active[i].ranks.levels().size() + active[i].ranks.saddles().size();
      });
  require_rankable(numbers.total, "line segments");
  const std::uint64_t* starts = numbers.starts.data();
  auto buffer = scratch<CellSegment>(stream, numbers.total);
  CellSegment* segments = buffer.data();
  for_each(stream, cells.list.size(), [=] TRANSECT_STEP(std::size_t i) {
    const ActiveCell cell = active[i];
    const rules::LevelRange levels = cell.ranks.levels();
    const rules::LevelRange saddles = cell.ranks.saddles();
    CellSegment* out = segments + starts[i];
    for (std::int32_t level = levels.first; level < levels.last; ++level) {
      const bool saddle = saddles.contains(level);
      const rules::Passage passage =
          passages(cell.ranks.inside(level), saddle && level < cell.saddle_split);
      *out++ = {cell.point, level, passage};
      if (saddle) *out++ = {cell.point, level, passage.opposite()};
    }
  });
  cells.list = {};

  const BitGrid grid = cells.grid;
  const std::uint64_t* flags = cells.flags.data();
  const std::uint64_t* before = cells.before.data();
  return linked(stream, std::move(buffer), [=] TRANSECT_STEP(std::size_t i, rules::GridPoint cell) {
    if (!grid.has_room_for(cell)) return i;
    const std::size_t word = grid.word_of(cell);
    const std::uint64_t earlier = flags[word] & ((std::uint64_t{1} << cell % 64) - 1);
    return std::size_t{starts[before[word] + count_bits(earlier)]};
  });
}

LinkedSegments link_segments(Stream& stream, Scratch<CellSegment> segments) {
  return linked(stream, std::move(segments),
                [] TRANSECT_STEP(std::size_t i, rules::GridPoint) { return i; });
}

}  // namespace transect::TRANSECT_KERNELS
