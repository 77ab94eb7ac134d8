#include "stream/row_blocks.hpp"

#include <algorithm>
#include <cstring>
#include <string>

#include "backend/raster_input.hpp"
#include "stream/background.hpp"
#include "transect/error.hpp"

namespace transect::stream {
namespace {

/// How many rows to read at a time.
std::int64_t block_height(const RasterSource& source, std::size_t row_bytes, std::size_t memory) {
  constexpr std::size_t ample_bytes = std::size_t{32} << 20;  // More only delays the first work.
  const auto most = static_cast<std::int64_t>(memory / 6 / row_bytes) - 1;
  if (most < 2) {
    throw BudgetTooSmall("a memory budget of " + std::to_string(memory) +
                         " bytes is too small for " + std::to_string(source.shape.columns) +
                         " columns, which need " + std::to_string(18 * row_bytes));
  }
  const auto ample =
      std::clamp<std::int64_t>(static_cast<std::int64_t>(ample_bytes / row_bytes), 2, most);
  const std::int64_t unit = std::max<std::int64_t>(source.block_rows, 1);
  return unit > most ? most : std::max(ample / unit * unit, unit);
}

}  // namespace

void check(const RasterSource& source) {
  if (!source.read) throw InvalidInput("the raster source has no function to read its rows");
  detail::check_size(source.shape.rows, source.shape.columns);
}

void for_row_blocks(const RasterSource& source, std::size_t memory,
                    const std::function<void(const RowBlock&)>& visit) {
  const std::int64_t rows = source.shape.rows;
  const std::size_t row_bytes = source.shape.columns * detail::sample_size(source.shape.samples);
  if (rows == 0 || row_bytes == 0) return;
  const std::int64_t height = std::min(rows, block_height(source, row_bytes, memory));
  Buffer<std::byte> buffers[] = {Buffer<std::byte>((height + 1) * row_bytes),
                                 Buffer<std::byte>(height < rows ? (height + 1) * row_bytes : 0)};
  Background reader;
  const auto start_reading = [&](std::int64_t first) {
    reader.start([&, first] {
      source.read(first, std::min(height, rows - first), &buffers[first / height % 2][row_bytes]);
    });
  };

  start_reading(0);
  for (std::int64_t first = 0; first < rows; first += height) {
    reader.wait();
    std::byte* samples = buffers[first / height % 2].data();
    const std::int64_t shared = first > 0 ? 1 : 0;
    if (first > 0) {
      std::memcpy(samples, &buffers[(first / height + 1) % 2][height * row_bytes], row_bytes);
    }
    if (first + height < rows) start_reading(first + height);

    Raster raster = source.shape;
    raster.rows = std::min(height, rows - first) + shared;
    raster.row_stride = 0;
    raster.samples = detail::samples_at(raster.samples, samples + (1 - shared) * row_bytes);
    visit({raster, static_cast<std::int32_t>(first - shared)});
  }
}

void for_row_windows(const RowBlock& block, std::int64_t height,
                     const std::function<void(const RowBlock&)>& visit) {
  for (std::int64_t first = 0; first == 0 || first + 1 < block.raster.rows; first += height) {
    visit({detail::rows_of(block.raster, first, std::min(height + 1, block.raster.rows - first)),
           static_cast<std::int32_t>(block.first_row + first)});
  }
}

}  // namespace transect::stream
