#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include "polygon/box_about.hpp"
#include "polygon/delaunay.hpp"
#include "polygon/point_tree.hpp"
#include "polygon/scatter.hpp"
#include "runtime/interrupt.hpp"

namespace transect::polygon {
namespace {

/// A triangulation of one large triangle, into which vertices and then edges are inserted.
class Insertion {
 public:
  explicit Insertion(Path points) : points_(with_far_corners(points)), flipper_(points_, mesh_) {
    const auto count = static_cast<Index>(points.size());
    mesh_ = {{count, count + 1, count + 2}, {none, none, none}};
  }

  /// In rounds that grow fourfold and each keep near points together: Amenta, Choi and Rote,
  /// "Incremental constructions con BRIO".
  void add_vertices(Array<NumberedPoint> entries) {
    constexpr int first_round = 12;
    const PointTree tree(std::move(entries));
    std::array<std::vector<Index>, first_round + 1> rounds;
    for (const auto& entry : tree.entries()) {
      rounds[first_round - scattered_level(entry.number, first_round)].push_back(entry.number);
    }
    for (const std::vector<Index>& round : rounds) {
      for (const Index v : round) {
        check_interrupt_at(v);
        add_vertex(v);
      }
    }
    leaving_.resize(points_.size());
    for (Index h = 0; h < mesh_.half_edges(); ++h) leaving_[mesh_.origin[h]] = h;
  }

  /// Makes sure of an edge that passes through no vertex and crosses no earlier one.
  void add_edge(Index from, Index to) {
    const Index start = wedge_towards(from, to);
    if (head(start) == to) return;
    cavity_.assign(1, start / 3);
    right_.assign({from, head(start)});
    left_.assign({from, mesh_.origin[Mesh::previous(start)]});
    for (Index crossed = Mesh::next(start);;) {
      const Index entry = mesh_.opposite[crossed];
      const Index apex = mesh_.origin[Mesh::previous(entry)];
      cavity_.push_back(entry / 3);
      if (apex == to) break;
      const bool on_left = turn(from, to, apex) > 0;
      (on_left ? left_ : right_).push_back(apex);
      crossed = on_left ? Mesh::next(entry) : Mesh::previous(entry);
    }
    right_.push_back(to);
    left_.push_back(to);
    std::ranges::reverse(left_);
    refill_cavity();
  }

  /// The triangles that the directed edges enclose on their left.
  Mesh enclosed_by(std::span<const std::array<Index, 2>> edges) {
    std::vector<Index> pending;
    for (const auto& [from, to] : edges) pending.push_back(wedge_towards(from, to));
    for (const Index h : pending) mesh_.opposite[h] = none;
    std::vector<Index> place(mesh_.origin.size() / 3, none);
    Mesh inside;
    while (!pending.empty()) {
      const Index first = pending.back() / 3 * 3;
      pending.pop_back();
      if (place[first / 3] != none) continue;
      place[first / 3] = inside.half_edges();
      for (Index h = first; h < first + 3; ++h) {
        inside.origin.push_back(mesh_.origin[h]);
        inside.opposite.push_back(mesh_.opposite[h]);
        if (mesh_.opposite[h] != none) pending.push_back(mesh_.opposite[h]);
      }
    }
    for (Index& opposite : inside.opposite) {
      if (opposite != none) opposite = place[opposite / 3] + opposite % 3;
    }
    return inside;
  }

 private:
  /// Far corners attract few edges. 2^241 still leaves room for the degree of `in_circle`.
  static std::vector<Vertex> with_far_corners(Path points) {
    const double far = std::ldexp(1.0, std::ilogb(largest_coordinate(points)) + 40);
    std::vector<Vertex> all(points.begin(), points.end());
    all.insert(all.end(), {{-far, -far}, {2 * far, -far / 2}, {-far / 2, 2 * far}});
    return all;
  }

  [[nodiscard]] Index head(Index h) const { return mesh_.origin[Mesh::next(h)]; }
  [[nodiscard]] double turn(Index a, Index b, Index c) const {
    return orientation(points_[a], points_[b], points_[c]);
  }

