#include "cli/input/raster_input.hpp"

#include <memory>

#include "cli/input/mosaic.hpp"

namespace transect::cli {
namespace {

template <class Reader>
RasterSource source_of(const std::shared_ptr<Reader>& reader) {
  const auto read = [reader](std::int64_t first_row, std::int64_t count, void* samples) {
    reader->read(static_cast<int>(first_row), static_cast<int>(count), samples);
  };
  return {.shape = reader->shape(), .read = read, .block_rows = reader->block_rows()};
}

}  // namespace

RasterInput open_raster(std::span<const std::string> paths, const BandChoice& band) {
  if (paths.size() > 1) {
    const auto mosaic = std::make_shared<Mosaic>(paths, band);
    return {source_of(mosaic), mosaic->crs(), false};
  }
  const auto reader = std::make_shared<RasterReader>(paths[0], band);
  reader->check_samples();
  return {source_of(reader), reader->crs(), !reader->grid()};
}

std::string raster_name(std::span<const std::string> paths) {
  return paths.size() == 1 ? paths[0]
                           : paths[0] + " and " + std::to_string(paths.size() - 1) + " more";
}

}  // namespace transect::cli
