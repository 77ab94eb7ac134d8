#pragma once

#include <cstdint>
#include <fstream>
#include <string>

#include "support/grid.hpp"
#include "support/shared_path.hpp"

namespace transect::test {

inline constexpr double srtm_nodata = -32768;

/// A tile of the real data, such as "N44W072": 1201 x 1201 big-endian int16.
inline Grid<std::int16_t> read_srtm_tile(const std::string& name) {
  std::ifstream file(shared_path("data/rasters/" + name + ".hgt"), std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::eofbit);
  return make_grid<std::int16_t>(1201, 1201, [&](int, int) {
    const int high = file.get();
    return high << 8 | file.get();
  });
}

}  // namespace transect::test
