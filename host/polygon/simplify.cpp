#include "transect/simplify.hpp"

#include <cmath>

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

Array<std::uint8_t> vertices_to_keep(const Context& context, const Paths& paths, double tolerance,
                                     const SimplifyOptions& options) {
  if (!(tolerance >= 0)) throw InvalidInput("the tolerance must be a number, and not negative");
  // No two valid points are farther apart than this.
  tolerance = rules::flushed(std::min(tolerance, 0x1p202));
  check_pins(options, paths.coords);
  Array<std::uint8_t> kept(paths.vertices().size(), 0);
  if (kept.empty()) return kept;
  if (!options.pinned.empty()) {
    std::ranges::copy(options.pinned.subspan(paths.offsets[0], kept.size()), kept.begin());
  }
  try {
    (options.plain ? keep_plainly : keep_topology)(workers_of(context), paths, tolerance, kept);
  } catch (const InvalidInput& error) {
    throw InvalidInput(std::string("the batch ") + error.what());
  }
  return kept;
}

std::pair<Buffer<Vertex>, Buffer<std::int64_t>> simplified(const Context& context,
                                                           const Paths& paths, double tolerance,
                                                           const SimplifyOptions& options) {
  const Array<std::uint8_t> kept = vertices_to_keep(context, paths, tolerance, options);
  RingList out;
  const std::uint8_t* keep = kept.data();
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const std::size_t start = out.coords.size();
    for (const Vertex& p : paths[i]) {
      if (*keep++ != 0 && (out.coords.size() == start || !(out.coords.back() == p))) {
        out.coords.push_back(p);
      }
    }
    const std::size_t count = out.coords.size() - start;
    if (count > 0 && paths.is_ring(i) &&
        (count == 1 || !(out.coords.back() == out.coords[start]))) {
      out.coords.push_back(out.coords[start]);
    }
    out.end_ring();
  }
  return {buffer_of(out.coords), buffer_of(out.offsets)};
}

}  // namespace
}  // namespace polygon

Polygons simplify(const Context& context, const PolygonView& polygons, double tolerance,
                  const SimplifyOptions& options) {
  polygon::check(polygons);
  const polygon::Paths paths{
      {polygons.coords, polygon::rings_of(polygons, 0, polygons.size()).offsets}, true};
  auto [coords, ring_offsets] = polygon::simplified(context, paths, tolerance, options);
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
  return {simplify(context, PolygonView(region), tolerance, {options.plain, pinned}),
          buffer_of(region.tile)};
}

Lines simplify(const Context& context, const Lines& lines, double tolerance,
               const SimplifyOptions& options) {
  const polygon::Paths paths{{lines.coords, lines.offsets}, false};
  polygon::check_lines(paths);
  auto [coords, offsets] = polygon::simplified(context, paths, tolerance, options);
  return {std::move(coords), std::move(offsets), buffer_of(lines.level)};
}

}  // namespace transect
