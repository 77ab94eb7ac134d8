#include <gdal_priv.h>

#include "cli/command_fixture.hpp"
#include "cli/gdal/dataset.hpp"

namespace transect::test {
namespace {

struct Coordinates {
  std::string name;
  std::vector<double> values;
  const char* units = "";
};

/// Writes in.nc, whose variable equals the coordinate of its first dimension.
void write_netcdf(const Coordinates& down, const Coordinates& across, bool curvilinear = false) {
  cli::load_gdal_drivers();
  std::filesystem::remove("in.nc");
  const cli::Dataset file(
      GDALCreateMultiDimensional(GDALGetDriverByName("netCDF"), "in.nc", nullptr, nullptr));
  const auto root = GDALDataset::FromHandle(file.get())->GetRootGroup();
  const auto real = GDALExtendedDataType::Create(GDT_Float64);
  using Dimensions = std::vector<std::shared_ptr<GDALDimension>>;
  const auto add = [&](const Coordinates& variable, const Dimensions& dimensions) {
    auto array = root->CreateMDArray(variable.name, dimensions, real);
    const std::vector<GUInt64> start(dimensions.size());
    const std::array<std::size_t, 2> count{dimensions.front()->GetSize(),
                                           dimensions.back()->GetSize()};
    EXPECT_TRUE(
        array->Write(start.data(), count.data(), nullptr, nullptr, real, variable.values.data()));
    array->SetUnit(variable.units);
    return array;
  };
  Dimensions both;
  for (const Coordinates& axis : {down, across}) {
    both.push_back(root->CreateDimension(axis.name, "", "", axis.values.size()));
    add(axis, {both.back()});
  }
  std::vector<double> samples;
  for (const double value : down.values) samples.insert(samples.end(), across.values.size(), value);
  const auto variable = add({"t", samples}, both);
  if (!curvilinear) return;
  add({"lat", samples, "degrees_north"}, both);
  add({"lon", samples, "degrees_east"}, both);
  variable->CreateAttribute("coordinates", {}, GDALExtendedDataType::CreateString())
      ->Write("lat lon");
}

const Arguments line_at_12{"contour", "in.nc", "--levels", "12"};

using Placement = CommandFixture;

TEST_F(Placement, EvenCoordinatesPlaceTheSamplesWhateverTheirNamesAndOrder) {
  for (const std::vector<double>& y : {std::vector<double>{10, 20, 30}, {30, 20, 10}}) {
    write_netcdf({"lat", y, "degrees_north"}, {"lon", {1, 3}, "degrees_east"});
    expect_vertices(layer_from(line_at_12).features.at(0), {{1, 12}, {3, 12}});
    write_netcdf({"depth", y}, {"distance", {1, 3}});
    expect_vertices(layer_from(line_at_12).features.at(0), {{1, 12}, {3, 12}});
    write_netcdf({"lon", y, "degrees_east"}, {"lat", {1, 3}, "degrees_north"});
    expect_vertices(layer_from(line_at_12).features.at(0), {{12, 3}, {12, 1}});
  }
}

TEST_F(Placement, UnevenCoordinatesAreRefusedByName) {
  // GDAL gives the second a geotransform.
  for (const std::vector<double>& y :
       {std::vector<double>{0, 10, 40}, {0, 2, 3, 6, 8, 10, 12, 14, 16, 18}}) {
    write_netcdf({"lat", y, "degrees_north"}, {"lon", {1, 3}, "degrees_east"});
    expect_refusal(line_at_12, {"in.nc", "uneven", "lat["});
    expect_refusal({"contour", "NETCDF:\"in.nc\":t", "--levels", "12"}, {"uneven"});
  }
}

TEST_F(Placement, TwoDimensionalCoordinatesAreRefusedByName) {
  write_netcdf({"j", {0, 1, 2}}, {"i", {0, 1}}, true);
  expect_refusal({"contour", "NETCDF:\"in.nc\":t", "--levels", "1"}, {"two-dimensional"});
  write_netcdf({"y", {10, 20, 30}}, {"x", {100, 300}}, true);
  expect_vertices(layer_from({"contour", "NETCDF:\"in.nc\":t", "--levels", "12"}).features.at(0),
                  {{100, 12}, {300, 12}});
}

TEST_F(Placement, ControlPointsAndCameraModelsAreRefusedByName) {
  for (const auto& [elements, name] :
       {std::pair{"<GCPList><GCP Pixel='0' Line='0' X='5' Y='5'/></GCPList>", "control points"},
        {"<Metadata domain='RPC'><MDI key='LINE_OFF'>1</MDI></Metadata>", "RPCs"},
        {"<Metadata domain='GEOLOCATION'><MDI key='X_BAND'>1</MDI></Metadata>", "geolocation"}}) {
    const std::string start =
        std::string("<VRTDataset rasterXSize='2' rasterYSize='2'>") + elements;
    const char* end = "<VRTRasterBand dataType='Byte'/></VRTDataset>";
    write_file("in.vrt", start + end);
    expect_refusal({"contour", "in.vrt", "--levels", "1"}, {"in.vrt", name});
    write_file("in.vrt", start + "<GeoTransform>10,2,0,10,0,-2</GeoTransform>" + end);
    succeed({"contour", "in.vrt", "--levels", "1"});
  }
}

}  // namespace
}  // namespace transect::test
