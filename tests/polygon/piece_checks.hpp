#pragma once

#include <gtest/gtest.h>

#include <span>
#include <vector>

#include "oracle/polygons.hpp"
#include "transect/decompose.hpp"

namespace transect::test {

enum class Kind : std::uint8_t { simple, keyhole, monotone, triangle, delaunay, convex, convex_5 };
inline constexpr Kind all_kinds[] = {Kind::simple,   Kind::keyhole, Kind::monotone, Kind::triangle,
                                     Kind::delaunay, Kind::convex,  Kind::convex_5};

Pieces decompose_as(Kind kind, const Context& context, const PolygonView& polygons,
                    Fill fill = Fill::even_odd);

/// Those of the pieces that came from one polygon.
PolygonView pieces_from(const Pieces& pieces, std::size_t source);

/// Whether the pieces are of their kind, and cover the polygon's region, of that area, just once.
testing::AssertionResult is_decomposition(Kind kind, const PolygonView& polygon, Fill fill,
                                          double area, const PolygonView& pieces);

/// Checks every polygon in each way. Without `areas`, the oracle works them out.
void expect_decompositions(const PolygonView& polygons, Fill fill = Fill::even_odd,
                           std::span<const Kind> kinds = all_kinds, std::vector<double> areas = {});

}  // namespace transect::test
