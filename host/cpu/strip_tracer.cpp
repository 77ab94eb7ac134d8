#include "cpu/strip_tracer.hpp"

#include <algorithm>

namespace transect::cpu {

using rules::GridEdge;
using rules::GridPoint;

void StripTracer::trace(Strip& strip, VertexPool& pool) {
  graph_.link(strip.first_row, strip.last_row);
  const std::span<CrossingGraph::Crossing> crossings = graph_.crossings();
  if (crossings.empty()) return;
  if (edges_.size() < crossings.size()) {
    edges_ = Buffer<GridEdge>(2 * crossings.size());
    levels_ = Buffer<std::int32_t>(edges_.size());
  }
  unplaced_ = pool.take(crossings.size());

  strip.fragments.reserve(graph_.heads().size());
  for (const std::uint32_t head : graph_.heads()) {
    if (crossings[head].next != CrossingGraph::none) add_fragment(follow(head, false), strip);
  }
  std::sort(strip.top.begin(), strip.top.end());
  std::sort(strip.bottom.begin(), strip.bottom.end());

  // What is left is loops, and each is met first at the crossing where it must start.
  for (std::uint32_t first = 0; first < crossings.size(); ++first) {
    if (crossings[first].next == CrossingGraph::none) continue;
    const Path path = follow(first, true);
    if (common_pivot(path) != rules::no_point) continue;
    strip.lines.push_back({{path.last_cell, path.edges.front(), path.level},
                           path.vertices,
                           nullptr,
                           path.edges.size() + 1});
  }
  place_waiting();
}

/// Unlinks the crossings that it passes.
StripTracer::Path StripTracer::follow(std::uint32_t first, bool closed) {
  constexpr std::size_t worth_placing = 1024;  // Still in the first-level cache.
  if (waiting_ >= worth_placing) place_waiting();

  CrossingGraph::Crossing* crossings = graph_.crossings().data();
  CrossingGraph::Decoder decoder = graph_.decoder();
  const std::int32_t level = graph_.level(first);
  GridEdge* edges = edges_.data() + waiting_;
  std::int32_t* levels = levels_.data() + waiting_;
  std::uint32_t count = 0;
  std::uint32_t last_entry = 0;
  std::uint64_t lowest = ~std::uint64_t{0};  // The crossing, then its position.
  std::uint32_t at = first;
  for (std::uint32_t next = 0; (next = crossings[at].next) != CrossingGraph::none; at = next) {
    const std::uint32_t entry = crossings[at].entry;
    crossings[at].next = CrossingGraph::none;
    last_entry = rules::greater(last_entry, entry);
    lowest = rules::lesser(lowest, std::uint64_t{at} << 32 | count);
    edges[count] = decoder.edge(entry);
    levels[count++] = level;
  }
  if (!closed) {
    edges[count] = decoder.edge(crossings[at].entry);
    levels[count++] = level;
  }
  const Path path{{edges, count},
                  unplaced_ + waiting_,
                  level,
                  decoder.cell(last_entry),
                  static_cast<std::uint32_t>(lowest)};
  waiting_ += count;
  return path;
}

GridPoint StripTracer::common_pivot(const Path& path) const {
  if (path.edges.size() > rules::most_dot_segments) return rules::no_point;
  const GridPoint pivot = field_.pivot(path.edges.front(), path.level);
  const auto shares_it = [&](GridEdge edge) { return field_.pivot(edge, path.level) == pivot; };
  return pivot != rules::no_point && std::ranges::all_of(path.edges.subspan(1), shares_it)
             ? pivot
             : rules::no_point;
}

void StripTracer::add_fragment(const Path& path, Strip& strip) const {
  const auto index = static_cast<std::uint32_t>(strip.fragments.size());
  const auto waits = [&](GridEdge edge, bool is_head) {
    const std::int32_t row = rules::row_of(rules::start_of(edge));
    if (rules::runs_down(edge) || (row != strip.first_row && row != strip.last_row)) return false;
    (row == strip.first_row ? strip.top : strip.bottom)
        .push_back({edge, path.level, is_head, index});
    return true;
  };
  strip.fragments.push_back({.vertices = path.vertices,
                             .segments = static_cast<std::uint32_t>(path.edges.size() - 1),
                             .level = path.level,
                             .first_edge = path.edges.front(),
                             .lowest_edge = path.edges[path.lowest_at],
                             .lowest_at = path.lowest_at,
                             .last_cell = path.last_cell,
                             .pivot = common_pivot(path),
                             .head_waits = waits(path.edges.front(), true),
                             .tail_waits = waits(path.edges.back(), false)});
}

void StripTracer::place_waiting() {
  field_.place(edges_.data(), levels_.data(), waiting_, unplaced_);
  unplaced_ += waiting_;
  waiting_ = 0;
}

}  // namespace transect::cpu
