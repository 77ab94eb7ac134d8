#include <cmath>
#include <numbers>

#include "polygon/dilation.hpp"
#include "polygon/offset_trimming.hpp"
#include "polygon/operations.hpp"
#include "polygon/shape_rows.hpp"

// A ring is moved aside, and the result is where that curve winds a positive number of times: Chen
// and McMains, "Polygon offsetting by computing winding numbers".
namespace transect::polygon {
namespace {

Vertex vertex_of(Lanes p) { return flushed({p[0], p[1]}); }

/// A turn of the plane by a whole fraction of a circle.
struct Turn {
  double cosine;
  double sine;

  explicit Turn(double parts)
      : cosine(std::cos(2 * std::numbers::pi / parts)),
        sine(std::sin(2 * std::numbers::pi / parts)) {}
  [[nodiscard]] Lanes of(Lanes p) const { return cosine * p - sine * right_of(p); }
};

/// The edges of a polygon about a circle that keep within the tolerance; a multiple of 4.
double edges_of_circle(double distance, std::optional<double> tolerance) {
  const double excess = tolerance ? *tolerance / distance : 1.0 / 200;
  const double half_angle = std::atan(std::sqrt(excess * (2 + excess)));
  return 4 * std::ceil(std::numbers::pi / 4 / half_angle * (1 + 0x1p-20));
}

class DiscBrush final : public Brush {
 public:
  DiscBrush(double distance, Join join, Cap cap, const InflateOptions& options)
      : distance_(distance),
        mitre_limit_(options.mitre_limit),
        join_(join),
        cap_(cap),
        step_(edges_of_circle(distance, options.tolerance)) {}

  [[nodiscard]] std::unique_ptr<Brush> copy() const override {
    return std::make_unique<DiscBrush>(*this);
  }
  [[nodiscard]] Vertex centre() const override { return {0, 0}; }
  [[nodiscard]] Vertex size() const override { return {2 * distance_, 2 * distance_}; }

  void draw(const Outline& outline, bool /*is_hole*/, RingList& out) override {
    load_sites(outline);
    const std::span<const Kept> kept = trimmer_.trim(sites_, distance_);
    out_ = &out;
    for (const Kept* before = &kept.back(); const Kept& next : kept) {
      check_interrupt_at(&next - kept.data());
      draw_link(*std::exchange(before, &next), next);
      if (!sites_[next.site].is_edge()) draw_corner(sites_[next.site], next.start, next.end);
    }
    out.end_ring();
    if (join_ != Join::mitre && cap_ != Cap::square) return;
    for (const Kept* before = &kept.back(); const Kept& next : kept) {
      draw_skipped_mitres(std::exchange(before, &next)->site, next.site);
    }
  }

  void draw_point(const Vertex& point, RingList& out) override {
    out_ = &out;
    for (const Lanes heading : {Lanes{1, 0}, Lanes{-1, 0}}) {
      const Site end{lanes_of(point), heading, -heading, 0, Role::line_end, false, false};
      draw_corner(end, end.start(distance_), end.end(distance_));
    }
    out.end_ring();
  }

 private:
  enum class Shape : std::uint8_t { mitre, square, round, chord, inscribed };

  [[nodiscard]] Shape shape_of(const Site& corner) const {
    if (corner.role == Role::hidden) return Shape::inscribed;
    if (corner.role == Role::line_end) {
      return cap_ == Cap::round ? Shape::round : cap_ == Cap::square ? Shape::square : Shape::chord;
    }
    return join_ == Join::round ? Shape::round : join_ == Join::mitre ? Shape::mitre : Shape::chord;
  }

  void load_sites(const Outline& outline) {
    const Path ring = outline.ring;
    const auto edge_from = [](const Vertex& start, const Vertex& end) {
      const Lanes step = lanes_of(end) - lanes_of(start);
      const double length = std::sqrt(dot(step, step));
      return std::pair<Vertex, double>({step[0] / length, step[1] / length}, length);
    };
    sites_.resize(2 * ring.size());
    Site* site = sites_.begin();
    Vertex before = ring.back();
    Lanes in = lanes_of(edge_from(before, ring[0]).first);
    for (std::size_t i = 0; i < ring.size(); ++i) {
      check_interrupt_at(i);
      const Vertex& after = ring[i + 1 == ring.size() ? 0 : i + 1];
      const auto [heading, length] = edge_from(ring[i], after);
      const Lanes out = lanes_of(heading);
      const double bend = orientation(before, ring[i], after);
      const Role role = outline.role(i);
      *site = {
          lanes_of(ring[i]), in, out, 0, role, false, role == Role::line_end && cap_ == Cap::flat};
      site += (bend > 0) | ((bend == 0) & (dot(in, out) < 0));
      *site++ = {lanes_of(ring[i]), out, out, length, role, bend < 0, false};
      before = ring[i];
      in = out;
    }
    sites_.resize(site - sites_.begin());
  }

  void add(const Site& site, Lanes point) { out_->coords.push_back(vertex_of(site.base + point)); }

  /// The way from one offset to the next. A corner's edges go on straight from a tangent's.
  void draw_link(const Kept& before, const Kept& next) {
    const Site& a = sites_[before.site];
    const Site& b = sites_[next.site];
    if (next.starts_at_cusp) {
      if (!a.is_edge() && is_mitred(a)) add(a, a.end(distance_));
      // An edge along an axis stays exactly so.
      const Lanes on_a = a.base + before.end;
      const Lanes on_b = b.base + next.start;
      out_->coords.push_back(vertex_of(a.is_edge() ? (a.out == 0 ? on_a : on_b) : on_b));
      if (!b.is_edge() && is_mitred(b)) add(b, b.start(distance_));
    } else if (b.follows_concave_corner) {
      // The way through the corner adds a wedge, which rounding could turn over if it is thin. It
      // is not needed where it lies within the nearer halves of both strips.
      const double room =
          std::min(dot(before.end - before.start, a.out), dot(next.end - next.start, b.out));
      add(b, distance_ * right_of(a.out));
      if (dot(a.out, b.out) <= 0 || 2 * distance_ * cross(b.out, a.out) > room) add(b, Lanes{});
      add(b, next.start);
    } else if (a.is_edge() != b.is_edge() && shape_of(a.is_edge() ? b : a) >= Shape::chord) {
      add(b, next.start);
    }
  }

