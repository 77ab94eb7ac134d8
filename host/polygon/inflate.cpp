#include <cmath>

#include "polygon/box_about.hpp"
#include "polygon/operations.hpp"
#include "polygon/parts.hpp"

// Each ring is moved aside without regard to the rest, and the result is where those rings wind a
// positive number of times: Chen and McMains, "Polygon offsetting by computing winding numbers".
namespace transect::polygon {
namespace {

struct Heading {
  Vertex unit;
  double length;

  Heading(const Vertex& from, const Vertex& to) : unit{to.x - from.x, to.y - from.y} {
    length = std::sqrt(unit.x * unit.x + unit.y * unit.y);
    unit = {unit.x / length, unit.y / length};
  }
};

/// What becomes of the two moved edges at a corner.
enum class Join : std::uint8_t {
  mitre,      ///< They draw apart, and are drawn on until they meet.
  cut_mitre,  ///< The same, up to the limit.
  crossing,   ///< They cross, and end there.
  loop,       ///< They are joined through the corner itself.
};

struct Corner {
  Heading in;
  Heading out;
  double cosine;  ///< Of half the angle by which the ring turns.
  double sine;
  Join join;

  /// `opens` says that the moved edges draw apart.
  Corner(const Heading& arriving, const Heading& leaving, bool opens, double size,
         double mitre_limit)
      : in(arriving), out(leaving) {
    // Below the square root of the roundoff, a mitre is no longer than the distance itself.
    constexpr double straight_enough = 0x1p-26;
    const auto half_length = [](double x, double y) { return std::sqrt(x * x + y * y) / 2; };
    cosine = half_length(out.unit.x + in.unit.x, out.unit.y + in.unit.y);
    sine = half_length(out.unit.x - in.unit.x, out.unit.y - in.unit.y);
    if (opens) {
      join = cosine * mitre_limit >= 1 || sine < straight_enough ? Join::mitre : Join::cut_mitre;
    } else {
      // A loop within the nearer half of both edges' strips changes nothing. Leaving it out spares
      // smooth rings a crossing at every vertex.
      const bool is_within = size * sine * std::max(1.0, 2 * cosine * cosine) <
                             cosine * std::min(in.length, out.length) / 2;
      join = is_within ? Join::crossing : Join::loop;
    }
  }

  /// At a loop: a depth in the strip of one edge beyond which the other edge is nearer. A point v
  /// at a height h above the edge is nearer from a depth of |v - far end|^2 / 2h on.
  [[nodiscard]] double depth_of_shadow(const Heading& edge) const {
    const double along = std::min(in.length, out.length);
    return (edge.length + along) * (edge.length + along) / (4 * along * sine * cosine);
  }
};

/// How far to move the edge between two corners. Each point of the result is covered from its
/// nearest edge or corner, so a strip between two loops may end soon after another is nearer. Far
/// fewer edges then cross.
double moved_by(const Corner& start, const Corner& end, double distance, double least_depth) {
  if (start.join != Join::loop || end.join != Join::loop) return distance;
  // A turn that is nearly none or nearly full has too inexact a sine or cosine to go by.
  const auto depth = [](const Corner& corner, const Heading& edge) {
    return corner.sine * corner.cosine > 0x1p-20 ? 1.25 * corner.depth_of_shadow(edge)
                                                 : rules::endless<double>;
  };
  const double enough =
      std::max(least_depth, std::min(depth(start, start.out), depth(end, end.in)));
  return std::copysign(std::min(std::fabs(distance), enough), distance);
}

class Inflater {
 public:
  void write(const Rings& given, Fill fill, double distance, const InflateOptions& options,
             PieceList& pieces) {
    valid_.clear();
    interior_.load(given, inside_of(fill));
    parts_.write_polygons(interior_, valid_);
    moved_.clear();
    const Rings rings = valid_.list.rings();
    for (std::size_t i = 0; i < rings.size(); ++i) {
      move_ring(rings[i], distance, options.mitre_limit);
    }
    if (rings.size() == 0 && given.size() == 1 && distance > 0) surround_wall(given[0], distance);
    check_vertices(moved_.coords, [](std::size_t) { return "once inflated"; });
    if (interior_.load_unless_one_ring(moved_.rings(), Inside::positive, ring_)) {
      parts_.write_polygons(interior_, pieces);
    } else {
      pieces.add_piece(ring_);
    }
  }

