#include "polygon/plane_graph.hpp"

#include <algorithm>
#include <numeric>

#include "runtime/interrupt.hpp"
#include "transect/error.hpp"

namespace transect::polygon {

void check_graph_size(std::size_t count) {
  if (count >= vertex_limit) throw InvalidInput("has 2^28 vertices and crossings, or more");
}

void PlaneGraph::index_edges() {
  first_edge.assign(points.size() + 1, 0);
  for (const Edge& edge : edges) ++first_edge[edge.low + 1];
  std::partial_sum(first_edge.begin(), first_edge.end(), first_edge.begin());
}

Index PlaneGraph::edge_between(Index a, Index b) const {
  const auto [low, high] = std::minmax(a, b);
  const std::span rising(edges.data() + first_edge[low], edges.data() + first_edge[low + 1]);
  return static_cast<Index>(&*std::ranges::lower_bound(rising, high, {}, &Edge::high) -
                            edges.data());
}

Array<Index> PlaneGraph::degrees() const {
  Array<Index> degree(points.size(), 0);
  for (const Edge& edge : edges) {
    ++degree[edge.low];
    ++degree[edge.high];
  }
  return degree;
}

void PlaneGraph::merge_repeated_edges() {
  Index kept = 0;
  for (Index v = 0; v < size(); ++v) {
    check_interrupt_at(v);
    const std::span rising(edges.data() + first_edge[v], edges.data() + first_edge[v + 1]);
    if (rising.size() > 1) std::ranges::sort(rising, {}, &Edge::high);
    first_edge[v] = kept;
    for (const Edge edge : rising) {
      if (kept > first_edge[v] && edges[kept - 1].high == edge.high) {
        edges[kept - 1].weight += edge.weight;
      } else {
        edges[kept++] = edge;
      }
    }
  }
  first_edge.back() = kept;
  edges.resize(kept);
}

void PlaneGraph::drop_weightless_edges() {
  const std::size_t count = edges.size();
  edges.erase_if([](const Edge& edge) { return edge.weight == 0; });
  if (edges.size() != count) index_edges();
}

void GraphBuilder::start(Path points, PlaneGraph& graph, const Workers* workers) {
  check_graph_size(points.size());
  edges_.clear();
  edges_.reserve(points.size());
  vertex_of_.resize(points.size());
  graph.points.resize(points.size());
  if (points.empty()) return;
  const auto sorted = sorter_.sort(points, workers);
  Index latest = 0;
  Vertex previous = sorted[0].point;
  for (const NumberedPoint& item : sorted) {
    latest += item.point == previous ? 0 : 1;
    graph.points[latest] = previous = item.point;
    vertex_of_[item.number] = latest;
  }
  graph.points.resize(latest + 1);
}

void GraphBuilder::connect_path(std::size_t first, std::size_t count, bool closed, int weight) {
  for (std::size_t i = first + 1; i < first + count; ++i) connect(i - 1, i, weight);
  if (closed && count > 1) connect(first + count - 1, first, weight);
}

void GraphBuilder::finish(PlaneGraph& graph) {
  check_graph_size(edges_.size());
  Array<Index>& first = graph.first_edge;
  first.assign(graph.points.size() + 1, 0);
  for (const Edge& edge : edges_) ++first[edge.low];
  std::partial_sum(first.begin(), first.end(), first.begin());
  graph.edges.resize(edges_.size());
  for (std::size_t i = 0; i < edges_.size(); ++i) {
    check_interrupt_at(i);
    // In a large graph, both of these are out of the cache.
    if (i + 32 < edges_.size()) {
      __builtin_prefetch(&first[edges_[i + 32].low]);
      __builtin_prefetch(&graph.edges[first[edges_[i + 16].low] - 1]);
    }
    graph.edges[--first[edges_[i].low]] = edges_[i];
  }
}

void GraphBuilder::build(const Rings& rings, PlaneGraph& graph, std::span<const int> weights) {
  start(rings.vertices(), graph);
  for (std::size_t i = 0; i < rings.size(); ++i) {
    connect_path(rings.start_of(i), rings[i].size(), true, weights.empty() ? 1 : weights[i]);
  }
  finish(graph);
}

}  // namespace transect::polygon
