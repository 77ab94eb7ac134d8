// Segments are numbered by cell and level, so taking lines in the order of their highest-numbered
// segments needs no sort.
#include "lines.hpp"
#include "numbering.hpp"

namespace transect::TRANSECT_KERNELS {
namespace {

TRANSECT_RULE rules::GridPoint hub_of(const CellSegment* segments, const std::uint32_t* next,
                                      std::uint32_t segment, std::uint32_t length) {
  if (length > rules::Hub::most_segments) return rules::no_point;
  rules::Hub hub(segments[segment].entry_edge());
  for (; length > 0; --length, segment = next[segment]) hub.add(segments[segment].exit_edge());
  return hub.sample();
}

/// Only two chains that end in one saddle can be out of order, and they are neighbours.
TRANSECT_RULE std::size_t swapped(const Chain* chains, std::size_t count, std::size_t i) {
  if (i + 1 < count && chains[i + 1].order < chains[i].order) return i + 1;
  return i > 0 && chains[i].order < chains[i - 1].order ? i - 1 : i;
}

/// Allocates the lines and fills in all but their vertices. `starts` gets each chain's first
/// vertex.
Contours number_lines(Stream& stream, const Chain* chains, std::size_t count,
                      std::uint32_t* starts) {
  // Lines in the high half and vertices in the low half, so that one scan counts both.
  const Numbering<std::uint64_t> numbers =
      number<std::uint64_t>(stream, count, [=] TRANSECT_STEP(std::size_t i) {
        const std::uint64_t vertices = chains[swapped(chains, count, i)].vertex_count;
        return vertices == 0 ? 0 : vertices + (std::uint64_t{1} << 32);
      });
  const std::size_t line_count = numbers.total >> 32;
  Contours lines;
  lines.coords = result<Point<double>>(stream, static_cast<std::uint32_t>(numbers.total));
  lines.offsets = result<std::int64_t>(stream, line_count + 1);
  lines.level_index = result<std::int32_t>(stream, line_count);
  const std::uint64_t* before = numbers.starts.data();
  std::int64_t* offsets = lines.offsets.data();
  std::int32_t* level_index = lines.level_index.data();
  for_each(stream, count + 1, [=] TRANSECT_STEP(std::size_t i) {
    const std::size_t line = before[i] >> 32;
    const auto vertex = static_cast<std::uint32_t>(before[i]);
    if (i < count) {
      const std::size_t chain = swapped(chains, count, i);
      if (chains[chain].vertex_count == 0) return;
      starts[chain] = vertex;
      level_index[line] = chains[chain].order.level;
    }
    offsets[line] = vertex;
  });
  return lines;
}

}  // namespace

ChainedSegments chain_segments(Stream& stream, LinkedSegments linked) {
  const std::uint32_t* next = linked.next.data();
  const std::size_t size = linked.list.size();
  Scratch<Link> ranked = rank_chains(stream, next, size);
  const Link* links = ranked.data();
  Numbering<std::uint32_t> numbers = number<std::uint32_t>(
      stream, size, [=] TRANSECT_STEP(std::size_t i) { return links[i].highest == i; });
  const std::uint32_t* chain_of_highest = numbers.starts.data();

  auto described = scratch<Chain>(stream, numbers.total);
  Chain* chains = described.data();
  const CellSegment* all = linked.list.data();
  for_each(stream, size, [=] TRANSECT_STEP(std::size_t i) {
    const Link link = links[i];
    if (link.position != 0) return;
    const CellSegment first = all[i];
    const bool turn = link.is_loop != 0 && first.exit == rules::right;
    chains[chain_of_highest[link.highest]] = {
        {all[link.highest].cell, turn ? first.exit_edge() : first.entry_edge(), first.level},
        hub_of(all, next, static_cast<std::uint32_t>(i), link.length),
        link.length + 1,
        turn ? 1U : 0U};
  });
  return {std::move(linked.list), std::move(ranked), std::move(numbers.starts),
          std::move(described)};
}

Contours lay_out_lines(Stream& stream, const ChainedSegments& chained, detail::Extras extras) {
  const Chain* chains = chained.chains.data();
  auto first_vertices = scratch<std::uint32_t>(stream, chained.chains.size());
  std::uint32_t* starts = first_vertices.data();
  Contours lines = number_lines(stream, chains, chained.chains.size(), starts);
  if (extras != detail::Extras::none) {
    lines.edges = result<rules::GridEdge>(stream, lines.coords.size());
  }

  const CellSegment* segments = chained.segments.data();
  const Link* links = chained.links.data();
  const std::uint32_t* chain_of_highest = chained.chain_of_highest.data();
  Point<double>* coords = lines.coords.data();
  rules::GridEdge* edges = lines.edges.data();
  for_each(stream, chained.segments.size(), [=] TRANSECT_STEP(std::size_t i) {
    const Link link = links[i];
    const CellSegment segment = segments[i];
    const std::uint32_t chain = chain_of_highest[link.highest];
    if (chains[chain].vertex_count == 0) return;
    const std::uint32_t turn = chains[chain].turn;
    const std::uint32_t position = link.position + (link.position < turn ? link.length : 0) - turn;
    // The last segment also writes where it ends, which in a loop is the first vertex again.
    for (std::uint32_t end = 0; end < (position + 1 == link.length ? 2U : 1U); ++end) {
      const rules::GridEdge edge = end == 0 ? segment.entry_edge() : segment.exit_edge();
      const std::uint32_t vertex = starts[chain] + position + end;
      coords[vertex] = Unplaced{edge, static_cast<std::uint64_t>(segment.level)}.disguised();
      if (edges != nullptr) edges[vertex] = edge;
    }
  });
  return lines;
}

}  // namespace transect::TRANSECT_KERNELS
