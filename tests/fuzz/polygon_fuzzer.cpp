#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "fuzz/fuzzer.hpp"
#include "oracle/geos_shape.hpp"
#include "polygon/boolean_checks.hpp"
#include "polygon/piece_checks.hpp"
#include "polygon/simplify_checks.hpp"
#include "transect/transect.hpp"

// Any rings decompose, cut, combine, inflate and simplify as the contracts say.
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

void check_inflate(const PolygonView& polygon, double distance, int style) {
  const auto join = static_cast<Join>(style % 3);
  const auto cap = static_cast<Cap>(style / 3 % 3);
  const bool closed = style < 9;
  const std::array<std::int64_t, 2> just_one{0, 1};
  const PolygonView first_ring(polygon.coords, polygon.ring_offsets, just_one);
  const InflateOptions options{.join = join, .cap = cap};
  const Pieces pieces =
      closed ? inflate(one_thread(), polygon, distance, options)
             : inflate(one_thread(), LinesView(polygon.coords, polygon.ring_offsets.first(2)),
                       distance, options);
  const bool has_area = closed ? dissolve(one_thread(), polygon).size() > 0 : distance > 0;
  expect_success(join == Join::round && cap == Cap::round && has_area
                     ? test::is_round_offset(closed ? polygon : first_ring, closed, distance,
                                             std::abs(distance) / 200, pieces)
                     : test::is_multipolygon(pieces));
}

void check_booleans(const PolygonView& a, const PolygonView& b) {
  for (const test::Boolean& boolean : test::booleans) {
    expect_success(test::is_boolean(boolean, a, b, boolean.run(one_thread(), a, b)));
  }
  expect_success(test::is_boolean(test::booleans[0], a, b, crop(one_thread(), a, b)));
  expect_success(test::is_boolean(test::booleans[0], a, b, overlay(one_thread(), a, b)));
  expect_success(
      test::is_boolean(test::booleans[2], a, b, overlay(one_thread(), a, b, Overlay::difference)));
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
  const int operation = choices.below(11);
  const Fill fill = choices.one_of({Fill::even_odd, Fill::non_zero});
  const double length = lattice.step * choices.one_of({0.5, 0.0, 1.0, 2.5, 20.0});
  const Segment<double> blade{lattice.point(choices), lattice.point(choices)};
  const auto reach = static_cast<Reach>(choices.below(3));
  const double sign = choices.one_of({1.0, -1.0});
  const int style = choices.below(18);
  const PolygonBuilder polygon = polygon_from(lattice, choices);
  const PolygonView filled = PolygonView(polygon).filled(fill);

  if (operation == 10) return check_booleans(filled, polygon_from(lattice, choices));
  if (operation == 9) return check_simplify(polygon, length);
  if (operation == 8) return check_inflate(filled, sign * length, style);
  const bool cutting = operation == 7;
  if (cutting && blade.start == blade.end) return;
  const test::Kind kind = cutting ? test::Kind::simple : test::all_kinds[operation];
  const Pieces pieces = cutting ? cut(one_thread(), polygon, blade, {reach, fill})
                                : test::decompose_as(kind, one_thread(), polygon, fill);
  expect_success(
      test::is_decomposition(kind, polygon, fill, oracle::region_area(polygon, fill), pieces));
}

}  // namespace transect::fuzz
