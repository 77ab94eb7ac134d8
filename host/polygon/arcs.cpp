#include "polygon/arcs.hpp"

#include <algorithm>
#include <tuple>

#include "polygon/slabs.hpp"
#include "polygon/tangle.hpp"
#include "runtime/interrupt.hpp"

namespace transect::polygon {
namespace {

class ArcFinder {
 public:
  ArcFinder(const Workers& workers, const Paths& paths) : workers_(workers), paths_(paths) {
    builder_.start(paths.vertices(), graph_, &workers);
    for (std::size_t i = 0; i < paths.size(); ++i) {
      builder_.connect_path(paths_.start_of(i), paths[i].size(), paths.all_rings, 1);
    }
    check_interrupt();
    builder_.finish(graph_);
    graph_.merge_repeated_edges();
    place_.assign(graph_.points.size(), none);
  }

  Arcs run(std::span<const std::uint8_t> pinned) && {
    mark_junctions();
    for (std::size_t i = 0; i < pinned.size(); ++i) {
      if (pinned[i] != 0) stays_[builder_.vertex_of(i)] = 1;
    }
    for (std::size_t i = 0; i < paths_.size(); ++i) mark_ends(i);
    found_.points.reserve(graph_.points.size() + graph_.points.size() / 8);
    for (std::size_t i = 0; i < paths_.size(); ++i) cut_into_arcs(i);
    for (Index v = 0; v < graph_.size(); ++v) {
      if (place_[v] == none) append(v);
    }
    for (Edge& edge : found_.edges) edge = {place_[edge.low], place_[edge.high], 0};
    check_interrupt();
    keep_parallel_arcs_apart();
    found_.place_of.resize(paths_.vertices().size());
    for (std::size_t i = 0; i < found_.place_of.size(); ++i) {
      found_.place_of[i] = place_[builder_.vertex_of(i)];
    }
    return std::move(found_);
  }

 private:
  /// The two ends of an arc, or of an edge that stays.
  struct Span {
    Index low;
    Index high;
    std::size_t inner_vertices;
    std::size_t arc;

    auto operator<=>(const Span&) const = default;
  };

  /// Vertices with other than two neighbours stay, and so do edges that others meet.
  void mark_junctions() {
    const Array<Index> degree = graph_.degrees();
    stays_.resize(degree.size());
    std::ranges::transform(degree, stays_.begin(), [](Index count) { return count != 2; });
    const auto keep_edge = [&](Index edge) {
      stays_[graph_.edges[edge].low] = stays_[graph_.edges[edge].high] = 1;
    };
    // A tangle has crossings in proportion to the square of its edges.
    const std::size_t enough = std::min(graph_.edges.size() + 4096, vertex_limit - 2);
    Meetings meetings = find_meetings_in_slabs(workers_, graph_, enough);
    if (meetings.crossings.size() > enough) {
      // This also keeps the edges at a vertex that an edge holds, so no arc ends there.
      const Array<std::uint8_t> met = find_met_edges(workers_, graph_);
      for (Index edge = 0; edge < std::ssize(met); ++edge) {
        if (met[edge] != 0) keep_edge(edge);
      }
      return;
    }
    for (const Meetings::Crossing& crossing : meetings.crossings) {
      keep_edge(crossing.edge);
      keep_edge(crossing.other);
    }
    // No arc may collapse onto the stretch of an edge between two of the vertices on it.
    std::ranges::sort(meetings.touches);
    Meetings::Touch latest{none, none};
    for (const auto& [edge, vertex] : meetings.touches) {
      keep_edge(edge);
      stays_[vertex] = 1;
      spans_.push_back(
          {latest.edge == edge ? latest.vertex : graph_.edges[edge].low, vertex, 0, 0});
      spans_.push_back({vertex, graph_.edges[edge].high, 0, 0});
      latest = {edge, vertex};
    }
  }

  /// Fills `walk_` with a path's vertices, without repeats in a row or the one that closes a ring.
  void load_walk(std::size_t path) {
    walk_.clear();
    for (std::size_t i = paths_.start_of(path); i < paths_.start_of(path + 1); ++i) {
      if (walk_.empty() || walk_.back() != builder_.vertex_of(i))
        walk_.push_back(builder_.vertex_of(i));
    }
    if (paths_.is_ring(path) && walk_.size() > 1 && walk_.back() == walk_[0]) walk_.pop_back();
  }

  /// The ends of a line stay, as does a vertex at which a path turns back.
  void mark_ends(std::size_t path) {
    load_walk(path);
    if (walk_.empty()) return;
    if (!paths_.is_ring(path)) stays_[walk_[0]] = stays_[walk_.back()] = 1;
    for (std::size_t i = 0, before = walk_.size() - 1; i < walk_.size(); before = i++) {
      if (walk_[before] == walk_[i + 1 < walk_.size() ? i + 1 : 0]) stays_[walk_[i]] = 1;
    }
  }

  void append(Index v) {
    place_[v] = static_cast<Index>(found_.points.size());
    found_.points.push_back(graph_.points[v]);
    found_.kept.push_back(stays_[v]);
  }

  void cut_into_arcs(std::size_t path) {
    load_walk(path);
    if (walk_.size() < 2) return;
    bool is_free_ring = false;
    if (paths_.is_ring(path)) {
      Index* start = std::ranges::find_if(walk_, [&](Index v) { return stays_[v] != 0; });
      is_free_ring = start == walk_.end();
      if (is_free_ring) start = std::ranges::min_element(walk_);
      stays_[*start] = 1;
      std::ranges::rotate(walk_, start);
      walk_.push_back(walk_[0]);
    }
    for (std::size_t first = 0, last = 1; last < walk_.size(); ++last) {
      if (stays_[walk_[last]] == 0) continue;
      add_arc(std::span(walk_).subspan(first, last - first + 1), is_free_ring);
      first = last;
    }
  }

  void add_arc(std::span<const Index> arc, bool is_free_ring) {
    if (arc.size() > 2 && place_[arc[1]] != none) return;
    const auto [low, high] = std::minmax(arc.front(), arc.back());
    spans_.push_back({low, high, arc.size() - 2, found_.arcs.size()});
    if (arc.size() == 2) return found_.edges.push_back({low, high, 0});
    const std::size_t first = found_.points.size();
    for (const Index v : arc) append(v);
    found_.arcs.push_back({first, first + arc.size() - 1, low == high ? 2 : 0, is_free_ring});
  }

  /// Of the arcs between two vertices, only the shortest may become a single edge.
  void keep_parallel_arcs_apart() {
    std::ranges::sort(spans_);
    for (std::size_t i = 1; i < spans_.size(); ++i) {
      const Span& span = spans_[i];
      if (span.inner_vertices > 0 && span.low == spans_[i - 1].low &&
          span.high == spans_[i - 1].high) {
        found_.arcs[span.arc].forced = std::max(found_.arcs[span.arc].forced, 1);
      }
    }
  }

  const Workers& workers_;
  const Paths& paths_;
  GraphBuilder builder_;
  PlaneGraph graph_;
  Array<std::uint8_t> stays_;  ///< By vertex of the graph.
  Array<Index> place_;         ///< Likewise.
  Array<Index> walk_;
  Array<Span> spans_;
  Arcs found_;
};

}  // namespace

Arcs find_arcs(const Workers& workers, const Paths& paths, std::span<const std::uint8_t> pinned) {
  return ArcFinder(workers, paths).run(pinned);
}

}  // namespace transect::polygon
