#include "transect/simplify.hpp"

#include <cmath>

#include "backend/context_state.hpp"
#include "polygon/batch.hpp"
#include "polygon/box_about.hpp"
#include "polygon/kept_vertices.hpp"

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

template <class Shapes, class Stack>
Shapes simplified_stack(const Context& context, const Stack& stack, double tolerance,
                        SimplifyOptions options) {
  const std::vector<std::int64_t> rasters =
      spread(stack.raster_offsets, [](std::size_t i) { return static_cast<std::int64_t>(i); });
  if (options.map.empty()) options.map = rasters;
  return simplify(context, static_cast<const Shapes&>(stack), tolerance, options);
}

/// Here `options.map` has a number for each path.
Array<std::uint8_t> vertices_to_keep(const Context& context, const Paths& paths, double tolerance,
                                     const SimplifyOptions& options) {
  if (!(tolerance >= 0)) throw InvalidInput("the tolerance must be a number, and not negative");
  tolerance = rules::flushed(std::min(tolerance, rules::longest_distance));
  check_pins(options, paths.coords);
  Array<std::uint8_t> kept(paths.vertices().size(), 0);
  if (kept.empty()) return kept;
  if (!options.pinned.empty()) {
    std::ranges::copy(options.pinned.subspan(paths.offsets[0], kept.size()), kept.begin());
  }
  try {
    if (options.plain || options.map.empty()) {
      (options.plain ? keep_plainly : keep_topology)(detail::workers_of(context), paths, tolerance,
                                                     kept);
    } else {
      keep_topology_of_maps(detail::workers_of(context), paths, options.map, tolerance, kept);
    }
  } catch (const InvalidInput& error) {
    throw InvalidInput(std::string("the batch ") + error.what());
  }
  return kept;
}

}  // namespace
}  // namespace polygon

Polygons simplify(const Context& context, const PolygonView& polygons, double tolerance,
                  const SimplifyOptions& options) {
  polygon::check(polygons);
  const polygon::Paths paths{
      {polygons.coords, polygon::rings_of(polygons, 0, polygons.size()).offsets}, true};
  polygon::check_maps(options, polygons.size());
  const std::vector<std::int64_t> map_of_ring =
      polygon::spread(polygons.polygon_offsets.first(options.map.empty() ? 0 : polygons.size() + 1),
                      [&](std::size_t i) { return options.map[i]; });
  auto [coords, ring_offsets] =
      kept_paths(paths, polygon::vertices_to_keep(context, paths, tolerance,
                                                  {options.plain, options.pinned, map_of_ring}));
  Buffer<std::int64_t> polygon_offsets(polygons.size() + 1);
  polygon_offsets[0] = 0;
  for (std::size_t i = 1; i <= polygons.size(); ++i) {
    polygon_offsets[i] = polygons.polygon_offsets[i] - polygons.polygon_offsets[0];
  }
  return {std::move(coords), std::move(ring_offsets), std::move(polygon_offsets)};
}

Region simplify(const Context& context, const Region& region, double tolerance,
                const SimplifyOptions& options) {
  polygon::check(region);
  polygon::check_pins(options, region.coords);
  if (region.tile.size() != region.size()) {
    throw InvalidInput("a region needs a tile for each polygon");
  }
  std::vector<std::uint8_t> pinned(options.pinned.begin(), options.pinned.end());
  pinned.resize(region.coords.size());
  for (std::size_t first = 0, last = 1; last <= region.size(); ++last) {
    const TileIndex tile = region.tile[first];
    if (last < region.size() && region.tile[last].x == tile.x && region.tile[last].y == tile.y)
      continue;
    polygon::pin_seams(polygon::rings_of(region, std::exchange(first, last), last), pinned);
  }
  return {simplify(context, PolygonView(region), tolerance, {options.plain, pinned, options.map}),
          buffer_of(region.tile)};
}

Polylines simplify(const Context& context, const LinesView& lines, double tolerance,
                   const SimplifyOptions& options) {
  const polygon::Paths paths{{lines.coords, lines.offsets}, false};
  polygon::check_lines(paths);
  polygon::check_maps(options, paths.size());
  auto [coords, offsets] =
      kept_paths(paths, polygon::vertices_to_keep(context, paths, tolerance, options));
  return {std::move(coords), std::move(offsets)};
}

Lines simplify(const Context& context, const Lines& lines, double tolerance,
               const SimplifyOptions& options) {
  auto [coords, offsets] = simplify(context, LinesView(lines), tolerance, options);
  return {std::move(coords), std::move(offsets), buffer_of(lines.level)};
}

StackLines simplify(const Context& context, const StackLines& lines, double tolerance,
                    const SimplifyOptions& options) {
  return {polygon::simplified_stack<Lines>(context, lines, tolerance, options),
          buffer_of(lines.raster_offsets)};
}

StackBands simplify(const Context& context, const StackBands& bands, double tolerance,
                    const SimplifyOptions& options) {
  return {{polygon::simplified_stack<Polygons>(context, bands, tolerance, options),
           buffer_of(bands.low), buffer_of(bands.high)},
          buffer_of(bands.raster_offsets)};
}

}  // namespace transect
