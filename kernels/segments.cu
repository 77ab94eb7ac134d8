#include "chains.hpp"
#include "numbering.hpp"
#include "segments.hpp"

namespace transect::TRANSECT_KERNELS {

Scratch<CellSegment> segments_of(Stream& stream, const Scratch<ActiveCell>& cells,
                                 rules::Passages passages) {
  const ActiveCell* active = cells.data();
  const Numbering<std::uint64_t> numbers =
      number<std::uint64_t>(stream, cells.size(), [=] TRANSECT_STEP(std::size_t i) {
        return active[i].ranks.levels().size() + active[i].ranks.saddles().size();
      });
  require_rankable(numbers.total, "line segments");
  const std::uint64_t* starts = numbers.starts.data();
  auto buffer = scratch<CellSegment>(stream, numbers.total);
  CellSegment* segments = buffer.data();
  for_each(stream, cells.size(), [=] TRANSECT_STEP(std::size_t i) {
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
  return buffer;
}

Scratch<std::uint32_t> link_segments(Stream& stream, const Scratch<CellSegment>& segments) {
  const CellSegment* all = segments.data();
  const std::size_t size = segments.size();
  return tabulate<std::uint32_t>(stream, size, [=] TRANSECT_STEP(std::size_t i) {
    const CellSegment from = all[i];
    const rules::GridPoint cell = from.cell + rules::step_across(from.exit);
    const std::size_t first = first_not_near(i, size, [&](std::size_t j) {
      const CellSegment other = all[j];
      return (other.cell < cell) | ((other.cell == cell) & (other.level < from.level));
    });
    // A saddle has two to choose from.
    for (std::size_t j = first; j < rules::lesser(first + 2, size); ++j) {
      const CellSegment to = all[j];
      if (to.cell == cell && to.level == from.level && to.entry == (from.exit ^ 2)) {
        return static_cast<std::uint32_t>(j);
      }
    }
    return std::uint32_t{no_node};
  });
}

}  // namespace transect::TRANSECT_KERNELS
