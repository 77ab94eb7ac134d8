#include "cli/sample_files.hpp"

#include <gtest/gtest.h>

#include "cli/gdal/dataset.hpp"

namespace transect::test {

std::string geojson(const std::vector<std::vector<std::string>>& features, int epsg) {
  std::string text = R"({"type":"FeatureCollection","crs":{"type":"name","properties":)"
                     R"({"name":"EPSG:)" +
                     std::to_string(epsg) + R"("}},"features":[)";
  for (const auto& feature : features) {
    if (text.back() != '[') text += ',';
    text += R"({"type":"Feature","geometry":)" + feature[0] + R"(,"properties":{)" +
            (feature.size() > 1 ? feature[1] : "") + "}}";
  }
  return text + "]}";
}

std::string ascii_grid(int columns, int rows, std::string_view body) {
  return "ncols " + std::to_string(columns) + "\nnrows " + std::to_string(rows) +
         "\nxllcorner 0\nyllcorner 0\ncellsize 1\n" + std::string(body) + '\n';
}

void write_tiff(const std::string& path, const Tiff& tiff) {
  cli::load_gdal_drivers();
  const int rows = static_cast<int>(tiff.samples.size() / 2);
  const auto fill = [&](GDALRasterBandH band, std::vector<double> values) {
    EXPECT_EQ(
        GDALRasterIO(band, GF_Write, 0, 0, 2, rows, values.data(), 2, rows, GDT_Float64, 0, 0),
        CE_None);
  };
  const std::array<const char*, 2> options{tiff.alpha.empty() ? nullptr : "ALPHA=YES", nullptr};
  const cli::Dataset dataset(GDALCreate(GDALGetDriverByName("GTiff"), path.c_str(), 2, rows,
                                        tiff.alpha.empty() ? 1 : 2, tiff.type, options.data()));
  GDALRasterBandH band = GDALGetRasterBand(dataset.get(), 1);
  if (auto grid = tiff.geotransform) GDALSetGeoTransform(dataset.get(), grid->data());
  if (tiff.crs != nullptr) GDALSetProjection(dataset.get(), tiff.crs);
  if (tiff.nodata) GDALSetRasterNoDataValue(band, *tiff.nodata);
  GDALSetRasterScale(band, tiff.scale);
  GDALSetRasterOffset(band, tiff.offset);
  fill(band, tiff.samples);
  if (!tiff.alpha.empty()) fill(GDALGetRasterBand(dataset.get(), 2), tiff.alpha);
  if (!tiff.mask.empty()) {
    ASSERT_EQ(GDALCreateDatasetMaskBand(dataset.get(), GMF_PER_DATASET), CE_None);
    fill(GDALGetMaskBand(band), tiff.mask);
  }
}

}  // namespace transect::test
