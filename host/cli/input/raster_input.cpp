#include "cli/input/raster_input.hpp"

#include <memory>
#include <variant>

#include "cli/input/mosaic.hpp"
#include "cli/input/tile_rows.hpp"

namespace transect::cli {
namespace {

template <class Reader>
RasterSource source_of(const std::shared_ptr<Reader>& reader,
                       const std::filesystem::path& spill_folder) {
  const Raster shape = reader->shape();
  const TileRows::Layout layout{
      .columns = static_cast<int>(shape.columns),
      .rows = static_cast<int>(shape.rows),
      .tile = reader->block(),
      .sample_bytes = std::visit([](const auto* sample) { return sizeof(*sample); }, shape.samples),
      .cached_bytes = reader->cached_bytes()};
  const auto rows = std::make_shared<TileRows>(
      layout, [reader](const Window& window, void* samples) { reader->read(window, samples); },
      static_cast<std::size_t>(GDALGetCacheMax64()), spill_folder);
  const auto read = [rows](std::int64_t first_row, std::int64_t count, void* samples) {
    rows->read(static_cast<int>(first_row), static_cast<int>(count), samples);
  };
  return {.shape = shape, .read = read, .block_rows = layout.tile.rows};
}

}  // namespace

RasterInput open_raster(std::span<const std::string> paths, const BandChoice& band,
                        const std::filesystem::path& spill_folder) {
  if (paths.size() > 1) {
    const auto mosaic = std::make_shared<Mosaic>(paths, band);
    return {source_of(mosaic, spill_folder), mosaic->crs(), false};
  }
  const auto reader = std::make_shared<RasterReader>(paths[0], band);
  reader->check_samples();
  return {source_of(reader, spill_folder), reader->crs(), !reader->grid()};
}

std::string raster_name(std::span<const std::string> paths) {
  return paths.size() == 1 ? paths[0]
                           : paths[0] + " and " + std::to_string(paths.size() - 1) + " more";
}

}  // namespace transect::cli
