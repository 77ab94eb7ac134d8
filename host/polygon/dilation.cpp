#include "polygon/dilation.hpp"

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

void append(const PieceList& from, PieceList& to) {
  const std::int64_t vertices = std::ssize(to.list.coords);
  const std::int64_t rings = std::ssize(to.list.offsets) - 1;
  to.list.coords.append(from.list.coords);
  for (const std::int64_t end : std::span(from.list.offsets).subspan(1)) {
    to.list.offsets.push_back(vertices + end);
  }
  for (const std::int64_t end : from.ring_ends) to.ring_ends.push_back(rings + end);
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

/// The first outline is a shell. To shrink a part is to grow what surrounds it.
void Dilation::move_part(std::span<const Outline> outlines, bool shrinks, PieceList& pieces) {
  if (outlines.size() == 1) return move_ring(outlines[0], shrinks, pieces);
  shell_.clear();
  move_ring(outlines[0], shrinks, shell_);
  if (shell_.size() == 0) return;
  const std::span<const Outline> inner = outlines.subspan(1);
  const ShapeRows holes(share(
                            inner.size(), [&](std::size_t i) { return inner[i].ring.size(); },
                            [&](Dilation& other, PieceList& out, std::size_t i) {
                              other.move_ring(inner[i], !shrinks, out);
                            }),
                        inner.size());
  if (std::ranges::all_of(holes.rows(), [](const Rings& hole) { return hole.size() == 0; })) {
    return append(shell_, pieces);
  }
  PieceList united;
  if (shrinks) {
    unite(combiner_, holes.rows(), united);
    combiner_.add(united.list.rings(), second_weight);
  } else {
    for (const Rings& hole : holes.rows()) combiner_.add(hole, second_weight);
  }
  combiner_.add(shell_.list.rings()).write(Inside::first_only, pieces);
}

void Dilation::move_parts(const Rings& given, Fill fill, bool shrinks) {
  valid_.clear();
  outlines_.clear();
  result_.clear();
  combiner_.add(given).write(inside_of(fill), valid_);
  const Rings rings = valid_.list.rings();
  for (std::size_t i = 0; i < rings.size(); ++i) {
    Vertex* const first = &valid_.list.coords[rings.start_of(i)];
    if (shrinks) std::reverse(first, first + rings[i].size());
    outlines_.push_back({opened(rings[i])});
  }
  if (valid_.size() == 0) return;
  if (valid_.size() == 1) return move_part(outlines_, shrinks, result_);
  const ShapeRows parts(
      share(
          valid_.size(), [&](std::size_t i) { return valid_.rings_of(i, i + 1).vertices().size(); },
          [&](Dilation& other, PieceList& out, std::size_t i) {
            const auto up_to_last = std::span(outlines_).first(valid_.ring_ends[i]);
            other.move_part(up_to_last.last(valid_.rings_of(i, i + 1).size()), shrinks, out);
          }),
      valid_.size());
  unite(combiner_, parts.rows(), result_);
}

void Dilation::write_corners(PieceList& pieces) const {
  const Rings rings = result_.list.rings();
  std::size_t ring = 0;
  for (const std::size_t end : result_.ring_ends) {
    for (; ring < end; ++ring) {
      append_corners(rings[ring], pieces.list.coords);
      pieces.list.coords.push_back(rings[ring][0]);
      pieces.list.end_ring();
    }
    pieces.end_piece();
  }
}

void Dilation::grow(const Rings& rings, Fill fill, const Brush& brush, PieceList& pieces) {
  use(brush);
  move_parts(rings, fill, false);
  if (valid_.size() > 0 || rings.size() != 1) return write_corners(pieces);
  Array<Vertex> corners;
  append_corners(rings[0], corners);
  if (corners.size() <= 2) grow_line(corners, brush, pieces);
}

void Dilation::shrink(const Rings& rings, Fill fill, const Brush& brush, PieceList& pieces) {
  use(brush);
  move_parts(rings, fill, true);
  write_corners(pieces);
}

void Dilation::grow_line(Path line, const Brush& brush, PieceList& pieces) {
  if (line.empty()) return;
  use(brush);
  result_.clear();
  faces_.load(line);
  if (faces_.size() == 0) {
    drawn_.clear();
    brush_->draw_point(line[0], drawn_);
    check_vertices(drawn_.coords, [](std::size_t) { return "once inflated"; });
    combiner_.add(drawn_.rings()).write(Inside::positive, result_);
  } else {
    outlines_.clear();
    for (std::size_t i = 0; i < faces_.size(); ++i) outlines_.push_back(faces_[i]);
    move_part(outlines_, false, result_);
  }
  write_corners(pieces);
}

}  // namespace transect::polygon
