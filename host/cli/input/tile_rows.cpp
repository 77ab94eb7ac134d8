#include "cli/input/tile_rows.hpp"

#include <algorithm>
#include <utility>

#include "transect/buffer.hpp"

namespace transect::cli {

TileRows::TileRows(const Layout& layout, Read read, std::size_t cache_bytes,
                   std::filesystem::path spill_folder)
    : layout_(layout),
      read_(std::move(read)),
      // A tenth goes to GDAL's bookkeeping. The cache always keeps the latest tile.
      tiles_in_cache_(std::max<std::size_t>(
          cache_bytes / 10 * 9 / layout.cached_bytes / layout.tile.columns / layout.tile.rows, 1)),
      spill_folder_(std::move(spill_folder)) {}

void TileRows::read(int first_row, int row_count, void* samples) {
  if (std::cmp_greater_equal(tiles_in_cache_ * layout_.tile.columns, layout_.columns)) {
    return read_({0, first_row, layout_.columns, row_count}, samples);
  }
  const std::size_t row_bytes = layout_.sample_bytes * layout_.columns;
  for (int row = first_row, end = first_row + row_count; row < end;) {
    const int top = row - row % layout_.tile.rows;
    const int height = std::min(layout_.tile.rows, layout_.rows - top);
    const int count = std::min(top + height, end) - row;
    void* to = static_cast<std::byte*>(samples) + row_bytes * (row - first_row);
    if (count == height) {
      read_({0, row, layout_.columns, count}, to);
    } else {
      if (top != spilled_top_) spill(top, height);
      file_->seek(row_bytes * (row - top));
      file_->read(to, row_bytes * count);
    }
    row += count;
  }
}

void TileRows::spill(int top, int rows) {
  if (!file_) file_.emplace(spill_folder_);
  spilled_top_ = -1;
  // A small part of the cache, since this buffer comes on top of it.
  const int step = layout_.tile.columns * static_cast<int>(tiles_in_cache_ / 8 + 1);
  Buffer<std::byte> samples(layout_.sample_bytes * step * rows);
  for (int column = 0; column < layout_.columns; column += step) {
    const Window window{column, top, std::min(step, layout_.columns - column), rows};
    read_(window, samples.data());
    const std::size_t bytes = layout_.sample_bytes * window.columns;
    for (int row = 0; row < rows; ++row) {
      file_->seek(layout_.sample_bytes * row * layout_.columns + layout_.sample_bytes * column);
      file_->write(&samples[bytes * row], bytes);
    }
  }
  spilled_top_ = top;
}

}  // namespace transect::cli
