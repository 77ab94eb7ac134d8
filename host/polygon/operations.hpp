#pragma once

#include "runtime/workers.hpp"
#include "transect/decompose.hpp"
#include "transect/measure.hpp"
#include "transect/reshape.hpp"

// The public calls of the same names, once their options have been checked.
namespace transect::polygon {

Buffer<Classes> classify(const Workers& workers, const PolygonView& polygons);
Pieces cut(const Workers& workers, const PolygonView& polygons, const Segment<double>& blade,
           const CutOptions& options);
Pieces inflate(const Workers& workers, const PolygonView& polygons, double distance,
               const InflateOptions& options);
Triangles triangulate(const Workers& workers, const PolygonView& polygons,
                      const TriangleOptions& options);

}  // namespace transect::polygon
