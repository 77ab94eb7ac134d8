#include "cli/input/mosaic.hpp"

#include <cpl_conv.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "cli/file_error.hpp"

namespace transect::cli {
namespace {

/// Well under the usual limit of 1,024 open files, even if each tile has a mask beside it.
constexpr std::size_t most_open_tiles = 128;

/// Where a raster starts among the pixels of a grid; nothing if its pixels are not the grid's.
/// Files round their geotransforms, so they may be a thousandth of a pixel out.
std::optional<Point<double>> corner_on(PixelGrid grid, PixelGrid own, int columns, int rows) {
  PixelGrid to_pixels{};
  if (GDALInvGeoTransform(grid.data(), to_pixels.data()) == 0) return std::nullopt;
  std::optional<Point<double>> corner;
  for (const Point<int> pixel : {Point{0, 0}, Point{columns, 0}, Point{0, rows}}) {
    Point<double> at{};
    GDALApplyGeoTransform(own.data(), pixel.x, pixel.y, &at.x, &at.y);
    GDALApplyGeoTransform(to_pixels.data(), at.x, at.y, &at.x, &at.y);
    if (!corner) corner = {std::round(at.x), std::round(at.y)};
    if (!(std::hypot(at.x - corner->x - pixel.x, at.y - corner->y - pixel.y) < 1e-3)) {
      return std::nullopt;
    }
  }
  return corner;
}

}  // namespace

Mosaic::Mosaic(std::span<const std::string> paths, const BandChoice& band) : band_(band) {
  std::string crs_path;
  GDALDataType type = GDT_Unknown;
  for (const std::string& path : paths) {
    tiles_.push_back({.path = path});
    const RasterReader& reader = reader_of(tiles_.size() - 1);
    const std::optional<PixelGrid>& grid = reader.grid();
    if (!grid) {
      throw FileError(path, reader.positions() != nullptr
                                ? "has uneven coordinates, which a tile of a mosaic cannot have"
                                : "is not georeferenced, as a tile of a mosaic must be");
    }
    Tile& tile = tiles_.back();
    tile.grid = *grid;
    tile.columns = reader.columns();
    tile.rows = reader.rows();
    if (tiles_.size() == 1) {
      type = reader.stored_type();
      block_ = reader.block();
      cached_bytes_ = reader.cached_bytes();
    }

    if (!crs_) crs_path = path;
    crs_ = joint_crs(crs_path, crs_, path, reader.crs());
    const auto corner = corner_on(tiles_[0].grid, tile.grid, tile.columns, tile.rows);
    if (!corner) {
      throw FileError(path, "its pixels are not on the grid of " + paths[0] +
                                "; resample the tiles with gdalwarp");
    }
    if (std::max(std::abs(corner->x), std::abs(corner->y)) > max_raster_side) {
      throw FileError(path, "lies more than 2^27 pixels from " + paths[0]);
    }
    tile.corner = {std::llround(corner->x), std::llround(corner->y)};
    // Another type is the mark of a file that holds something else, such as a hillshade.
    if (reader.stored_type() != type) {
      throw FileError(
          path, std::string("its sample type (") + GDALGetDataTypeName(reader.stored_type()) +
                    ") differs from that of " + paths[0] + " (" + GDALGetDataTypeName(type) + ')');
    }
    fits_float_ = fits_float_ && reader.fits_float();
    reader.check_samples();
  }
  enclose_tiles();
}

void Mosaic::enclose_tiles() {
  // The origin comes from the first tile in reading order, whatever the order of the arguments.
  const Tile& first = *std::ranges::min_element(
      tiles_, {}, [](const Tile& tile) { return std::pair(tile.corner.y, tile.corner.x); });
  Point<std::int64_t> low = first.corner;
  for (const Tile& tile : tiles_) low.x = std::min(low.x, tile.corner.x);
  for (Tile& tile : tiles_) {
    tile.corner = {tile.corner.x - low.x, tile.corner.y - low.y};
    shape_.columns = std::max(shape_.columns, tile.corner.x + tile.columns);
    shape_.rows = std::max(shape_.rows, tile.corner.y + tile.rows);
  }
  PixelGrid grid = first.grid;
  grid[0] -= static_cast<double>(first.corner.x) * grid[1];
  grid[3] -= static_cast<double>(first.corner.x) * grid[4];
  shape_.transform = GeoTransform::from_gdal(grid.data());
}

Raster Mosaic::shape() const {
  Raster shape = shape_;
  shape.samples = static_cast<const double*>(nullptr);
  if (fits_float_) shape.samples = static_cast<const float*>(nullptr);
  return shape;
}

const RasterReader& Mosaic::reader_of(std::size_t tile) {
  std::unique_ptr<RasterReader>& reader = tiles_[tile].reader;
  if (reader) return *reader;
  if (open_tiles_.size() == most_open_tiles) {
    tiles_[open_tiles_.front()].reader.reset();
    open_tiles_.pop_front();
  }
  // Or GDAL would list the folder again for every file in it.
  const CPLConfigOptionSetter no_listing("GDAL_DISABLE_READDIR_ON_OPEN", "TRUE", true);
  reader = std::make_unique<RasterReader>(tiles_[tile].path, band_);
  open_tiles_.push_back(tile);
  if (tiles_[tile].rows != 0 &&
      (reader->rows() != tiles_[tile].rows || reader->columns() != tiles_[tile].columns)) {
    throw FileError(tiles_[tile].path, "has changed since the run began");
  }
  return *reader;
}

void Mosaic::read(const Window& window, void* samples) {
  if (fits_float_) return lay_tiles(window, static_cast<float*>(samples));
  lay_tiles(window, static_cast<double*>(samples));
}

template <class T>
void Mosaic::lay_tiles(const Window& window, T* samples) {
  std::fill_n(samples, window.size(), std::numeric_limits<T>::quiet_NaN());
  const auto on_top = [](T value, T below) { return std::isfinite(value) ? value : below; };
  std::vector<T> values;
  for (std::size_t i = 0; i < tiles_.size(); ++i) {
    const Tile& tile = tiles_[i];
    // The window's corner, among the tile's samples.
    const auto left = static_cast<int>(window.column - tile.corner.x);
    const auto top = static_cast<int>(window.row - tile.corner.y);
    Window rest{std::max(left, 0), std::max(top, 0), 0, 0};
    rest.columns = std::min(left + window.columns, tile.columns) - rest.column;
    rest.rows = std::min(top + window.rows, tile.rows) - rest.row;
    while (rest.columns > 0 && rest.rows > 0) {
      const RasterReader& reader = reader_of(i);
      const Window strip = reader.first_strip(rest);
      values.resize(strip.size());
      reader.read_decoded(strip, values.data());
      for (auto from = values.begin(); from != values.end(); from += strip.columns) {
        T* to = samples + std::int64_t{rest.row - top} * window.columns + (rest.column - left);
        std::transform(from, from + strip.columns, to, to, on_top);
        ++rest.row;
        --rest.rows;
      }
    }
  }
}

}  // namespace transect::cli
