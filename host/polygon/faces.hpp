#pragma once

#include "polygon/mesh.hpp"
#include "runtime/interrupt.hpp"

namespace transect::polygon {

/// A mesh whose triangles are being merged into larger faces, by removing diagonals.
class Faces {
 public:
  /// Works on the mesh in place.
  void reset(Path points, Mesh& mesh) {
    points_ = points;
    mesh_ = &mesh;
    links_.resize(mesh.origin.size());
    for (Index h = 0; h < half_edges(); h += 3) {
      links_[h] = {h + 1, h + 2};
      links_[h + 1] = {h + 2, h};
      links_[h + 2] = {h, h + 1};
    }
  }

  [[nodiscard]] Index half_edges() const { return mesh_->half_edges(); }
  [[nodiscard]] Index next(Index h) const { return links_[h].next; }
  [[nodiscard]] Index previous(Index h) const { return links_[h].previous; }
  [[nodiscard]] Index opposite(Index h) const { return mesh_->opposite[h]; }
  [[nodiscard]] Index vertex(Index h) const { return mesh_->origin[h]; }
  [[nodiscard]] const Vertex& point(Index h) const { return points_[vertex(h)]; }
  [[nodiscard]] bool present(Index h) const { return next(h) != none; }

  /// The half-edges that start at the neighbours which h's origin would have without h.
  struct Neighbours {
    Index before;
    Index after;
  };
  [[nodiscard]] Neighbours neighbours_without(Index h) const {
    return {previous(h), next(next(opposite(h)))};
  }

  void remove(Index h) {
    const Index t = opposite(h);
    chain(previous(h), next(t));
    chain(previous(t), next(h));
    links_[h].next = links_[t].next = none;
  }

  /// Puts the removed diagonal h back, from the origin of one half-edge to that of another.
  void insert(Index h, Index from, Index to) {
    const Index t = opposite(h);
    mesh_->origin[h] = vertex(from);
    mesh_->origin[t] = vertex(to);
    chain(previous(from), h);
    chain(previous(to), t);
    chain(h, to);
    chain(t, from);
  }

  /// Calls `visit(h)` for each half-edge round a face in turn, then `finish(h)` with one of them.
  /// This uses the faces up.
  template <class Visit, class Finish>
  void trace(const Visit& visit, const Finish& finish) {
    for (Index first = 0; first < half_edges(); ++first) {
      check_interrupt_at(first);
      if (!present(first)) continue;
      for (Index h = first; present(h); h = std::exchange(links_[h].next, none)) visit(h);
      finish(first);
    }
  }

  /// The same, calling `use(ring)` with each face's points, which it may change.
  template <class Use>
  void trace_rings(const Use& use) {
    ring_.clear();
    trace([&](Index h) { ring_.push_back(point(h)); },
          [&](Index) {
            use(ring_);
            ring_.clear();
          });
  }

 private:
  struct Link {
    Index next;
    Index previous;
  };

  void chain(Index first, Index second) {
    links_[first].next = second;
    links_[second].previous = first;
  }

  Path points_;
  Mesh* mesh_ = nullptr;
  Array<Link> links_;
  Array<Vertex> ring_;
};

}  // namespace transect::polygon
