#pragma once

#include <gtest/gtest.h>

#include <array>
#include <functional>
#include <optional>

#include "support/polygon_slice.hpp"
#include "transect/booleans.hpp"
#include "transect/reshape.hpp"

// Results against the contracts, at sample points.
namespace transect::test {

struct Boolean {
  Pieces (*run)(const Context&, const PolygonView&, const PolygonView&);
  bool (*holds)(bool in_a, bool in_b);
};
inline constexpr std::array<Boolean, 4> booleans{
    {{intersection, [](bool a, bool b) { return a && b; }},
     {union_of, [](bool a, bool b) { return a || b; }},
     {difference, [](bool a, bool b) { return a && !b; }},
     {symmetric_difference, [](bool a, bool b) { return a != b; }}}};

/// Exactly, for a point that is on no ring: whether any of the polygons holds it.
bool any_holds(const PolygonView& polygons, const Point<double>& point);
/// To the nearest edge, in extended precision.
double distance_to(const PolygonView& polygons, const Point<double>& point, bool closed = true);

/// Whether the pieces are one valid multipolygon, with its shells counter-clockwise and its holes
/// clockwise.
testing::AssertionResult is_multipolygon(const PolygonView& pieces);

/// That, and whether they hold the points that `expected` says they do. It gives nothing where
/// either would be right. Points are spread about `near`, and over and beside the pieces.
testing::AssertionResult holds_just(
    const PolygonView& pieces, const PolygonView& near, double margin,
    const std::function<std::optional<bool>(const Point<double>&)>& expected);

/// Each operand is the union of its polygons.
testing::AssertionResult is_boolean(const Boolean& boolean, const PolygonView& a,
                                    const PolygonView& b, const PolygonView& pieces);

/// The pieces of one polygon, or of one line if it is not `closed`, with round joins and caps.
testing::AssertionResult is_round_offset(const PolygonView& shape, bool closed, double distance,
                                         double tolerance, const PolygonView& pieces);

}  // namespace transect::test
