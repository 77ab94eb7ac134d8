#pragma once

// Each peer runs on one thread and writes into the same kind of buffer as Transect.
namespace transect::bench {

void add_detour_rows();
void add_geos_rows();
void add_cgal_rows();
/// ContourPy and VTK, through the interpreter that the environment variable TRANSECT_PYTHON names.
void add_python_rows();
/// The polygon layer, beside earcut and GEOS.
void add_polygon_rows();
/// Joins, rays and visible regions, beside CGAL, Shapely, Embree and Box2D.
void add_query_peer_rows();

}  // namespace transect::bench
