#include "polygon/dilation.hpp"

#include <algorithm>
#include <cmath>

#include "polygon/box_about.hpp"
#include "polygon/shape_rows.hpp"
#include "polygon/unite.hpp"

namespace transect::polygon {
namespace {

std::vector<Rings> each_ring(const Rings& rings, std::size_t first) {
  std::vector<Rings> shapes;
  for (std::size_t i = first; i < rings.size(); ++i) {
    shapes.push_back({rings.coords, rings.offsets.subspan(i, 2)});
  }
  return shapes;
}

}  // namespace

void Dilation::use(const Brush& brush) {
  if (!brush_) brush_ = brush.copy();
}

/// Makes pieces for each item, on all threads, with a dilation for each.
template <class Vertices, class Work>
std::vector<PieceList> Dilation::share(std::size_t count, const Vertices& vertices,
                                       const Work& work) const {
  return make_pieces<Dilation>(combiner_.workers(), count, vertices, nullptr,
                               [&](Dilation& other, PieceList& pieces, std::size_t i) {
                                 other.use(*brush_);
                                 work(other, pieces, i);
                               });
}

void Dilation::draw(const Outline& outline, bool is_hole) {
  drawn_.clear();
  brush_->draw(outline, is_hole, drawn_);
  check_vertices(drawn_.coords, [](std::size_t) { return "once inflated"; });
}

/// Writes what the ring encloses after the move. A hole's region is what is left of the hole.
void Dilation::move_ring(const Outline& outline, bool is_hole, PieceList& pieces) {
  if (is_hole) {
    const Box box = box_about(outline.ring);
    if (box.x1 - box.x0 < brush_->size().x || box.y1 - box.y0 < brush_->size().y) return;
  }
  draw(outline, is_hole);
  combiner_.add(drawn_.rings(), is_hole ? -1 : 1);
  if (!combiner_.write_unless_crowded(Inside::positive, pieces)) {
    move_crowded_ring(outline, is_hole, pieces);
  }
}

/// Unites the patches in stages. If the curve itself is crowded, short runs of the ring are drawn
/// along on both sides. They are fat shapes, whose unions stay simple.
void Dilation::move_crowded_ring(const Outline& outline, bool is_hole, PieceList& pieces) {
  constexpr std::size_t run = 16;
  const Workers& workers = combiner_.workers();
  const int weight = is_hole ? -1 : 1;
  const Rings drawn = drawn_.rings();
  const std::size_t count = outline.ring.size();
  PieceList base;
  PieceList cover;
  combiner_.add(drawn[0], weight);
  if (count <= 2 * run) combiner_.write(Inside::positive, base);
  if (count <= 2 * run || combiner_.write_unless_crowded(Inside::positive, base)) {
    unite_in_stages(workers, each_ring(drawn, 1), cover);
  } else {
    const auto draw_run = [&](Dilation& other, PieceList& out, std::size_t i) {
      // Each run has the first edge of the next too, and so all of its own corners.
      Array<Vertex> ring;
      Array<Role> roles;
      for (std::size_t step = 0; step < 2 * (run + 1); ++step) {
        const std::size_t v = (i * run + std::min(step, 2 * (run + 1) - step)) % count;
        ring.push_back(outline.ring[v]);
        roles.push_back(step > 0 && step <= run ? outline.role(v) : Role::hidden);
      }
      other.draw({ring, roles}, false);
      other.combiner_.add(other.drawn_.rings()).write(Inside::positive, out);
    };
    const std::size_t runs = (count + run - 1) / run;
    const ShapeRows rows(share(runs, [](std::size_t) { return 16 * run; }, draw_run), runs);
    unite_in_stages(workers, rows.rows(), cover);
    Array<Vertex> ring;
    for (const Vertex& p : outline.ring) {
      ring.push_back(flushed({p.x + brush_->centre().x, p.y + brush_->centre().y}));
    }
    combiner_.add(ring, weight).write(Inside::positive, base);
  }
  combiner_.add(base.list.rings()).add(cover.list.rings(), second_weight);
  combiner_.write(is_hole ? Inside::first_only : Inside::positive, pieces);
}

/// Writes the union of what the rings grow into.
void Dilation::grow_rings(std::span<const Outline> outlines, PieceList& pieces) {
  if (outlines.size() == 1) return move_ring(outlines[0], false, pieces);
  const auto vertices = [&](std::size_t i) { return outlines[i].ring.size(); };
  const auto grow_one = [&](Dilation& other, PieceList& out, std::size_t i) {
    other.move_ring(outlines[i], false, out);
  };
  const ShapeRows grown(share(outlines.size(), vertices, grow_one), outlines.size());
  unite(combiner_, grown.rows(), Borders::apart, pieces);
}

/// The first outline is of a hole, and the others of the islands in it.
void Dilation::shrink_face(std::span<const Outline> outlines, PieceList& pieces) {
  if (outlines.size() == 1) return move_ring(outlines[0], true, pieces);
  PieceList hole;
  move_ring(outlines[0], true, hole);
  if (hole.size() == 0) return;
  PieceList islands;
  grow_rings(outlines.subspan(1), islands);
  combiner_.add(hole.list.rings()).add(islands.list.rings(), second_weight);
  combiner_.write(Inside::first_only, pieces);
}

/// Gives `result_` the islands of the outer face, grown, without what is left of the other faces.
/// If there are no such islands, it gets what is left.
void Dilation::move_faces() {
  const auto face = [&](std::size_t i) {
    return std::span(outlines_).first(face_ends_[i + 1]).subspan(face_ends_[i]);
  };
  const std::span<const Outline> islands = std::span(outlines_).first(face_ends_[0]);
  const std::size_t faces = face_ends_.size() - 1;
  if (faces == 0) return grow_rings(islands, result_);
  if (faces == 1 && islands.empty()) return shrink_face(face(0), result_);
  const auto vertices = [&](std::size_t i) { return face(i)[0].ring.size(); };
  const auto shrink_one = [&](Dilation& other, PieceList& out, std::size_t i) {
    other.shrink_face(face(i), out);
  };
  const std::vector<PieceList> rests = share(faces, vertices, shrink_one);
  PieceList grown;
  if (!islands.empty()) grow_rings(islands, grown);
  if (std::ranges::all_of(rests, [](const PieceList& rest) { return rest.size() == 0; })) {
    result_ = std::move(grown);
    return;
  }
  for (const PieceList& rest : rests) combiner_.add(rest.list.rings(), second_weight);
  combiner_.add(grown.list.rings());
  combiner_.write(islands.empty() ? Inside::positive : Inside::first_only, result_);
}

void Dilation::start(const Brush& brush) {
  use(brush);
  outlines_.clear();
  face_ends_.clear();
  result_.clear();
}

/// Takes the rings of `valid_` from `first` on as outlines.
void Dilation::add_outlines(std::size_t first, bool reversed) {
  const Rings rings = valid_.list.rings();
  for (std::size_t i = first; i < rings.size(); ++i) {
    Vertex* const start = &valid_.list.coords[rings.start_of(i)];
    if (reversed) std::reverse(start, start + rings[i].size());
    outlines_.push_back({opened(rings[i])});
  }
}

/// Parts that touch enclose faces between them, most of which may just vanish.
void Dilation::add_faces_between_parts() {
  const PieceList parts = std::exchange(valid_, {});
  const double far = 2 * largest_coordinate(parts.list.coords);
  const std::array<Vertex, 4> frame{{{-far, -far}, {far, -far}, {far, far}, {-far, far}}};
  combiner_.add(frame).add(parts.list.rings(), second_weight).write(Inside::first_only, valid_);
  add_outlines(1, true);
  for (const std::int64_t end : valid_.ring_ends) face_ends_.push_back(end - 1);
}

/// Each outline but the first is a face of its own.
void Dilation::move_island_with_holes() {
  for (std::size_t i = 1; i <= outlines_.size(); ++i) face_ends_.push_back(i);
  move_faces();
}

/// Where parts of a curve are only ulps apart, rounding can leave a sliver of a ring between them.
void Dilation::write_corners(PieceList& pieces) const {
  const double brush = std::min(brush_->size().x, brush_->size().y);
  const auto is_sliver = [&](Path ring) {
    const Box box = box_about(ring);
    const double width = std::fabs(signed_area(ring)) / std::max(box.x1 - box.x0, box.y1 - box.y0);
    return width < 0x1p-10 * brush &&
           width < 0x1p-48 * std::max({brush, -box.x0, -box.y0, box.x1, box.y1});
  };
  for (std::size_t piece = 0; piece < result_.size(); ++piece) {
    const Rings rings = result_.rings_of(piece, piece + 1);
    if (is_sliver(rings[0])) continue;
    for (std::size_t i = 0; i < rings.size(); ++i) {
      if (i > 0 && is_sliver(rings[i])) continue;
      append_corners(rings[i], pieces.list.coords);
      pieces.list.coords.push_back(rings[i][0]);
      pieces.list.end_ring();
    }
    pieces.end_piece();
  }
}

void Dilation::grow(const Rings& rings, Fill fill, const Brush& brush, PieceList& pieces) {
  start(brush);
  valid_.clear();
  combiner_.add(rings).write(inside_of(fill), valid_);
  if (valid_.size() == 1) {
    add_outlines(0, false);
    move_island_with_holes();
  } else if (valid_.size() > 1) {
    add_faces_between_parts();
    move_faces();
  } else if (rings.size() == 1) {
    Array<Vertex> corners;
    append_corners(rings[0], corners);
    if (corners.size() <= 2) return grow_line(corners, brush, pieces);
  }
  write_corners(pieces);
}

void Dilation::shrink(const Rings& rings, Fill fill, const Brush& brush, PieceList& pieces) {
  start(brush);
  valid_.clear();
  combiner_.add(rings).write(inside_of(fill), valid_);
  if (valid_.size() == 0) return;
  add_outlines(0, true);
  face_ends_.push_back(0);
  face_ends_.append(valid_.ring_ends);
  move_faces();
  write_corners(pieces);
}

void Dilation::grow_line(Path line, const Brush& brush, PieceList& pieces) {
  if (line.empty()) return;
  start(brush);
  faces_.load(line);
  if (faces_.size() == 0) {
    drawn_.clear();
    brush_->draw_point(line[0], drawn_);
    check_vertices(drawn_.coords, [](std::size_t) { return "once inflated"; });
    combiner_.add(drawn_.rings()).write(Inside::positive, result_);
  } else {
    for (std::size_t i = 0; i < faces_.size(); ++i) outlines_.push_back(faces_[i]);
    move_island_with_holes();
  }
  write_corners(pieces);
}

}  // namespace transect::polygon
