#include <algorithm>
#include <cmath>
#include <vector>

#include "fuzz/fuzzer.hpp"
#include "oracle/geos_shape.hpp"
#include "polygon/piece_checks.hpp"
#include "polygon/simplify_checks.hpp"
#include "transect/transect.hpp"

// Any rings decompose, cut, inflate and simplify as the contracts say.
namespace transect::fuzz {
namespace {

const Context& one_thread() {
  static const Context context = Context::cpu(1);
  return context;
}

/// A 16 by 16 lattice, full of ties, under a map that may round or reach the ends of the range.
struct Lattice {
  double origin;
  double step;
  double shear;
  bool nudged;

  Point<double> point(Choices& choices) const {
    const int place = choices.below(256);
    const int column = place % 16;
    const int row = place / 16;
    Point<double> p{origin + step * (column + shear * row), origin + step * row};
    if (nudged && p.x != 0) p.x = std::nextafter(p.x, p.x * choices.one_of({1.0, 2.0, 0.5}));
    return p;
  }
};

/// Closed rings.
PolygonBuilder polygon_from(const Lattice& lattice, Choices& choices) {
  constexpr int most_rings = 4;
  PolygonBuilder polygon;
  for (int i = 0; i < most_rings && (i == 0 || !choices.used_up()); ++i) {
    std::vector<Point<double>> ring(1 + choices.below(12));
    for (Point<double>& p : ring) p = lattice.point(choices);
    ring.push_back(ring[0]);
    polygon.add_ring(ring);
  }
  return polygon;
}

void expect_success(const testing::AssertionResult& result) { expect(result, result.message()); }

void check_simplify(const PolygonView& polygon, double tolerance) {
  const Polygons simpler = simplify(one_thread(), polygon, tolerance);
  const Classes before = classify(one_thread(), polygon)[0];
  const Classes after = classify(one_thread(), simpler)[0];
  expect(!before.simple || after.simple, "a simple polygon stays simple");
  if (!before.simple) return;
  expect_success(test::is_within_tolerance(polygon, simpler, tolerance));
  expect(windings(one_thread(), polygon)[0] == windings(one_thread(), simpler)[0],
         "no ring turns over");
}

void check_inflate(const PolygonView& polygon, Fill fill, double distance) {
  const Pieces pieces = inflate(one_thread(), polygon, distance, {.fill = fill});
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    expect(oracle::GeosShape(test::slice(pieces, i)).valid(), "inflated polygons are valid");
  }
}

}  // namespace

void try_input(std::span<const std::uint8_t> bytes) {
  Choices choices(bytes);
  const auto lattice = choices.one_of<Lattice>({{0, 1, 0, false},
                                                {0, 0.1, 0, false},
                                                {-3, 0.7, 0.3, true},
                                                {1, 0x1p-52, 0, false},
                                                {1 - 0x1p-50, 0x3p-53, 0, false},
                                                {4e6, 1e-8, 1e4, true},
                                                {0, 0x1p-140, 0, false},
                                                {-0x1p190, 0x1p187, 0, true}});
  const int operation = choices.below(10);
  const Fill fill = choices.one_of({Fill::even_odd, Fill::non_zero});
  const double length = lattice.step * choices.one_of({0.5, 0.0, 1.0, 2.5, 20.0});
  const Segment<double> blade{lattice.point(choices), lattice.point(choices)};
  const auto reach = static_cast<Reach>(choices.below(3));
  const double sign = choices.one_of({1.0, -1.0});
  const PolygonBuilder polygon = polygon_from(lattice, choices);

  if (operation == 9) return check_simplify(polygon, length);
  if (operation == 8) return check_inflate(polygon, fill, sign * length);
  const bool cutting = operation == 7;
  if (cutting && blade.start == blade.end) return;
  const test::Kind kind = cutting ? test::Kind::simple : test::all_kinds[operation];
  const Pieces pieces = cutting ? cut(one_thread(), polygon, blade, {reach, fill})
                                : test::decompose_as(kind, one_thread(), polygon, fill);
  expect_success(
      test::is_decomposition(kind, polygon, fill, oracle::region_area(polygon, fill), pieces));
}

}  // namespace transect::fuzz