 private:
  /// A ring that is only a segment, or a point, grows into a rectangle.
  void surround_wall(Path ring, double distance) {
    ring_.clear();
    append_corners(ring, ring_);
    if (ring_.empty() || ring_.size() > 2) return;
    const Vertex unit = ring_.size() == 2 ? Heading(ring_[0], ring_[1]).unit : Vertex{1, 0};
    for (const auto& [end, reach] : {std::pair(ring_[0], -distance), {ring_.back(), distance}}) {
      for (const double aside : {reach, -reach}) {
        moved_.coords.push_back(flushed({end.x + (aside * unit.y + reach * unit.x),
                                         end.y + (reach * unit.y - aside * unit.x)}));
      }
    }
    moved_.end_ring();
  }

  /// The ring is closed, and has the outside on its right.
  void move_ring(Path ring, double distance, double mitre_limit) {
    const std::size_t count = ring.size() - 1;
    const double size = std::fabs(distance);
    corners_.clear();
    Heading in(ring[count - 1], ring[0]);
    for (std::size_t i = 0; i < count; ++i) {
      const Heading out(ring[i], ring[i + 1]);
      const double bend = orientation(ring[i == 0 ? count - 1 : i - 1], ring[i], ring[i + 1]);
      corners_.push_back({in, out, (bend > 0) == (distance > 0), size, mitre_limit});
      in = out;
    }
    // A strip that is only some ulps deep may turn inside out when it is rounded.
    const double least_depth = 0x1p-32 * largest_coordinate(ring);
    double in_by = moved_by(corners_.back(), corners_[0], distance, least_depth);
    for (std::size_t i = 0; i < count; ++i) {
      const Corner& corner = corners_[i];
      const double out_by =
          moved_by(corner, corners_[i + 1 == count ? 0 : i + 1], distance, least_depth);
      const auto add = [&](const Heading& edge, double aside, double along) {
        moved_.coords.push_back(flushed({ring[i].x + (aside * edge.unit.y + along * edge.unit.x),
                                         ring[i].y + (along * edge.unit.y - aside * edge.unit.x)}));
      };
      if (corner.join == Join::loop) {
        add(corner.in, in_by, 0);
        moved_.coords.push_back(ring[i]);
        add(corner.out, out_by, 0);
      } else if (corner.join == Join::cut_mitre) {
        const double along = size * (mitre_limit - corner.cosine) / corner.sine;
        add(corner.in, distance, along);
        add(corner.out, distance, -along);
      } else {
        const double along = size * corner.sine / corner.cosine;
        add(corner.in, distance, corner.join == Join::mitre ? along : -along);
      }
      in_by = out_by;
    }
    moved_.end_ring();
  }

  Interior interior_;
  Parts parts_;
  PieceList valid_;
  Array<Corner> corners_;
  RingList moved_;
  Array<Vertex> ring_;
};

}  // namespace

Pieces inflate(const Workers& workers, const PolygonView& polygons, double distance,
               const InflateOptions& options) {
  const auto work = [&](Inflater& inflater, PieceList& pieces, std::size_t i) {
    inflater.write(rings_of(polygons, i), polygons.fill, distance, options, pieces);
    pieces.source.resize(pieces.ring_ends.size(), static_cast<std::int64_t>(i));
  };
  return concatenate(workers, for_each_polygon<Inflater, PieceList>(workers, polygons, work));
}

}  // namespace transect::polygon