  /// Walks from the latest triangle to the one that holds v, and splits it.
  void add_vertex(Index v) {
    Index h = mesh_.half_edges() - 1;
    for (int passed = 0; passed < 3; ++passed, h = Mesh::next(h)) {
      if (turn(mesh_.origin[h], head(h), v) >= 0) continue;
      h = mesh_.opposite[h];
      passed = 0;
    }
    const Index first = h / 3 * 3;
    const Index a = mesh_.origin[first];
    const Index b = mesh_.origin[first + 1];
    const Index c = std::exchange(mesh_.origin[first + 2], v);
    const Index second = mesh_.half_edges();
    const Index third = second + 3;
    mesh_.origin.append({b, c, v, c, a, v});
    mesh_.opposite.resize(mesh_.origin.size());
    mesh_.join(second, mesh_.opposite[first + 1]);
    mesh_.join(third, mesh_.opposite[first + 2]);
    mesh_.join(first + 1, second + 2);
    mesh_.join(second + 1, third + 2);
    mesh_.join(third + 1, first + 2);
    for (const Index side : {first, second, third}) flipper_.queue(side);
    for (const Index side : {first, second, third}) {
      if (turn(mesh_.origin[side], head(side), v) != 0) continue;
      flipper_.flip(side);  // The vertex is on this edge.
      break;
    }
    flipper_.settle_queued();
  }

  /// The half-edge from one vertex that ends at another, or else the last one clockwise of it.
  [[nodiscard]] Index wedge_towards(Index from, Index to) const {
    for (Index h = leaving_[from];; h = mesh_.opposite[Mesh::previous(h)]) {
      if (head(h) == to) return h;
      if (turn(from, head(h), to) > 0 && turn(from, mesh_.origin[Mesh::previous(h)], to) < 0) {
        return h;
      }
    }
  }

  /// Each side of the cavity is visible from the new edge, so one scan that cuts off convex corners
  /// triangulates it: Toussaint and Avis, "On a convex hull algorithm for polygons".
  void refill_cavity() {
    sides_.clear();
    const auto note = [&](Index h) {
      sides_.push_back({std::min(mesh_.origin[h], head(h)), std::max(mesh_.origin[h], head(h)), h});
    };
    std::ranges::sort(cavity_);
    for (const Index triangle : cavity_) {
      for (Index h = 3 * triangle; h < 3 * triangle + 3; ++h) {
        const Index opposite = mesh_.opposite[h];
        if (opposite != none && !std::ranges::binary_search(cavity_, opposite / 3)) note(opposite);
        mesh_.opposite[h] = none;
      }
    }
    for (std::vector<Index>* chain : {&right_, &left_}) {
      std::vector<Index>& stack = *chain;
      std::size_t size = 0;
      for (const Index v : stack) {
        for (; size >= 2 && turn(stack[size - 2], stack[size - 1], v) > 0; --size) {
          const Index first = 3 * cavity_.back();
          cavity_.pop_back();
          std::ranges::copy(std::array{stack[size - 2], stack[size - 1], v}, &mesh_.origin[first]);
          for (Index h = first; h < first + 3; ++h) {
            leaving_[mesh_.origin[h]] = h;
            note(h);
          }
        }
        stack[size++] = v;
      }
    }
    std::ranges::sort(sides_);
    for (std::size_t i = 1; i < sides_.size(); ++i) {
      const auto [low, high, h] = sides_[i];
      if (sides_[i - 1][0] == low && sides_[i - 1][1] == high) mesh_.join(h, sides_[i - 1][2]);
    }
  }

  std::vector<Vertex> points_;
  Mesh mesh_;
  Flipper flipper_;
  std::vector<Index> leaving_;  ///< By vertex: a half-edge that starts there.
  std::vector<Index> cavity_;
  std::vector<Index> left_;
  std::vector<Index> right_;
  std::vector<std::array<Index, 3>> sides_;  ///< Both ends, then the half-edge.
};

}  // namespace

void rebuild_delaunay(Path points, Mesh& mesh) {
  if (mesh.origin.empty()) return;
  std::vector<std::array<Index, 2>> edges;
  Array<NumberedPoint> vertices;
  std::vector<bool> listed(points.size());
  for (Index h = 0; h < mesh.half_edges(); ++h) {
    if (mesh.opposite[h] != none) continue;
    const Index v = mesh.origin[h];
    edges.push_back({v, mesh.origin[Mesh::next(h)]});
    if (!listed[v]) vertices.push_back({points[v], v});
    listed[v] = true;
  }
  Insertion insertion(points);
  insertion.add_vertices(std::move(vertices));
  // In scattered order, long edges side by side soon shield one another from the same triangles.
  std::ranges::stable_sort(edges, std::greater(),
                           [](const auto& edge) { return scattered_level(edge[0], 12); });
  for (const auto& [from, to] : edges) {
    check_interrupt_at(from);
    insertion.add_edge(from, to);
  }
  mesh = insertion.enclosed_by(edges);
  Flipper(points, mesh).settle_all(std::numeric_limits<std::size_t>::max());
}

}  // namespace transect::polygon
