#pragma once

#include <string>
#include <vector>

#include "transect/polygons.hpp"

namespace transect::oracle {

/// What is first wrong with a polygon of the batch, or nothing: a ring that is not closed, repeats
/// a vertex or has the wrong winding, or whatever GEOS finds invalid.
std::string first_fault(const Polygons& polygons);

/// The signed area of each polygon.
std::vector<double> areas(const Polygons& polygons);
double total_area(const Polygons& polygons);

/// Whether no two polygons have an interior point in common, by GEOS.
bool interiors_are_disjoint(const Polygons& polygons);

/// The area of a unit cell that marching squares puts at or above a level, by cutting off corners.
/// The values go round the cell.
double area_at_or_above(const double (&corners)[4], double level);

}  // namespace transect::oracle
