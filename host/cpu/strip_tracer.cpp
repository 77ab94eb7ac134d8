#include "cpu/strip_tracer.hpp"

#include <memory>

namespace transect::cpu {

using rules::GridEdge;

void StripTracer::trace(Strip& strip) {
  graph_.link(strip.first_row, strip.last_row);
  const std::span<CrossingGraph::Crossing> crossings = graph_.crossings();
  if (crossings.empty()) return;
  field_.prepare_to_place(strip.first_row, strip.last_row, crossings.size());
  if (levels_.size() < crossings.size()) {
    levels_ = Buffer<std::int32_t>(2 * crossings.size());
    if (!storage_.keeps_edges) own_edges_ = Buffer<GridEdge>(levels_.size());
  }
  waiting_coords_ = storage_.coords.take(crossings.size());
  waiting_edges_ = storage_.keeps_edges ? storage_.edges.take(crossings.size()) : own_edges_.data();

  Fragment* fragment = storage_.fragments.take(graph_.heads().size());
  strip.fragments.reserve(graph_.heads().size());
  for (const std::uint32_t head : graph_.heads()) {
    if (crossings[head].next == CrossingGraph::none) continue;
    const Path path = follow(head, false);
    strip.add(*std::construct_at(fragment++, Fragment{path.summary, path.vertices}),
              path.last_edge);
  }
  strip.sort_ends();

  // What is left is loops, and each is met first at the crossing where it must start.
  loops_.clear();
  for (std::uint32_t first = 0; first < crossings.size(); ++first) {
    if (crossings[first].next == CrossingGraph::none) continue;
    const Path path = follow(first, true);
    if (path.summary.pivot != rules::no_point) continue;
    loops_.push_back({path.summary.order, path.summary.segments + 1, path.vertices});
  }
  strip.lines.reserve(loops_.size() + strip.fragments.size());
  strip.lines.append(loops_);
  place_waiting();
}

/// Unlinks the crossings that it passes.
inline StripTracer::Path StripTracer::follow(std::uint32_t first, bool closed) {
  constexpr std::size_t worth_placing = 1024;  // Still in the first-level cache.
  if (waiting_ >= worth_placing) place_waiting();

  CrossingGraph::Crossing* crossings = graph_.crossings().data();
  CrossingGraph::Decoder decoder = graph_.decoder();
  const std::int32_t level = graph_.level(first);
  GridEdge* edges = waiting_edges_ + waiting_;
  std::int32_t* levels = levels_.data() + waiting_;
  std::uint32_t count = 0;
  std::uint32_t last_entry = 0;
  // The lowest crossing, then its position. If a loop must start on this path, it is there.
  std::uint64_t lowest = ~std::uint64_t{0};
  std::uint32_t at = first;
  for (std::uint32_t next = 0; (next = crossings[at].next) != CrossingGraph::none; at = next) {
    const std::uint32_t entry = crossings[at].entry;
    crossings[at].next = CrossingGraph::none;
    last_entry = rules::greater(last_entry, entry);
    lowest = rules::lesser(lowest, std::uint64_t{at} << 32 | count);
    edges[count] = decoder.edge(entry);
    levels[count++] = level;
  }
  const std::size_t segments = count;
  if (!closed) {
    edges[count] = decoder.edge(crossings[at].entry);
    levels[count++] = level;
  }
  const auto lowest_at = static_cast<std::uint32_t>(lowest);
  const Vertices vertices{waiting_coords_ + waiting_, storage_.keeps_edges ? edges : nullptr};
  waiting_ += count;
  return {{{decoder.cell(last_entry), edges[0], level},
           segments,
           edges[lowest_at],
           lowest_at,
           rules::pivot_of(field_, edges, count, level)},
          vertices,
          edges[count - 1]};
}

void StripTracer::place_waiting() {
  field_.place(waiting_edges_, levels_.data(), waiting_, waiting_coords_);
  waiting_coords_ += waiting_;
  if (storage_.keeps_edges) waiting_edges_ += waiting_;
  waiting_ = 0;
}

}  // namespace transect::cpu
