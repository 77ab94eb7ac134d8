#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/random.hpp"
#include "transect/convex_polygons.hpp"

// Seeded input for pairs and clips. It is the same on every platform: only exactly rounded
// arithmetic goes into it.
namespace transect::test {

/// The kinds of input, each hard in its own way.
enum class Family {
  uniform,
  lattice,         ///< Small integers, so every degenerate case is frequent. Zeros have both signs.
  shared_ends,     ///< Ends drawn from a few points.
  t_junctions,     ///< An end rounded from a point of the other segment.
  near_parallel,   ///< A copy of a stretch of the other segment, moved by a few ulps.
  slanted_line,    ///< Most ends exactly on one, with sizes so unlike that differences round.
  far_lattice,     ///< Neighbouring representable numbers, far from the origin.
  scaled_lattice,  ///< Where products overflow or underflow.
  extreme,         ///< Each coordinate of any valid magnitude.
  partly_invalid,  ///< NaN, infinity and, in float64, the numbers just outside the valid range.
};

inline constexpr std::array families{
    Family::uniform,       Family::lattice,       Family::shared_ends, Family::t_junctions,
    Family::near_parallel, Family::slanted_line,  Family::far_lattice, Family::scaled_lattice,
    Family::extreme,       Family::partly_invalid};

template <class T>
struct PairBatch {
  std::vector<Segment<T>> ab;
  std::vector<Segment<T>> cd;
};

template <class T>
using RingOf = std::vector<Point<T>>;

template <class T>
struct ClipBatch {
  std::vector<RingOf<T>> rings;
  std::vector<Segment<T>> segments;
  std::vector<std::uint32_t> which;

  [[nodiscard]] ConvexPolygons<T> polygons() const {
    RingOf<T> vertices;
    std::vector<std::int64_t> offsets{0};
    for (const RingOf<T>& ring : rings) {
      vertices.insert(vertices.end(), ring.begin(), ring.end());
      offsets.push_back(static_cast<std::int64_t>(vertices.size()));
    }
    return ConvexPolygons<T>(vertices, offsets);
  }
};

template <class T>
class Shapes {
 public:
  Shapes(Family family, std::uint64_t seed) : family_(family), random_(seed) {}

  PairBatch<T> pairs(std::size_t count);
  /// Convex rings of both windings with repeated and collinear vertices, and segments aimed at
  /// their corners and edges.
  ClipBatch<T> clips(std::size_t polygon_count, std::size_t segment_count);
  /// The same for rings with at least these many corners, up to 4,096, which lie on a parabola.
  ClipBatch<T> parabola_clips(const std::vector<int>& corner_counts, std::size_t segment_count);

 private:
  void choose_scale();
  T coordinate();
  Point<T> point();
  Point<T> on_line(T run, T rise, int spread);
  Point<T> spoiled(Point<T> p);
  Point<T> nudged(Point<T> p);
  RingOf<T> hull();
  RingOf<T> disguised(const RingOf<T>& corners);
  Point<T> point_near(const RingOf<T>& ring);
  ClipBatch<T> aim_at(std::vector<RingOf<T>> rings, std::size_t segment_count);

  Family family_;
  Random random_;
  int exponent_ = 0;  ///< Of the unit of a scaled lattice.
};

}  // namespace transect::test
