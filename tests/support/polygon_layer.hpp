#pragma once

#include <gdal.h>
#include <ogr_api.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "support/shared_path.hpp"
#include "transect/polygon_view.hpp"

namespace transect::test {

/// A layer of the cases or real data, each part of a multipolygon being a polygon of its own.
struct PolygonLayer {
  PolygonBuilder polygons;
  std::vector<double> areas;  ///< By feature, if the layer has such a field.

  explicit PolygonLayer(const std::string& relative) {
    GDALAllRegister();
    GDALDatasetH file =
        GDALOpenEx(shared_path(relative).c_str(), GDAL_OF_VECTOR, nullptr, nullptr, nullptr);
    if (file == nullptr) throw std::runtime_error("cannot read " + relative);
    while (OGRFeatureH feature = OGR_L_GetNextFeature(GDALDatasetGetLayer(file, 0))) {
      const int field = OGR_F_GetFieldIndex(feature, "area");
      if (field >= 0) areas.push_back(OGR_F_GetFieldAsDouble(feature, field));
      OGRGeometryH parts = OGR_G_ForceToMultiPolygon(OGR_F_StealGeometry(feature));
      for (int i = 0; parts != nullptr && i < OGR_G_GetGeometryCount(parts); ++i) {
        add(OGR_G_GetGeometryRef(parts, i));
      }
      OGR_G_DestroyGeometry(parts);
      OGR_F_Destroy(feature);
    }
    GDALClose(file);
  }

 private:
  void add(OGRGeometryH polygon) {
    for (int i = 0; i < OGR_G_GetGeometryCount(polygon); ++i) {
      OGRGeometryH stored = OGR_G_GetGeometryRef(polygon, i);
      std::vector<Point<double>> ring(OGR_G_GetPointCount(stored));
      for (int j = 0; j < std::ssize(ring); ++j) {
        ring[j] = {OGR_G_GetX(stored, j), OGR_G_GetY(stored, j)};
      }
      i == 0 ? polygons.add(ring) : polygons.add_ring(ring);
    }
  }
};

}  // namespace transect::test
