#include "api/path_edit.hpp"

#include <cmath>

#include "backend/context_state.hpp"
#include "polygon/batch.hpp"
#include "polygon/box_about.hpp"

namespace transect {
namespace polygon {
namespace {

void check_pins(const SimplifyOptions& options, Path coords) {
  if (!options.pinned.empty() && options.pinned.size() != coords.size()) {
    throw InvalidInput(std::to_string(options.pinned.size()) + " pins were given for " +
                       std::to_string(coords.size()) + " vertices");
  }
}

void pin_seams(const Rings& tile, std::span<std::uint8_t> pinned) {
  const Box box = box_about(tile.vertices());
  const auto sides_at = [&](const Vertex& p) {
    return (p.x == box.x0) | (p.x == box.x1) << 1 | (p.y == box.y0) << 2 | (p.y == box.y1) << 3;
  };
  for (std::size_t r = 0; r < tile.size(); ++r) {
    const Path ring = opened(tile[r]);
    for (std::size_t i = 0, before = ring.size() - 1; i < ring.size(); before = i++) {
      const int along = sides_at(ring[before]) & sides_at(ring[i + 1 < ring.size() ? i + 1 : 0]);
      if ((sides_at(ring[i]) & ~along) != 0) pinned[tile.offsets[r] + i] = 1;
    }
  }
}

void check_maps(const SimplifyOptions& options, std::size_t shapes) {
  if (!options.map.empty() && options.map.size() != shapes) {
    throw InvalidInput(std::to_string(options.map.size()) + " map numbers were given for " +
                       std::to_string(shapes) + " shapes");
  }
}

/// For each item of some consecutive ranges, `number_of(range)`.
template <class NumberOf>
std::vector<std::int64_t> spread(std::span<const std::int64_t> offsets, const NumberOf& number_of) {
  if (!std::ranges::is_sorted(offsets)) throw InvalidInput("the offsets must ascend");
  std::vector<std::int64_t> numbers;
  for (std::size_t i = 0; i + 1 < offsets.size(); ++i) {
    numbers.resize(offsets[i + 1] - offsets[0], number_of(i));
  }
  return numbers;
}

}  // namespace
}  // namespace polygon

namespace detail {

PathEdit::PathEdit(const Context& context, double tolerance, const SimplifyOptions& options,
                   polygon::MarkPaths mark, Write write)
    : workers_(workers_of(context)),
      tolerance_(polygon::checked_tolerance(tolerance)),
      options_(options),
      mark_(mark),
      write_(std::move(write)) {}

Polylines PathEdit::edit(const polygon::Paths& paths, std::span<const std::int64_t> map) const {
  polygon::check_pins(options_, paths.coords);
  Array<std::uint8_t> marks(paths.vertices().size(), 0);
  if (marks.empty()) return write_(workers_, paths, tolerance_, marks);
  if (!options_.pinned.empty()) {
    std::ranges::transform(
        options_.pinned.subspan(paths.offsets[0], marks.size()), marks.begin(),
        [](std::uint8_t given) { return given != 0 ? polygon::pin : std::uint8_t{0}; });
  }
  try {
    if (options_.plain) {
      mark_(workers_, paths, tolerance_, marks);
    } else {
      polygon::mark_by_group(workers_, paths, tolerance_, marks, mark_, map);
    }
  } catch (const InvalidInput& error) {
    throw InvalidInput(std::string("the batch ") + error.what());
  }
  return write_(workers_, paths, tolerance_, marks);
}

template <class Shapes, class Stack>
auto PathEdit::edit_stack(const Stack& stack) const {
  const std::vector<std::int64_t> rasters = polygon::spread(
      stack.raster_offsets, [](std::size_t i) { return static_cast<std::int64_t>(i); });
  PathEdit by_raster = *this;
  if (options_.map.empty()) by_raster.options_.map = rasters;
  return by_raster(static_cast<const Shapes&>(stack));
}

Polygons PathEdit::operator()(const PolygonView& polygons) const {
  polygon::check(polygons);
  const polygon::Paths paths{
      {polygons.coords, polygon::rings_of(polygons, 0, polygons.size()).offsets}, true};
  polygon::check_maps(options_, polygons.size());
  auto [coords, ring_offsets] = edit(
      paths, polygon::spread(
                 polygons.polygon_offsets.first(options_.map.empty() ? 0 : polygons.size() + 1),
                 [&](std::size_t i) { return options_.map[i]; }));
  Buffer<std::int64_t> polygon_offsets(polygons.size() + 1);
  polygon_offsets[0] = 0;
  for (std::size_t i = 1; i <= polygons.size(); ++i) {
    polygon_offsets[i] = polygons.polygon_offsets[i] - polygons.polygon_offsets[0];
  }
  return {std::move(coords), std::move(ring_offsets), std::move(polygon_offsets)};
}

Region PathEdit::operator()(const Region& region) const {
  polygon::check(region);
  polygon::check_pins(options_, region.coords);
  if (region.tile.size() != region.size()) {
    throw InvalidInput("a region needs a tile for each polygon");
  }
  std::vector<std::uint8_t> pinned(options_.pinned.begin(), options_.pinned.end());
  pinned.resize(region.coords.size());
  for (std::size_t first = 0, last = 1; last <= region.size(); ++last) {
    const TileIndex tile = region.tile[first];
    if (last < region.size() && region.tile[last].x == tile.x && region.tile[last].y == tile.y)
      continue;
    polygon::pin_seams(polygon::rings_of(region, std::exchange(first, last), last), pinned);
  }
  PathEdit with_seams = *this;
  with_seams.options_.pinned = pinned;
  return {with_seams(PolygonView(region)), buffer_of(region.tile)};
}

Polylines PathEdit::operator()(const LinesView& lines) const {
  const polygon::Paths paths{{lines.coords, lines.offsets}, false};
  polygon::check_lines(paths);
  polygon::check_maps(options_, paths.size());
  return edit(paths, options_.map);
}

Lines PathEdit::operator()(const Lines& lines) const {
  auto [coords, offsets] = (*this)(LinesView(lines));
  return {std::move(coords), std::move(offsets), buffer_of(lines.level)};
}

StackLines PathEdit::operator()(const StackLines& lines) const {
  return {edit_stack<Lines>(lines), buffer_of(lines.raster_offsets)};
}

StackBands PathEdit::operator()(const StackBands& bands) const {
  return {{edit_stack<Polygons>(bands), buffer_of(bands.low), buffer_of(bands.high)},
          buffer_of(bands.raster_offsets)};
}

StackRegions PathEdit::operator()(const StackRegions& regions) const {
  return {{edit_stack<Polygons>(regions), buffer_of(regions.label)},
          buffer_of(regions.raster_offsets)};
}

}  // namespace detail
}  // namespace transect
