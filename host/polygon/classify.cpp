#include <optional>

#include "polygon/batch.hpp"
#include "polygon/meetings.hpp"
#include "polygon/noding.hpp"
#include "polygon/operations.hpp"
#include "transect/rules/convexity.hpp"

namespace transect::polygon {
namespace {

class Classifier {
 public:
  Classes classify(const Rings& rings) {
    const std::size_t edges = connect(rings, [](std::size_t i) { return i == 0; });
    const Meetings meetings = find_meetings(graph_);
    const bool rings_meet =
        graph_.edges.size() != edges || !meetings.touches.empty() || has_junction();

    Classes classes{};
    std::optional<Vertex> crossing;
    if (!meetings.crossings.empty()) crossing = meetings.crossings[0].point.rounded;
    if (rings_meet || crossing) {
      const Array<int> winding = node_edges(graph_);
      if (!crossing) {
        crossing = first_overlap(winding);
        if (crossing && rings.size() > 1) crossing = first_overlap_of_parts(rings, meetings);
      }
      if (!crossing) crossing = crossing_at_a_vertex(rings);
    }
    classes.degenerate =
        std::ranges::all_of(graph_.edges, [](const Edge& edge) { return edge.weight % 2 == 0; });
    classes.self_crossing = crossing.has_value();
    classes.crossing =
        crossing.value_or(Vertex{rules::undefined<double>, rules::undefined<double>});
    classes.weakly_simple = !crossing;
    classes.simple = !crossing && !rings_meet && !classes.degenerate;
    if (classes.simple && rings.size() == 1) judge_shape(rings[0], classes);
    classes.concave = classes.weakly_simple && !classes.convex && !classes.degenerate;
    return classes;
  }

 private:
  /// Makes the graph in which shells wind once and holes back. Returns the edges before merging.
  template <class IsShell>
  std::size_t connect(const Rings& rings, const IsShell& is_shell) {
    builder_.start(rings.vertices(), graph_);
    for (std::size_t i = 0; i < rings.size(); ++i) {
      const bool reversed = (signed_area(rings[i]) < 0) == is_shell(i);
      builder_.connect_path(rings.start_of(i), rings[i].size(), true, reversed ? -1 : 1);
    }
    builder_.finish(graph_);
    const std::size_t edges = graph_.edges.size();
    graph_.merge_repeated_edges();
    return edges;
  }

  /// Takes the rings as several parts: a shell is a ring that has the even-odd region inside it.
  std::optional<Vertex> first_overlap_of_parts(const Rings& rings, const Meetings& meetings) {
    connect(rings, [](std::size_t i) { return i == 0; });
    Array<Index> edge_under(graph_.points.size(), none);
    Array<std::uint8_t> is_touched(graph_.edges.size(), 0);
    for (const auto& [edge, vertex] : meetings.touches) {
      edge_under[vertex] = edge;
      is_touched[edge] = 1;
    }
    const auto runs_along_an_edge = [&](Index from, Index to) {
      if (edge_under[from] == none) return false;
      const Segment<double> under = graph_.segment(edge_under[from]);
      return orientation(under.start, under.end, graph_.points[to]) == 0;
    };
    Array<std::uint8_t> is_shell(rings.size(), 1);
    for (std::size_t i = 0; i < rings.size(); ++i) {
      const bool runs_left = signed_area(rings[i]) > 0;
      // An edge that it may share with another ring tells only if it has no other.
      for (std::size_t k = 0, before = rings[i].size() - 1; k < rings[i].size(); before = k++) {
        const Index from = builder_.vertex_of(rings.start_of(i) + before);
        const Index to = builder_.vertex_of(rings.start_of(i) + k);
        if (from == to) continue;
        const Index edge = graph_.edge_between(from, to);
        const int weight = graph_.edges[edge].weight;
        is_shell[i] = (meetings.winding[edge] + ((from < to) == runs_left ? weight : 0)) & 1;
        if (weight % 2 != 0 && is_touched[edge] == 0 && !runs_along_an_edge(from, to) &&
            !runs_along_an_edge(to, from))
          break;
      }
    }
    connect(rings, [&](std::size_t i) { return is_shell[i] != 0; });
    return first_overlap(node_edges(graph_));
  }

  [[nodiscard]] bool has_junction() const {
    return std::ranges::any_of(graph_.degrees(), [](int degree) { return degree > 2; });
  }

  /// A vertex of the noded graph beside a place that is wound about twice or backwards: if possible
  /// one where rings meet.
  [[nodiscard]] std::optional<Vertex> first_overlap(const Array<int>& winding) const {
    const Array<Index> degree = graph_.degrees();
    std::optional<Vertex> found;
    for (std::size_t i = 0; i < winding.size(); ++i) {
      const Edge& edge = graph_.edges[i];
      const auto [least, most] = std::minmax({winding[i], winding[i] + edge.weight});
      if (least >= 0 && most <= 1) continue;
      for (const Index v : {edge.low, edge.high}) {
        if (degree[v] > 2) return graph_.points[v];
      }
      if (!found) found = graph_.points[edge.low];
    }
    return found;
  }

  /// A spike winds about nothing, so only this finds one that crosses a side where there is a
  /// vertex.
  [[nodiscard]] std::optional<Vertex> crossing_at_a_vertex(const Rings& rings) {
    RingList corners;
    for (std::size_t i = 0; i < rings.size(); ++i) {
      append_corners(rings[i], corners.coords);
      corners.end_ring();
    }
    PlaneGraph sides;
    builder_.build(corners.rings(), sides);
    sides.merge_repeated_edges();
    const Meetings meetings = find_meetings(sides, 0);
    if (!meetings.crossings.empty()) return meetings.crossings[0].point.rounded;
    // The sides that pass through one vertex come together.
    for (std::size_t i = 1; i < meetings.touches.size(); ++i) {
      const auto [edge, vertex] = meetings.touches[i];
      const Segment<double> other = sides.segment(meetings.touches[i - 1].edge);
      if (vertex == meetings.touches[i - 1].vertex &&
          orientation(other.start, other.end, sides.segment(edge).end) != 0) {
        return sides.points[vertex];
      }
    }
    return std::nullopt;
  }

  void judge_shape(Path ring, Classes& classes) {
    classes.monotone = is_monotone(ring);
    if (!classes.monotone) return;
    sides_.clear();
    for (std::size_t i = 0, before = ring.size() - 1; i < ring.size(); before = i++) {
      if (!(ring[before] == ring[i])) sides_.push_back({ring[before], ring[i]});
    }
    classes.convex = rules::convexity(sides_.data(), sides_.size()) != rules::Convexity::not_convex;
    int corners = 0;
    for (std::size_t i = 0, before = sides_.size() - 1; i < sides_.size(); before = i++) {
      corners += orientation(sides_[before].start, sides_[i].start, sides_[i].end) != 0 ? 1 : 0;
    }
    classes.triangle = corners == 3;
  }

  GraphBuilder builder_;
  PlaneGraph graph_;
  Array<Segment<double>> sides_;
};

}  // namespace

Buffer<Classes> classify(const Workers& workers, const PolygonView& polygons) {
  return for_each_value<Classifier>(workers, polygons, std::mem_fn(&Classifier::classify));
}

}  // namespace transect::polygon
