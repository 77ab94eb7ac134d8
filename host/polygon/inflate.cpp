#include <cmath>

#include "polygon/parts.hpp"
#include "transect/reshape.hpp"

// Each ring is moved aside without regard to the rest, and the result is where those rings wind a
// positive number of times: Chen and McMains, "Polygon offsetting by computing winding numbers".
namespace transect {
namespace polygon {
namespace {

struct Heading {
  Vertex unit;
  double length;

  Heading(const Vertex& from, const Vertex& to) : unit{to.x - from.x, to.y - from.y} {
    length = std::sqrt(unit.x * unit.x + unit.y * unit.y);
    unit = {unit.x / length, unit.y / length};
  }
};

class Inflater {
 public:
  void write(Interior& interior, double distance, double mitre_limit, PieceList& pieces) {
    valid_.clear();
    parts_.write_polygons(interior, valid_);
    moved_.clear();
    const Rings rings = valid_.list.rings();
    for (std::size_t i = 0; i < rings.size(); ++i) {
      const Path ring = opened(rings[i]);
      Heading in(ring.back(), ring[0]);
      for (std::size_t j = 0; j < ring.size(); ++j) {
        const Heading out(ring[j], rings[i][j + 1]);
        const double bend =
            orientation(j == 0 ? ring.back() : ring[j - 1], ring[j], rings[i][j + 1]);
        add_corner(ring[j], in, out, (bend > 0) == (distance > 0), distance, mitre_limit);
        in = out;
      }
      moved_.end_ring();
    }
    check_vertices(moved_.coords, [](std::size_t) { return "once inflated"; });
    if (interior.load_unless_one_ring(moved_.rings(), Inside::positive, ring_)) {
      parts_.write_polygons(interior, pieces);
    } else {
      pieces.add_piece(ring_);
    }
  }

 private:
  /// `opens` says that the two moved edges draw apart. The outside is on their right.
  void add_corner(const Vertex& corner, const Heading& in, const Heading& out, bool opens,
                  double distance, double mitre_limit) {
    const auto add = [&](const Heading& edge, double along) {
      moved_.coords.push_back(flushed({corner.x + (distance * edge.unit.y + along * edge.unit.x),
                                       corner.y + (along * edge.unit.y - distance * edge.unit.x)}));
    };
    // Of half the angle by which the ring turns.
    const auto half_length = [](double x, double y) { return std::sqrt(x * x + y * y) / 2; };
    const double cosine = half_length(out.unit.x + in.unit.x, out.unit.y + in.unit.y);
    const double sine = half_length(out.unit.x - in.unit.x, out.unit.y - in.unit.y);
    const double size = std::fabs(distance);
    if (opens && (cosine * mitre_limit >= 1 || sine < straight_enough)) {
      add(in, size * sine / cosine);
    } else if (opens) {
      const double along = size * (mitre_limit - cosine) / sine;
      add(in, along);
      add(out, -along);
    } else if (size * sine * std::max(1.0, 2 * cosine * cosine) <
               cosine * std::min(in.length, out.length) / 2) {
      // The loop of the general case would lie within the nearer half of both edges' strips, where
      // it changes nothing. Leaving it out spares smooth rings a crossing at every vertex.
      add(in, -size * sine / cosine);
    } else {
      add(in, 0);
      moved_.coords.push_back(corner);
      add(out, 0);
    }
  }

  /// Below the square root of the roundoff, a mitre is no longer than the distance itself.
  static constexpr double straight_enough = 0x1p-26;

  Parts parts_;
  PieceList valid_;
  RingList moved_;
  Array<Vertex> ring_;
};

}  // namespace
}  // namespace polygon

Pieces inflate(const Context& context, const PolygonView& polygons, double distance,
               const InflateOptions& options) {
  using namespace polygon;
  if (!std::isfinite(distance)) throw InvalidInput("the distance must be a finite number");
  if (!(options.mitre_limit >= 1)) throw InvalidInput("the mitre limit must be at least 1");
  return read_interiors<Inflater>(context, polygons, options.fill,
                                  [&](Inflater& inflater, Interior& interior, PieceList& pieces) {
                                    inflater.write(interior, distance, options.mitre_limit, pieces);
                                  });
}

}  // namespace transect
