#include "cli/input/raster_input.hpp"

#include <memory>
#include <variant>

#include "cli/file_error.hpp"
#include "cli/input/band_time.hpp"
#include "cli/input/mosaic.hpp"
#include "cli/input/tile_rows.hpp"
#include "transect/error.hpp"

namespace transect::cli {
namespace {

template <class Reader>
RasterSource source_of(const std::shared_ptr<Reader>& reader, const BandChoice& band,
                       const std::filesystem::path& spill_folder) {
  constexpr double full_circle = 360;
  Raster shape = reader->shape();
  const bool in_degrees = reader->crs() && OSRIsGeographic(reader->crs().get()) != 0;
  shape.grid.period =
      band.period.value_or(in_degrees && goes_round(shape, full_circle) ? full_circle : 0);
  shape.grid.extend = band.extend;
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
    return {source_of(mosaic, band, spill_folder), mosaic->crs(), false, true};
  }
  const auto reader = std::make_shared<RasterReader>(paths[0], band);
  reader->check_samples();
  const bool has_positions = reader->positions() != nullptr;
  return {source_of(reader, band, spill_folder), reader->crs(), !reader->grid() && !has_positions,
          reader->grid() || !has_positions};
}

std::vector<Slice> slices_of(std::span<const std::string> paths, const BandChoice& band) {
  if (!band.all) return {{band, {}}};
  const PlacedRaster first = open_placed(paths[0], band.variable);
  std::vector<Slice> slices;
  std::vector<GDALRasterBandH> bands = chosen_bands(paths[0], first.dataset, band);
  // That one only marks the voids of the others.
  if (bands.size() > 1 && GDALGetRasterColorInterpretation(bands.back()) == GCI_AlphaBand)
    bands.pop_back();
  for (GDALRasterBandH one : bands) {
    slices.push_back({band, band_time(one)});
    slices.back().band.number = static_cast<int>(slices.size());
  }
  return slices;
}

void naming_raster(std::span<const std::string> paths, const std::function<void()>& work) {
  try {
    work();
  } catch (const BudgetTooSmall& error) {
    throw FileError(raster_name(paths),
                    std::string(error.what()) + "; that budget is half of --memory");
  } catch (const InvalidInput& error) {
    throw FileError(raster_name(paths), error.what());
  }
}

std::string raster_name(std::span<const std::string> paths) {
  return paths.size() == 1 ? paths[0]
                           : paths[0] + " and " + std::to_string(paths.size() - 1) + " more";
}

}  // namespace transect::cli
