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

/// Writes in.nc. What has been added is there once this object is gone.
class NetcdfFile {
 public:
  using Dimensions = std::vector<std::shared_ptr<GDALDimension>>;

  explicit NetcdfFile(const std::vector<Coordinates>& axes) {
    cli::load_gdal_drivers();
    std::filesystem::remove("in.nc");
    file_.reset(
        GDALCreateMultiDimensional(GDALGetDriverByName("netCDF"), "in.nc", nullptr, nullptr));
    root_ = GDALDataset::FromHandle(file_.get())->GetRootGroup();
    for (const Coordinates& axis : axes) {
      dimensions_.push_back(root_->CreateDimension(axis.name, "", "", axis.values.size()));
      add(axis, {dimensions_.back()});
    }
  }

  /// By default it has all the dimensions.
  std::shared_ptr<GDALMDArray> add(const Coordinates& variable, Dimensions dimensions = {}) {
    if (dimensions.empty()) dimensions = dimensions_;
    const auto real = GDALExtendedDataType::Create(GDT_Float64);
    auto array = root_->CreateMDArray(variable.name, dimensions, real);
    const std::vector<GUInt64> start(dimensions.size());
    std::vector<std::size_t> count;
    for (const auto& dimension : dimensions) count.push_back(dimension->GetSize());
    EXPECT_TRUE(
        array->Write(start.data(), count.data(), nullptr, nullptr, real, variable.values.data()));
    array->SetUnit(variable.units);
    return array;
  }

 private:
  cli::Dataset file_;
  std::shared_ptr<GDALGroup> root_;
  Dimensions dimensions_;
};

