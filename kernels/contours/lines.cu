#include "kernels/contours/lines.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

/// Whether the chains that segments i and i + 1 name end in one saddle, and the second starts
/// first. No others can be out of order.
TRANSECT_RULE bool are_swapped(const ChainView& view, std::size_t i) {
  const auto first_edge = [&](std::size_t name) {
    const Link link = view.links[name];
    const CellSegment first = view.segments[link.first_node()];
    return view.turn(link) != 0 ? first.exit_edge() : first.entry_edge();
  };
  const CellSegment one = view.segments[i];
  const CellSegment other = view.segments[i + 1];
  return one.cell == other.cell && one.level == other.level && first_edge(i + 1) < first_edge(i);
}

}  // namespace

ChainedSegments chain_segments(Executor& executor, LinkedSegments linked) {
  Scratch<Link> links = rank_chains(executor, linked.next.data(), linked.list.size());
  return {std::move(linked), std::move(links)};
}

Contours number_lines(Executor& executor, ChainedSegments& chained, Scratch<std::uint64_t> rooms,
                      const double* levels) {
  number_in_place(executor, rooms);
  const std::uint64_t total = fetch(executor, total_of(rooms));
  Contours lines;
  lines.coords = result<Point<double>>(executor, low_count(total));
  lines.offsets = result<std::int64_t>(executor, high_count(total) + 1);
  lines.level_index = result<std::int32_t>(executor, high_count(total));
  if (levels != nullptr) lines.level = result<double>(executor, high_count(total));

  const ChainView view(chained);
  const std::size_t size = chained.list.size();
  const std::uint64_t* before = rooms.data();
  std::uint32_t* starts = chained.next.data();
  std::int64_t* offsets = lines.offsets.data();
  std::int32_t* level_index = lines.level_index.data();
  double* level = lines.level.data();
  for_each(executor, size + 1, [=] TRANSECT_STEP(std::size_t i) {
    const auto room = [&](std::size_t name) { return before[name + 1] - before[name]; };
    std::uint64_t place = before[i];
    if (i < size) {
      starts[i] = no_node;
      if (room(i) == 0) return;
      if (i + 1 < size && room(i + 1) != 0 && are_swapped(view, i)) place += room(i + 1);
      if (i > 0 && room(i - 1) != 0 && are_swapped(view, i - 1)) place -= room(i - 1);
      starts[i] = low_count(place);
      level_index[high_count(place)] = view.segments[i].level;
      if (levels != nullptr) level[high_count(place)] = levels[view.segments[i].level];
    }
    offsets[high_count(place)] = low_count(place);
  });
  return lines;
}

}  // namespace transect::TRANSECT_EXECUTOR
