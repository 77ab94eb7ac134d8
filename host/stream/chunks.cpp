#include "stream/chunks.hpp"

#include <algorithm>
#include <string>

#include "api/shape_kinds.hpp"
#include "cpu/contours.hpp"
#include "cpu/raster.hpp"
#include "cpu/stitcher.hpp"
#include "stream/patch.hpp"
#include "stream/windows.hpp"

namespace transect::stream {
namespace {

Frame checked_frame(const Raster& chunk, const ChunkPlace& place) {
  detail::check_size(place.raster_rows, place.raster_columns);
  if (std::min(chunk.rows, chunk.columns) < 2 ||
      std::min(place.first_row, place.first_column) < 0 ||
      place.first_row > place.raster_rows - chunk.rows ||
      place.first_column > place.raster_columns - chunk.columns) {
    throw InvalidInput("the chunk at row " + std::to_string(place.first_row) + ", column " +
                       std::to_string(place.first_column) +
                       " has no cell, or reaches beyond its raster");
  }
  const auto narrow = [](std::int64_t value) { return static_cast<std::int32_t>(value); };
  return {narrow(place.first_row),    narrow(place.first_row + chunk.rows - 1),
          narrow(place.first_column), narrow(place.first_column + chunk.columns - 1),
          narrow(place.raster_rows),  narrow(place.raster_columns)};
}

detail::Contours contours_of(const Context& context, const Patch& patch, const Raster& chunk,
                             const detail::ContourPlan& plan) {
  const Frame& frame = patch.frame;
  const detail::Seams seams{frame.first_row, frame.last_row + 1 < frame.raster_rows,
                            frame.first_column, frame.last_column + 1 < frame.raster_columns};
  const detail::Extras extras = patch.shapes == detail::Shapes::bands
                                    ? detail::Extras::edges_and_border
                                    : detail::Extras::edges;
  const cpu::Workers& workers = context.state().workers();
  return context.state().run_host_job(
      detail::contouring_cost(chunk, plan),
      [&] {
        const auto field = cpu::make_field(plan.field(chunk, seams), workers.instruction_set());
        return cpu::contours(workers, *field, plan.levels(), extras);
      },
      [&] {
        return contours_through_gpu(context, detail::DevicePlan(context, plan), chunk, seams,
                                    extras);
      });
}

/// Moves a fresh chunk's contours to their place in the raster, all of them open.
void place_in_raster(Patch& patch, const cpu::Field& field) {
  detail::Contours& contours = patch.contours;
  const rules::GridPoint origin =
      rules::grid_point(patch.frame.first_row, patch.frame.first_column);
  patch.pivots = Buffer<rules::GridPoint>(contours.size());
  for (std::size_t line = 0; line < contours.size(); ++line) {
    const rules::GridPoint pivot =
        cpu::pivot_of(field, patch.edges_of(line), contours.level_index[line]);
    patch.pivots[line] = pivot == rules::no_point ? pivot : pivot + origin;
  }
  for (rules::GridEdge& edge : contours.edges) edge += 2 * origin;
  for (rules::BorderSide& side : contours.border) side.key += rules::border_key(origin, 0);
  patch.open_ways = buffer_of(std::vector(contours.size(), Patch::both_ways));
  patch.open_sides = buffer_of(std::vector<std::uint8_t>(contours.border.size(), 1));
}

Lines take_finished_lines(Patch& patch, std::vector<OrderKey>& keys) {
  std::vector<std::size_t> open;
  std::vector<std::size_t> finished;
  for (std::size_t line = 0; line < patch.contours.size(); ++line) {
    const std::span<const rules::GridEdge> edges = patch.edges_of(line);
    if (patch.frame.on_seam(edges.front()) || patch.frame.on_seam(edges.back())) {
      open.push_back(line);
      continue;
    }
    const rules::LineOrder order = patch.order_of(line);
    finished.push_back(line);
    keys.push_back({order.last_cell, static_cast<std::uint64_t>(order.level), order.first_edge, 0});
  }
  Lines lines = patch.copy_lines(finished, false);
  patch.keep(open, {});
  return lines;
}

ChunkResult settled(const Context& context, Patch patch) {
  std::vector<OrderKey> keys;
  ChunkResult result;
  if (patch.shapes == detail::Shapes::lines) {
    result.finished = take_finished_lines(patch, keys);
  } else {
    result.finished = take_finished_bands(context.state().workers(), patch, keys);
  }
  result.keys = buffer_of(keys);
  result.open = bytes_of(patch);
  return result;
}

}  // namespace

ChunkResult contour_chunk(const Context& context, detail::Shapes shapes, const Raster& chunk,
                          const ChunkPlace& place, std::span<const double> levels) {
  const Frame frame = checked_frame(chunk, place);
  Raster whole = chunk;
  whole.rows = place.raster_rows;
  whole.columns = place.raster_columns;
  const detail::ContourPlan plan(shapes, levels, whole);
  Patch patch{frame, shapes, plan.mirrored(), buffer_of(plan.levels()),
              cpu::allocate_lines(0, 0, true)};
  if (!plan.gives_nothing()) {
    patch.contours = contours_of(context, patch, chunk, plan);
    place_in_raster(patch, *cpu::make_field(plan.field(chunk), context.instruction_set()));
  }
  return settled(context, std::move(patch));
}

ChunkResult join_chunks(const Context& context, std::span<const std::byte> first,
                        std::span<const std::byte> second) {
  return settled(context, joined(patch_of(first), patch_of(second)));
}

}  // namespace transect::stream
