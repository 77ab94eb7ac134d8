#pragma once

#include "polygon/rings.hpp"
#include "polygon/sweep_sort.hpp"

namespace transect::polygon {

/// An edge between two vertices of a graph, `low` being swept first.
struct Edge {
  Index low;
  Index high;
  int weight;  ///< The winding number on its left less that on its right.
};

/// Distinct points in sweep order, and straight edges between them, which may cross.
struct PlaneGraph {
  Array<Vertex> points;
  Array<Edge> edges;        ///< Ordered by `low`.
  Array<Index> first_edge;  ///< Where each point's rising edges start, then their end.
  bool has_walls = false;   ///< Edges of weight 0 are walls, which noding keeps.

  [[nodiscard]] Index size() const { return static_cast<Index>(points.size()); }
  [[nodiscard]] Segment<double> segment(Index edge) const {
    return {points[edges[edge].low], points[edges[edge].high]};
  }

  /// There is one, and repeated edges have been merged.
  [[nodiscard]] Index edge_between(Index a, Index b) const;

  /// The number of edges at each point.
  [[nodiscard]] Array<Index> degrees() const;

  /// Makes one edge of those that have the same ends, adding up their weights.
  void merge_repeated_edges();
  void drop_weightless_edges();
  /// Fills `first_edge`.
  void index_edges();
};

/// Builds graphs, keeping its memory from one to the next.
class GraphBuilder {
 public:
  /// Begins a graph with these points, which may repeat and must not be the graph's own.
  void start(Path points, PlaneGraph& graph, const Workers* workers = nullptr);
  /// The graph's number for one of the points that it was started with.
  [[nodiscard]] Index vertex_of(std::size_t point) const { return vertex_of_[point]; }
  /// Adds an edge between two of the starting points, unless they are equal.
  void connect(std::size_t from, std::size_t to, int weight) {
    const Index a = vertex_of_[from];
    const Index b = vertex_of_[to];
    if (a != b) edges_.push_back({a < b ? a : b, a < b ? b : a, a < b ? weight : -weight});
  }
  /// Connects `count` starting points in turn, from `first` on.
  void connect_path(std::size_t first, std::size_t count, bool closed, int weight);
  void finish(PlaneGraph& graph);

  /// All the steps for closed rings, each of weight 1 unless there are `weights`.
  void build(const Rings& rings, PlaneGraph& graph, std::span<const int> weights = {});

 private:
  SweepSorter sorter_;
  Array<Index> vertex_of_;
  Array<Edge> edges_;
};

/// Throws `InvalidInput` if a graph would have too many vertices or edges to number.
void check_graph_size(std::size_t count);

}  // namespace transect::polygon
