#include "cli/commands/whole_map.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "transect/simplify.hpp"

namespace transect::cli {
namespace {

template <class T>
void append_items(std::vector<T>& all, const Buffer<T>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

void append_offsets(std::vector<std::int64_t>& all, std::span<const std::int64_t> more) {
  const std::int64_t base = all.back();
  for (std::size_t i = 1; i < more.size(); ++i) all.push_back(base + more[i]);
}

}  // namespace

void WholeMap::add(const Lines& lines) {
  append_items(coords_, lines.coords);
  append_offsets(path_offsets_, lines.offsets);
  append_items(low_, lines.level);
}

void WholeMap::add(const Bands& bands) {
  append_items(coords_, bands.coords);
  append_offsets(path_offsets_, bands.ring_offsets);
  append_offsets(polygon_offsets_, bands.polygon_offsets);
  append_items(low_, bands.low);
  append_items(high_, bands.high);
}

Lines WholeMap::take_simplified_lines(const Context& context, double tolerance) {
  const Lines lines{buffer_of(coords_), buffer_of(path_offsets_), buffer_of(low_)};
  *this = {};
  return simplify(context, lines, tolerance);
}

Bands WholeMap::take_simplified_bands(const Context& context, double tolerance,
                                      const Raster& raster) {
  const WholeMap map = std::exchange(*this, {});
  const auto right = static_cast<double>(raster.columns - 1);
  const auto bottom = static_cast<double>(raster.rows - 1);
  const GeoTransform& place = raster.transform;
  const std::array corners{place(0, 0), place(right, 0), place(0, bottom), place(right, bottom)};
  std::vector<std::uint8_t> pinned(map.coords_.size());
  std::ranges::transform(map.coords_, pinned.begin(), [&](const Point<double>& p) {
    return std::ranges::count(corners, p) != 0;
  });
  const PolygonView bands(map.coords_, map.path_offsets_, map.polygon_offsets_);
  return {simplify(context, bands, tolerance, {.pinned = pinned}), buffer_of(map.low_),
          buffer_of(map.high_)};
}

}  // namespace transect::cli