  [[nodiscard]] bool is_mitred(const Site& corner) const {
    return shape_of(corner) <= Shape::square;
  }

  /// Calls `visit(point)` for a mitre's tip, or for the two ends of the line that cuts it off.
  template <class Visit>
  void for_each_tip(const Site& corner, const Visit& visit) const {
    // Below the square root of the roundoff, a mitre is no longer than the distance itself.
    constexpr double straight_enough = 0x1p-26;
    const double limit = corner.role == Role::line_end ? 1 : mitre_limit_;
    const auto half_length = [](Lanes p) { return std::sqrt(dot(p, p)) / 2; };
    const double cosine = half_length(corner.out + corner.in);
    const double sine = half_length(corner.out - corner.in);
    if (cosine * limit >= 1 || sine < straight_enough) {
      return visit(corner.start(distance_) + distance_ * (sine / cosine) * corner.in);
    }
    const double along = distance_ * (limit - cosine) / sine;
    visit(corner.start(distance_) + along * corner.in);
    visit(corner.end(distance_) - along * corner.out);
  }

  /// The vertices between two points of the arc about a corner.
  void draw_corner(const Site& corner, Lanes from, Lanes to) {
    const Shape shape = shape_of(corner);
    if (shape == Shape::chord) return;
    if (is_mitred(corner)) return for_each_tip(corner, [&](Lanes tip) { add(corner, tip); });
    static const Turn sixth(6);
    const Turn& step = shape == Shape::round ? step_ : sixth;
    const auto add_where_tangents_meet = [&](Lanes p, Lanes q) {
      add(corner, (p + q) / (1 + dot(p, q) / (distance_ * distance_)));
    };
    const Lanes stride = step.of(from) - from;
    for (const double longest = dot(stride, stride) * (1 + 0x1p-20);
         dot(to - from, to - from) > longest;) {
      const Lanes next = step.of(from);
      shape == Shape::round ? add_where_tangents_meet(from, next) : add(corner, next);
      from = next;
    }
    if (shape == Shape::round) add_where_tangents_meet(from, to);
  }

  /// A mitre may reach out of the pocket that its corner lies in, and then needs a patch.
  void draw_skipped_mitres(Index before, Index after) {
    const auto following = [&](Index i) { return i + 1 == std::ssize(sites_) ? 0 : i + 1; };
    for (Index i = following(before); i != after; i = following(i)) {
      const Site& corner = sites_[i];
      if (corner.is_edge() || !is_mitred(corner)) continue;
      Array<Lanes> points{corner.start(distance_)};
      for_each_tip(corner, [&](Lanes tip) { points.push_back(tip); });
      points.push_back(corner.end(distance_));
      const auto is_within = [&](Index other) {
        return std::ranges::all_of(points, [&](Lanes p) {
          return sites_[other].squared_distance(corner, p) <= distance_ * distance_;
        });
      };
      if (is_within(before) || is_within(after)) continue;
      for (const Lanes p : points) add(corner, p);
      // Thin patches would cross each other far more often.
      const Lanes middle = corner.in - corner.out + right_of(corner.in + corner.out);
      const Lanes ahead = distance_ / 2 / std::sqrt(dot(middle, middle)) * middle;
      add(corner, -right_of(ahead) - ahead);
      add(corner, right_of(ahead) - ahead);
      out_->end_ring();
    }
  }

  double distance_;
  double mitre_limit_;
  Join join_;
  Cap cap_;
  Turn step_;  ///< From one edge of a round corner to the next.
  Array<Site> sites_;
  OffsetTrimmer trimmer_;
  RingList* out_ = nullptr;
};

}  // namespace

Pieces inflate(const Workers& workers, const PolygonView& polygons, double distance,
               const InflateOptions& options) {
  // Coordinates are too coarse to be moved by less, and its square stays in range.
  if (std::fabs(distance) < 0x1p-300) return concatenate(workers, valid_pieces(workers, polygons));
  const Join join = options.join.value_or(Join::mitre);
  const Cap cap = options.cap.value_or(join == Join::round ? Cap::round : Cap::square);
  const DiscBrush brush(std::fabs(distance), join, cap, options);
  const auto move = distance > 0 ? &Dilation::grow : &Dilation::shrink;
  const auto work = [&](Dilation& dilation, PieceList& pieces, std::size_t i) {
    (dilation.*move)(rings_of(polygons, i), polygons.fill, brush, pieces);
  };
  return concatenate(workers, make_pieces<Dilation>(workers, polygons, work));
}

Pieces inflate(const Workers& workers, const Rings& lines, double distance,
               const InflateOptions& options) {
  const DiscBrush brush(distance > 0 ? distance : 1, options.join.value_or(Join::round),
                        options.cap.value_or(Cap::round), options);
  const auto work = [&](Dilation& dilation, PieceList& pieces, std::size_t i) {
    if (distance >= 0x1p-300) dilation.grow_line(lines[i], brush, pieces);
  };
  return concatenate(workers, make_pieces<Dilation>(workers, lines, work));
}

}  // namespace transect::polygon
