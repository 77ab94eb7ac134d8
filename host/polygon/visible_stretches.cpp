#include "polygon/visible_stretches.hpp"

namespace transect::polygon {

// The triangles that hold the eye form a polygon about it. These two step along its sides.
Index VisibleStretches::side_after(Index h) const {
  for (h = Mesh::next(h); mesh_.side(h, eye_) == 0; h = Mesh::next(h)) {
    h = mesh_.mesh().opposite[h];
    if (h == none) break;
  }
  return h;
}

Index VisibleStretches::side_before(Index h) const {
  for (h = Mesh::previous(h); mesh_.side(h, eye_) == 0; h = Mesh::previous(h)) {
    h = mesh_.mesh().opposite[h];
    if (h == none) break;
  }
  return h;
}

/// Gives up where many lines of sight cross many triangles, as behind a long fence.
bool VisibleStretches::expand(Stretch window) {
  const Mesh& mesh = mesh_.mesh();
  const Vertex eye = eye_;
  windows_.clear();
  // The envelope costs about as much as this.
  for (std::int64_t steps = std::int64_t{4} * mesh.half_edges(); steps > 0; --steps) {
    const Index entry = mesh.opposite[window.half_edge];
    if (entry == none) {
      append_stretch(seen_, window);
      if (windows_.empty()) return true;
      window = windows_.back();
      windows_.pop_back();
      continue;
    }
    const Index left_side = Mesh::previous(entry);
    const Index apex = mesh.origin[left_side];
    const auto turn_from = [&](Index vertex) {
      return orientation(eye, mesh_.point(vertex), mesh_.point(apex));
    };
    if (const double past_start = turn_from(window.from); past_start <= 0) {
      window = {left_side, past_start == 0 ? apex : window.from, window.to};
    } else if (const double past_end = turn_from(window.to); past_end >= 0) {
      window = {Mesh::next(entry), window.from, past_end == 0 ? apex : window.to};
    } else {
      windows_.push_back({left_side, apex, window.to});
      window = {Mesh::next(entry), window.from, apex};
    }
  }
  return false;
}

std::span<const Stretch> VisibleStretches::seen_from(const Viewpoint& viewpoint) {
  eye_ = viewpoint.eye;
  Index any_side = 3 * viewpoint.triangle;
  while (mesh_.side(any_side, eye_) == 0) ++any_side;
  Index first = any_side;
  Index before = side_before(first);
  for (; before != none && before != any_side; before = side_before(first)) first = before;
  surround_eye_ = before != none;

  seen_.clear();
  Index h = first;
  do {
    const Stretch window{h, mesh_.tail(h), mesh_.head(h)};
    const std::size_t earlier = seen_.size();
    if (!expand(window)) {
      seen_.resize(earlier);
      for (const Stretch& stretch : envelope_through(mesh_, eye_, window))
        append_stretch(seen_, stretch);
    }
    h = side_after(h);
  } while (h != none && h != first);

  if (surround_eye_ && seen_.front().half_edge == seen_.back().half_edge) {
    seen_.front().from = seen_.back().from;
    seen_.pop_back();
  }
  return seen_;
}

}  // namespace transect::polygon