/// Its variable equals the coordinate of its first dimension. If it is curvilinear, the latitudes
/// are ten times that, and the longitudes lean across the antimeridian.
void write_netcdf(const Coordinates& down, const Coordinates& across, bool curvilinear = false) {
  NetcdfFile file({down, across});
  std::vector<double> samples;
  std::vector<double> latitudes;
  std::vector<double> longitudes;
  for (const double y : down.values) {
    for (const double x : across.values) {
      samples.push_back(y);
      latitudes.push_back(10 * y);
      longitudes.push_back(std::remainder(178.5 + 2 * x + y, 360));
    }
  }
  const auto variable = file.add({"t", samples});
  if (!curvilinear) return;
  file.add({"lat", latitudes, "degrees_north"});
  file.add({"lon", longitudes, "degrees_east"});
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

TEST_F(Placement, UnevenCoordinatesPlaceEachSample) {
  // GDAL gives the last two a geotransform.
  for (const std::vector<double>& y : {std::vector<double>{0, 10, 40},
                                       {40, 10, 0},
                                       {0, 2, 3, 6, 8, 10, 13, 14, 16, 18},
                                       {0, 10.05, 20, 30}}) {
    write_netcdf({"lat", y, "degrees_north"}, {"lon", {1, 3}, "degrees_east"});
    for (const char* name : {"in.nc", "NETCDF:\"in.nc\":t", "HDF5:\"in.nc\"://t"}) {
      const ReadLayer layer = layer_from({"contour", name, "--levels", "12"});
      expect_vertices(layer.features.at(0), {{1, 12}, {3, 12}});
      EXPECT_TRUE(layer.in_degrees);
    }
    write_netcdf({"lon", y, "degrees_east"}, {"lat", {1, 3}, "degrees_north"});
    expect_vertices(layer_from(line_at_12).features.at(0), {{12, 3}, {12, 1}});
  }
  write_netcdf({"lat", {0, 20, 10}}, {"lon", {1, 3}});
  expect_refusal(line_at_12, {"in.nc", "y must rise or fall", "row 1"});
  expect_refusal({"polygonize", "in.nc"}, {"in.nc", "uneven"});
}

TEST_F(Placement, AGlobalGridIsClosedUnlessThePeriodIsZero) {
  write_netcdf({"lat", {-90, 0, 90}, "degrees_north"}, {"lon", {0, 90, 180, 270}, "degrees_east"});
  const Arguments all{"contour", "in.nc", "--polygonize", "--levels=-inf,inf"};
  EXPECT_EQ(total_area(layer_from(all).features), 360 * 180);
  Arguments open = all;
  open.emplace_back("--period=0");
  EXPECT_EQ(total_area(layer_from(open).features), 270 * 180);
  write_netcdf({"y", {-90, 0, 90}}, {"x", {0, 90, 180, 270}});
  EXPECT_EQ(total_area(layer_from(all).features), 270 * 180);
  open.back() = "--period=400";
  EXPECT_EQ(total_area(layer_from(open).features), 400 * 180);
}

TEST_F(Placement, AVariableAndItsTimeStepsAreChosenByName) {
  {
    NetcdfFile file(
        {{"time", {6, 30}, "hours since 2024-02-28 00:00:00"}, {"y", {0, 10}}, {"x", {0, 5}}});
    file.add({"rain", std::vector<double>(8)});
    file.add({"wind", {0, 0, 10, 10, 0, 0, 20, 20}});
  }
  expect_refusal({"contour", "in.nc", "--levels", "4"}, {"--variable", "rain, wind"});
  expect_refusal({"contour", "in.nc", "--levels", "4", "--variable", "snow"},
                 {"no variable snow", "rain, wind"});
  const auto wind = [](Arguments more) {
    more.insert(more.begin(), {"contour", "in.nc", "--levels", "4", "--variable", "wind"});
    return more;
  };
  expect_vertices(layer_from(wind({})).features.at(0), {{0, 4}, {5, 4}});
  expect_vertices(layer_from(wind({"--time", "2024-02-29"})).features.at(0), {{0, 2}, {5, 2}});
  expect_refusal(wind({"--time", "2024-02-2"}), {"no time 2024-02-2,", "2024-02-29T06:00:00"});
  EXPECT_EQ(succeed(wind({"--all-bands"})),
            "level,band,time,WKT\n"
            "4,1,2024-02-28T06:00:00,\"LINESTRING (0 4,5 4)\"\n"
            "4,2,2024-02-29T06:00:00,\"LINESTRING (0 2,5 2)\"\n");
}

TEST_F(Placement, AGribMessageIsChosenByItsElementAndTime) {
  write_tiff("in.tif", {GDT_Float32, {8, 8, 0, 0}, {{10, 1, 0, 52, 0, -1}}, "EPSG:4326"});
  const std::array options{
      "DISCIPLINE=0", "IDS=REF_TIME=2024-03-01T12:00:00Z", "PDS_PDTN=0",
      "PDS_TEMPLATE_NUMBERS=3 0 2 0 96 0 0 0 1 0 0 0 6 1 0 0 0 0 0 255 0 0 0 0 0",
      static_cast<const char*>(nullptr)};
  cli::Dataset(GDALCreateCopy(GDALGetDriverByName("GRIB"), "in.grb2",
                              cli::open_dataset("in.tif", GDAL_OF_RASTER).get(), 0, options.data(),
                              nullptr, nullptr))
      .reset();
  const ReadLayer layer = layer_from(
      {"contour", "in.grb2", "--levels", "2", "--variable", "pres", "--time", "2024-03-01T18"});
  expect_vertices(layer.features.at(0), {{10.5, 50.75}, {11.5, 50.75}});
  expect_refusal({"contour", "in.grb2", "--levels", "2", "--variable", "TMP"}, {"only PRES"});
}

TEST_F(Placement, GeolocationArraysPlaceEachSample) {
  write_tiff("x.tif", {GDT_Float32, {10, 12, 11, 15}});
  write_tiff("y.tif", {GDT_Float32, {40, 40, 44, 44}});
  write_file(
      "in.vrt",
      "<VRTDataset rasterXSize='2' rasterYSize='2'><Metadata domain='GEOLOCATION'>"
      "<MDI key='X_DATASET'>x.tif</MDI><MDI key='Y_DATASET'>y.tif</MDI></Metadata>"
      "<VRTRasterBand dataType='Float32'><SimpleSource><SourceFilename>y.tif</SourceFilename>"
      "</SimpleSource></VRTRasterBand></VRTDataset>");
  expect_vertices(layer_from({"contour", "in.vrt", "--levels", "42"}).features.at(0),
                  {{10.5, 42}, {13.5, 42}});
}

TEST_F(Placement, TwoDimensionalCoordinatesCountIfTheAxesOnlyNumberTheSamples) {
  write_netcdf({"j", {0, 1, 2}}, {"i", {0, 1}}, true);
  for (const char* name : {"in.nc", "NETCDF:\"in.nc\":t", "HDF5:\"in.nc\"://t"}) {
    expect_vertices(layer_from({"contour", name, "--levels", "0.5"}).features.at(0),
                    {{179, 5}, {181, 5}});
  }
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
