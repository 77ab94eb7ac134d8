#include <algorithm>

#include "polygon/box_about.hpp"
#include "polygon/dilation.hpp"
#include "polygon/operations.hpp"

// The convolution of Guibas, Ramshaw and Stolfi, "A kinetic framework for computational geometry".
namespace transect::polygon {
namespace {

/// Exactly, in the order of their angles from the x axis.
bool heads_before(const Segment<double>& a, const Segment<double>& b) {
  const bool rises = sweeps_before(a.start, a.end);
  if (rises != sweeps_before(b.start, b.end)) return rises;
  const auto quick = rules::quick_cross(a.start, a.end, b.start, b.end);
  return (quick.sign_known() ? quick.value : rules::exact_cross(a.start, a.end, b.start, b.end)) >
         0;
}

class ConvexBrush final : public Brush {
 public:
  explicit ConvexBrush(Path body) : body_(body), box_(box_about(body)) {
    for (const Vertex& p : body) {
      centre_.x += p.x / static_cast<double>(body.size());
      centre_.y += p.y / static_cast<double>(body.size());
    }
  }

  [[nodiscard]] std::unique_ptr<Brush> copy() const override {
    return std::make_unique<ConvexBrush>(*this);
  }
  [[nodiscard]] Vertex centre() const override { return centre_; }
  [[nodiscard]] Vertex size() const override { return {box_.x1 - box_.x0, box_.y1 - box_.y0}; }

  void draw(const Outline& outline, bool is_hole, RingList& out) override {
    const Path ring = outline.ring;
    Segment<double> in{ring.back(), ring[0]};
    std::size_t corner = outermost_corner(in);
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const Segment<double> edge{ring[i], ring[i + 1 == ring.size() ? 0 : i + 1]};
      const std::size_t step = orientation(in.start, in.end, edge.end) < 0 ? body_.size() - 1 : 1;
      add(ring[i], corner, out);
      for (const std::size_t last = outermost_corner(edge); corner != last;) {
        corner = (corner + step) % body_.size();
        add(ring[i], corner, out);
      }
      in = edge;
    }
    out.end_ring();
    // The curve leaves out the places at which the body covers the whole hole.
    if (is_hole) draw_point(ring[0], out);
  }

  void draw_point(const Vertex& point, RingList& out) override {
    for (std::size_t i = 0; i < body_.size(); ++i) add(point, i, out);
    out.end_ring();
  }

 private:
  void add(const Vertex& p, std::size_t corner, RingList& out) const {
    out.coords.push_back(flushed({p.x + body_[corner].x, p.y + body_[corner].y}));
  }

  /// The body's corner that is farthest to the right of an edge.
  [[nodiscard]] std::size_t outermost_corner(const Segment<double>& edge) const {
    const auto found = std::ranges::partition_point(body_, [&](const Vertex& p) {
      return heads_before({p, &p == &body_.back() ? body_[0] : (&p)[1]}, edge);
    });
    return found == body_.end() ? 0 : found - body_.begin();
  }

  Path body_;
  Box box_;
  Vertex centre_{0, 0};
};

}  // namespace

Pieces minkowski_sum(const Workers& workers, const PolygonView& polygons, Path body) {
  const ConvexBrush brush(body);
  const auto work = [&](Dilation& dilation, PieceList& pieces, std::size_t i) {
    dilation.grow(rings_of(polygons, i), polygons.fill, brush, pieces);
  };
  return concatenate(workers, make_pieces<Dilation>(workers, polygons, work));
}

}  // namespace transect::polygon
