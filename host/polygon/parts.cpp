#include "polygon/parts.hpp"

#include <algorithm>

#include "runtime/interrupt.hpp"

namespace transect::polygon {

/// For each part, calls `cross(h)` for the diagonals of a tree that spans it, and then
/// `finish(boundary)` with its boundary half-edges.
template <class Cross, class Finish>
void Parts::flood(const Mesh& mesh, const Cross& cross, const Finish& finish) {
  part_of_.assign(mesh.origin.size() / 3, none);
  pending_.resize(part_of_.size() + 1);
  boundary_.resize(mesh.origin.size() + 1);
  for (Index seed = 0, part = 0; seed < std::ssize(part_of_); ++seed) {
    if (part_of_[seed] != none) continue;
    part_of_[seed] = part;
    pending_[0] = seed;
    std::size_t sides = 0;
    // Both lists are always written to, and grow by 0 or 1: a branch could not be predicted.
    for (std::size_t waiting = 1; waiting > 0;) {
      const Index first = 3 * pending_[--waiting];
      check_interrupt_at(first / 3);
      for (Index h = first; h < first + 3; ++h) {
        const Index opposite = mesh.opposite[h];
        boundary_[sides] = h;
        sides += opposite == none;
        const Index beyond = (opposite + (opposite == none) * (h - none)) / 3;
        const bool fresh = std::exchange(part_of_[beyond], part) == none;
        pending_[waiting] = beyond;
        waiting += fresh;
        if (fresh) cross(h);
      }
    }
    finish(std::span(boundary_).first(sides));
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
    check_interrupt_at(h);
    const Index v = mesh.origin[h];
    if (place_in_trail_[v] != none) end_loop(points, place_in_trail_[v]);
    place_in_trail_[v] = static_cast<Index>(trail_.size());
    trail_.push_back(v);
    h = Mesh::next(h);
    if (const Index only = leaving_[mesh.origin[h]]; only != several) h = only;
    while (mesh.opposite[h] != none) h = Mesh::next(mesh.opposite[h]);
  }
  end_loop(points, 0);
}

void Parts::write_part(const Mesh& mesh, Path points, std::span<const Index> boundary,
                       PieceList& pieces) {
  for (const Index h : boundary) {
    Index& leaving = leaving_[mesh.origin[h]];
    leaving = leaving == none ? h : several;
  }
  loops_.clear();
  for (const Index h : boundary) {
    if (followed_[h] == 0) follow_boundary(mesh, points, h);
  }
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
  leaving_.assign(interior.points().size(), none);
  flood(
      mesh, [](Index) {},
      [&](auto boundary) { write_part(mesh, interior.points(), boundary, pieces); });
}

// Without the diagonals of a spanning tree a part is one face, and those that stay are its cuts.
void Parts::write_keyholes(Interior& interior, PieceList& pieces) {
  faces_.reset(interior.points(), interior.mesh());
  flood(interior.mesh(), [&](Index h) { faces_.remove(h); }, [](auto) {});
  faces_.trace_rings([&](Path ring) { pieces.add_piece(ring); });
}

}  // namespace transect::polygon
