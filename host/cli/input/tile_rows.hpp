#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>

#include "cli/input/window.hpp"
#include "cli/run/scratch_file.hpp"

namespace transect::cli {

/// Gives the rows of a tiled raster so that each tile is decoded once in a pass from top to bottom.
/// A row of tiles that is asked for in parts, and is too large for GDAL's cache, is decoded from
/// left to right into a temporary file.
class TileRows {
 public:
  struct Layout {
    int columns;
    int rows;
    BlockSize tile;
    std::size_t sample_bytes;  ///< As `read` gives them.
    std::size_t cached_bytes;  ///< What a sample takes in the cache, with its mask and other bands.
  };
  using Read = std::function<void(const Window&, void*)>;

  TileRows(const Layout& layout, Read read, std::size_t cache_bytes,
           std::filesystem::path spill_folder);

  void read(int first_row, int row_count, void* samples);

 private:
  void spill(int top, int rows);

  Layout layout_;
  Read read_;
  std::size_t tiles_in_cache_;
  std::filesystem::path spill_folder_;
  std::optional<ScratchFile> file_;
  int spilled_top_ = -1;  ///< The first row in the file.
};

}  // namespace transect::cli
