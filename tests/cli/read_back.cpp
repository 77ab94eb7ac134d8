#include "cli/read_back.hpp"

#include <cpl_string.h>
#include <gdal.h>
#include <gtest/gtest.h>
#include <ogr_api.h>
#include <ogr_srs_api.h>

#include <stdexcept>

namespace transect::test {
namespace {

ReadFeature copy_of(OGRFeatureH feature) {
  ReadFeature copy;
  for (int i = 0; i < OGR_F_GetFieldCount(feature); ++i) {
    OGRFieldDefnH field = OGR_F_GetFieldDefnRef(feature, i);
    std::string& cell = copy.cells[OGR_Fld_GetNameRef(field)];
    if (OGR_F_IsFieldSetAndNotNull(feature, i) == 0) continue;
    cell = OGR_Fld_GetType(field) == OFTReal
               ? CPLSPrintf("%.17g", OGR_F_GetFieldAsDouble(feature, i))
               : OGR_F_GetFieldAsString(feature, i);
  }
  OGRGeometryH geometry = OGR_F_GetGeometryRef(feature);
  if (geometry == nullptr) return copy;
  if (OGR_G_GetDimension(geometry) == 2) {
    copy.area = OGR_G_Area(geometry);
    copy.valid = OGR_G_IsValid(geometry) != 0;
  }
  for (int i = 0; i < OGR_G_GetPointCount(geometry); ++i) {
    copy.vertices.push_back({OGR_G_GetX(geometry, i), OGR_G_GetY(geometry, i)});
  }
  // Only small shapes are compared as text.
  if (OGR_G_WkbSize(geometry) < 256) {
    char* wkt = nullptr;
    OGR_G_ExportToIsoWkt(geometry, &wkt);
    copy.wkt = wkt;
    CPLFree(wkt);
  }
  return copy;
}

}  // namespace

void expect_vertices(const ReadFeature& line, const std::vector<Point<double>>& expected) {
  ASSERT_EQ(line.vertices.size(), expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    EXPECT_NEAR(line.vertices[i].x, expected[i].x, 1e-5);
    EXPECT_NEAR(line.vertices[i].y, expected[i].y, 1e-5);
  }
}

double total_area(const std::vector<ReadFeature>& polygons) {
  double area = 0;
  for (const ReadFeature& polygon : polygons) area += polygon.area;
  return area;
}

ReadLayer read_back(const std::string& path) {
  GDALAllRegister();
  GDALDatasetH dataset = GDALOpenEx(path.c_str(), GDAL_OF_VECTOR, nullptr, nullptr, nullptr);
  if (dataset == nullptr) throw std::runtime_error("GDAL cannot open " + path);
  OGRLayerH layer = GDALDatasetGetLayer(dataset, 0);
  ReadLayer copy;
  if (OGRSpatialReferenceH crs = OGR_L_GetSpatialRef(layer)) {
    if (const char* code = OSRGetAuthorityCode(crs, nullptr)) copy.epsg = code;
    copy.in_degrees = OSRIsGeographic(crs) != 0;
  }
  while (OGRFeatureH feature = OGR_L_GetNextFeature(layer)) {
    copy.features.push_back(copy_of(feature));
    OGR_F_Destroy(feature);
  }
  GDALClose(dataset);
  return copy;
}

}  // namespace transect::test
