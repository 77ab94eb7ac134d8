#include "polygon/line_faces.hpp"

#include <algorithm>

#include "polygon/noding.hpp"
#include "runtime/bucket_sort.hpp"
#include "runtime/interrupt.hpp"

namespace transect::polygon {

void LineFaces::link_half_edges() {
  ends_.assign(graph_.points.size(), 0);
  by_vertex_.resize(2 * graph_.edges.size());
  next_.resize(by_vertex_.size());
  distribute([](std::size_t h) { return static_cast<Index>(h); },
             [&](Index h) { return start_of(h); }, ends_, std::span(by_vertex_));
  const Path points = graph_.points;
  for (Index v = 0; v < graph_.size(); ++v) {
    check_interrupt_at(v);
    const auto halves = std::span(by_vertex_).first(ends_[v]).subspan(v == 0 ? 0 : ends_[v - 1]);
    if (halves.size() > 2 || v == 0) {
      std::ranges::sort(halves, [&](Index g, Index h) {
        if (g % 2 != h % 2) return g % 2 == 0;
        return orientation(points[v], points[start_of(g ^ 1)], points[start_of(h ^ 1)]) > 0;
      });
    }
    for (std::size_t i = 0; i < halves.size(); ++i) {
      next_[halves[i] ^ 1] = halves[i + 1 == halves.size() ? 0 : i + 1];
    }
  }
}

void LineFaces::load(Path line) {
  faces_.clear();
  roles_.clear();
  builder_.start(line, graph_);
  builder_.connect_path(0, line.size(), false, 0);
  builder_.finish(graph_);
  graph_.has_walls = true;
  if (graph_.edges.size() > 1) node_edges(graph_);
  if (graph_.edges.empty()) return;
  link_half_edges();
  // Snap rounding may have moved the line's ends.
  const auto nearest_to = [&](const Vertex& end) {
    const auto distance = [&](const Vertex& p) {
      return std::max(std::fabs(p.x - end.x), std::fabs(p.y - end.y));
    };
    return std::ranges::min_element(graph_.points, {}, distance) - graph_.points.begin();
  };
  const std::pair line_ends(nearest_to(line.front()), nearest_to(line.back()));
  for (const Index first : by_vertex_) {
    if (next_[first] == none) continue;
    for (Index h = first; next_[h] != none; h = std::exchange(next_[h], none)) {
      check_interrupt_at(h);
      const Index v = start_of(h);
      const bool is_loose = ends_[v] - (v == 0 ? 0 : ends_[v - 1]) == 1;
      faces_.coords.push_back(graph_.points[v]);
      roles_.push_back(is_loose && (v == line_ends.first || v == line_ends.second) ? Role::line_end
                                                                                   : Role::corner);
    }
    faces_.end_ring();
  }
}

}  // namespace transect::polygon
