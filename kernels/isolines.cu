// From linked segments to ordered lines. Segments are numbered by cell and level, so taking lines
// in the order of their highest-numbered segments needs no sort.
#include "backend/refusals.hpp"
#include "chains.hpp"
#include "device.hpp"
#include "primitives.hpp"
#include "segments.hpp"

namespace transect::TRANSECT_KERNELS {
namespace {

struct Chain {
  rules::LineOrder order;
  std::uint32_t vertex_count;  ///< 0 for a dot.
  /// 1 for a loop whose lowest grid edge is where its lowest segment ends, not where it starts.
  std::uint32_t turn;
};

/// The linked and ranked segments.
struct Ranked {
  const CellSegment* segments;
  const std::uint32_t* next;
  const Link* links;
  const std::uint32_t* chain_of_highest;
  std::size_t size;
};

template <class Sample>
TRANSECT_RULE bool is_dot(const rules::RasterField<Sample>& field, const Ranked& ranked,
                          std::uint32_t segment, std::uint32_t length) {
  if (length > rules::most_dot_segments) return false;
  const std::int32_t level = ranked.segments[segment].level;
  const rules::GridPoint pivot = field.pivot(ranked.segments[segment].entry_edge(), level);
  if (pivot == rules::no_point) return false;
  for (; length > 0; --length, segment = ranked.next[segment]) {
    if (field.pivot(ranked.segments[segment].exit_edge(), level) != pivot) return false;
  }
  return true;
}

template <class Sample>
void describe_chains(Stream& stream, rules::RasterField<Sample> field, Ranked ranked,
                     Chain* chains) {
  for_each(stream, ranked.size, [=] TRANSECT_STEP(std::size_t i) {
    const Link link = ranked.links[i];
    if (link.position != 0) return;
    const auto first = static_cast<std::uint32_t>(i);
    const CellSegment segment = ranked.segments[first];
    const bool turn = link.is_loop != 0 && segment.exit == rules::right;
    chains[ranked.chain_of_highest[link.highest]] = {
        {ranked.segments[link.highest].cell, turn ? segment.exit_edge() : segment.entry_edge(),
         segment.level},
        is_dot(field, ranked, first, link.length) ? 0 : link.length + 1,
        turn ? 1U : 0U};
  });
}

/// Only two chains that end in one saddle can be out of order, and they are neighbours.
TRANSECT_RULE std::size_t swapped(const Chain* chains, std::size_t count, std::size_t i) {
  if (i + 1 < count && chains[i + 1].order < chains[i].order) return i + 1;
  return i > 0 && chains[i].order < chains[i - 1].order ? i - 1 : i;
}

/// Allocates the lines and fills in all but their vertices. `starts` gets each chain's first
/// vertex.
DeviceLines lay_out(Stream& stream, const Chain* chains, std::size_t count, const double* levels,
                    std::uint32_t* starts) {
  // Lines in the high half and vertices in the low half, so that one scan counts both.
  const Numbering<std::uint64_t> numbers =
      number<std::uint64_t>(stream, count, [=] TRANSECT_STEP(std::size_t i) {
        const std::uint64_t vertices = chains[swapped(chains, count, i)].vertex_count;
        return vertices == 0 ? 0 : vertices + (std::uint64_t{1} << 32);
      });
  const std::size_t line_count = numbers.total >> 32;
  DeviceLines lines{scratch<Point<double>>(stream, static_cast<std::uint32_t>(numbers.total)),
                    scratch<std::int64_t>(stream, line_count + 1),
                    scratch<double>(stream, line_count)};
  const std::uint64_t* before = numbers.starts.data();
  std::int64_t* offsets = lines.offsets.data();
  double* level = lines.level.data();
  for_each(stream, count + 1, [=] TRANSECT_STEP(std::size_t i) {
    const std::size_t line = before[i] >> 32;
    const auto vertex = static_cast<std::uint32_t>(before[i]);
    if (i < count) {
      const std::size_t chain = swapped(chains, count, i);
      if (chains[chain].vertex_count == 0) return;
      starts[chain] = vertex;
      level[line] = levels[chains[chain].order.level];
    }
    offsets[line] = vertex;
  });
  return lines;
}

template <class Sample>
void place_vertices(Stream& stream, rules::RasterField<Sample> field, Ranked ranked,
                    const Chain* chains, const std::uint32_t* starts, Point<double>* coords) {
  auto crowded_buffer = scratch<rules::GridEdge>(stream, 1);
  rules::GridEdge* crowded = crowded_buffer.data();
  for_each(stream, 1, [=] TRANSECT_STEP(std::size_t) { *crowded = rules::no_point; });
  for_each(stream, ranked.size, [=] TRANSECT_STEP(std::size_t i) {
    const Link link = ranked.links[i];
    const CellSegment segment = ranked.segments[i];
    const std::uint32_t chain = ranked.chain_of_highest[link.highest];
    const std::uint32_t turn = chains[chain].turn;
    const std::uint32_t position = link.position + (link.position < turn ? link.length : 0) - turn;
    // The last segment also writes where it ends, which in a loop is the first vertex again.
    for (std::uint32_t end = 0; end < (position + 1 == link.length ? 2U : 1U); ++end) {
      const rules::GridEdge edge = end == 0 ? segment.entry_edge() : segment.exit_edge();
      const Point<double> vertex = field.vertex(edge, segment.level);
      if (std::isnan(vertex.x)) atomic_min(crowded, edge);
      if (chains[chain].vertex_count != 0) coords[starts[chain] + position + end] = vertex;
    }
  });
  if (!rules::has_room(field.level_count, field.spacing.step)) {
    const rules::GridEdge edge = fetch(stream, crowded);
    if (edge != rules::no_point) detail::refuse_crowded_edge(edge);
  }
}

Numbering<std::uint32_t> number_chains(Stream& stream, const Link* links, std::size_t size) {
  return number<std::uint32_t>(stream, size,
                               [=] TRANSECT_STEP(std::size_t i) { return links[i].highest == i; });
}

}  // namespace

DeviceLines Device::isolines(const rules::AnyRasterField& raster) {
  const SegmentGraph graph = link_segments(*this, raster);
  const DeviceBuffer<Link> links = rank_chains(*this, graph.next);
  const Numbering<std::uint32_t> numbers = number_chains(*this, links.data(), links.size());
  const Ranked ranked{graph.segments.data(), graph.next.data(), links.data(), numbers.starts.data(),
                      links.size()};
  auto chains = scratch<Chain>(*this, numbers.total);
  auto starts = scratch<std::uint32_t>(*this, numbers.total);
  return std::visit(
      [&](const auto& field) {
        describe_chains(*this, field, ranked, chains.data());
        DeviceLines lines =
            lay_out(*this, chains.data(), chains.size(), field.levels, starts.data());
        place_vertices(*this, field, ranked, chains.data(), starts.data(), lines.coords.data());
        return lines;
      },
      raster);
}

}  // namespace transect::TRANSECT_KERNELS
