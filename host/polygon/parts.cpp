#include "polygon/parts.hpp"

#include <algorithm>

namespace transect::polygon {

/// For each part, calls `cross(h)` for the diagonals of a tree that spans it, and then `finish()`
/// with its boundary half-edges in `boundary_`.
template <class Cross, class Finish>
void Parts::flood(const Mesh& mesh, const Cross& cross, const Finish& finish) {
  part_of_.assign(mesh.origin.size() / 3, none);
  for (Index seed = 0, part = 0; seed < std::ssize(part_of_); ++seed) {
    if (part_of_[seed] != none) continue;
    part_of_[seed] = part;
    boundary_.clear();
    for (pending_.assign(1, seed); !pending_.empty();) {
      const Index first = 3 * pending_.back();
      pending_.pop_back();
      for (Index h = first; h < first + 3; ++h) {
        const Index twin = mesh.twin[h];
        if (twin == none) {
          boundary_.push_back(h);
        } else if (std::exchange(part_of_[twin / 3], part) == none) {
          pending_.push_back(twin / 3);
          cross(h);
        }
      }
    }
    finish();
    ++part;
  }
}

/// Takes the end of the trail, from `start` on, as a ring.
void Parts::end_loop(Path points, std::size_t start) {
  const auto loop = std::span(trail_).subspan(start);
  for (const Index v : loop) place_in_trail_[v] = none;
  // The two sides of a wall that does not divide the part make loops of two vertices.
  if (loop.size() >= 3) {
    std::ranges::rotate(loop, std::ranges::min_element(loop));
    if (orientation(points[loop.back()], points[loop[0]], points[loop[1]]) > 0) {
      shell_ = loops_.rings().size();
    }
    for (const Index v : loop) loops_.coords.push_back(points[v]);
    loops_.end_ring();
  }
  trail_.resize(start);
}

/// A boundary that comes back to a vertex is split there, as OGC rings must not touch themselves.
void Parts::follow_boundary(const Mesh& mesh, Path points, Index first) {
  for (Index h = first; followed_[h] == 0;) {
    followed_[h] = 1;
    const Index v = mesh.origin[h];
    if (place_in_trail_[v] != none) end_loop(points, place_in_trail_[v]);
    place_in_trail_[v] = static_cast<Index>(trail_.size());
    trail_.push_back(v);
    for (h = Mesh::next(h); mesh.twin[h] != none;) h = Mesh::next(mesh.twin[h]);
  }
  end_loop(points, 0);
}

void Parts::write_part(const Mesh& mesh, Path points, PieceList& pieces) {
  loops_.clear();
  for (const Index h : boundary_) follow_boundary(mesh, points, h);
  const Rings loops = loops_.rings();
  pieces.add_ring(loops[shell_]);
  for (std::size_t i = 0; i < loops.size(); ++i) {
    if (i != shell_) pieces.add_ring(loops[i]);
  }
  pieces.end_piece();
}

void Parts::write_polygons(Interior& interior, PieceList& pieces) {
  const Mesh& mesh = interior.mesh();
  followed_.assign(mesh.origin.size(), 0);
  place_in_trail_.assign(interior.points().size(), none);
  flood(mesh, [](Index) {}, [&] { write_part(mesh, interior.points(), pieces); });
}

// Without the diagonals of a spanning tree a part is one face, and those that stay are its cuts.
void Parts::write_keyholes(Interior& interior, PieceList& pieces) {
  faces_.reset(interior.points(), interior.mesh());
  flood(interior.mesh(), [&](Index h) { faces_.remove(h); }, [] {});
  faces_.trace_rings([&](Path ring) { pieces.add_piece(ring); });
}

}  // namespace transect::polygon
