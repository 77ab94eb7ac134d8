// Lines and bands of a raster, or of a stack of them.
#include "backend/refusals.hpp"
#include "kernels/contours/bands.hpp"
#include "kernels/contours/lattice_steps.hpp"
#include "kernels/contours/lines.hpp"
#include "kernels/gpu/device.hpp"
#include "kernels/gpu/raster_cells.hpp"
#include "kernels/primitives/numbering.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

using detail::Extras;

template <class Sample>
LinkedSegments raster_segments(Executor& executor, rules::RasterField<Sample> field,
                               std::int32_t pane_rows, ActiveCells cells) {
  const rules::GridPoint* points = cells.points.data();
  return segments_of(
      executor, std::move(cells), field.passages,
      [=] TRANSECT_STEP(rules::GridPoint point) { return field.cell(point); },
      [=] TRANSECT_STEP(std::size_t i, rules::LevelRange saddles) {
        return field.in_pane(points[i], pane_rows).saddle_split(points[i], saddles);
      });
}

template <class Sample>
Contours raster_lines(Executor& executor, rules::RasterField<Sample> field, std::int32_t pane_rows,
                      ChainedSegments chained, Extras extras) {
  const ChainView view(chained);
  auto room_buffer = scratch<std::uint64_t>(executor, chained.list.size() + 1);
  std::uint64_t* rooms = room_buffer.data();
  for_each(executor, chained.list.size(), [=] TRANSECT_STEP(std::size_t i) {
    const rules::GridPoint hub = view.hub(i);
    const bool is_dot = hub != rules::no_point && field.is_dot(hub, view.segments[i].level);
    rooms[i] = is_dot ? 0 : view.room(i);
  });
  Contours lines = number_lines(executor, chained, std::move(room_buffer), field.levels);

  const bool may_be_crowded = !rules::has_room(field.level_count, field.spacing.step);
  Report crowded(executor, may_be_crowded ? 1 : 0);
  std::uint64_t* crowded_edge = crowded.slot();
  if (extras != Extras::none) lines.edges = result<rules::GridEdge>(executor, lines.coords.size());
  Point<double>* coords = lines.coords.data();
  rules::GridEdge* edges = lines.edges.data();
  for_each_vertex(executor, chained,
                  [=] TRANSECT_STEP(std::uint32_t i, rules::GridEdge edge, std::int32_t level) {
                    const Point<double> vertex =
                        field.in_pane(rules::start_of(edge), pane_rows).vertex(edge, level);
                    if (may_be_crowded && std::isnan(vertex.x)) atomic_min(crowded_edge, edge);
                    store_point(coords + i, vertex);
                    if (edges != nullptr) edges[i] = edge;
                  });
  const rules::GridEdge edge = may_be_crowded ? fetch(executor, crowded_edge) : Report::none;
  if (edge != Report::none) detail::refuse_crowded_edge(edge, field);
  return lines;
}

Contours contours_of(Executor& executor, const rules::AnyRasterField& raster,
                     std::int32_t pane_rows, Extras extras) {
  RasterCells cells = find_cells(executor, raster, pane_rows, extras == Extras::edges_and_border);
  Contours lines = std::visit(
      [&](const auto& field) {
        return raster_lines(executor, field, pane_rows,
                            chain_segments(executor, raster_segments(executor, field, pane_rows,
                                                                     std::move(cells.active))),
                            extras);
      },
      raster);
  lines.border = std::move(cells.border);
  return lines;
}

/// Where each pane starts among items that are in the order of their panes.
template <class PaneOf>
Result<std::int64_t> pane_offsets(Executor& executor, std::size_t panes, std::size_t items,
                                  PaneOf pane_of) {
  return tabulate<std::int64_t>(executor, panes + 1, [=] TRANSECT_STEP(std::size_t pane) {
    return static_cast<std::int64_t>(
        first_not(0, items, [&](std::size_t item) { return pane_of(item) < pane; }));
  });
}

Result<std::int64_t> line_offsets(Executor& executor, const Contours& lines, rules::Panes panes,
                                  std::size_t count) {
  const rules::GridEdge* edges = lines.edges.data();
  const std::int64_t* offsets = lines.offsets.data();
  return pane_offsets(executor, count, lines.size(), [=] TRANSECT_STEP(std::size_t line) {
    return panes.of(rules::start_of(edges[offsets[line]]));
  });
}

Result<std::int64_t> polygon_offsets(Executor& executor, const Assembly& assembly,
                                     std::size_t count) {
  const PolygonLabel* labels = assembly.labels.data();
  return pane_offsets(executor, count, assembly.polygon_count,
                      [=] TRANSECT_STEP(std::size_t polygon) { return labels[polygon].pane; });
}

template <class Sample>
Result<rules::GridPoint> pivots_of(Executor& executor, rules::RasterField<Sample> field,
                                   detail::Outlines lines) {
  return tabulate<rules::GridPoint>(executor, lines.line_count, [=] TRANSECT_STEP(std::size_t i) {
    return rules::pivot_of(field, lines.edges + lines.offsets[i],
                           lines.offsets[i + 1] - lines.offsets[i], lines.level_index[i]);
  });
}

std::int32_t rows_of(const rules::AnyRasterField& raster) {
  return std::visit([](const auto& field) { return field.samples.rows; }, raster);
}

}  // namespace

void Device::write_lattice(const rules::AnySampleGrid& samples, const rules::Resampling& how,
                           void* values) {
  TRANSECT_EXECUTOR::write_lattice(*this, samples, how, values);
}

void Device::thin_paths(DeviceBuffer<Point<double>>& coords, DeviceBuffer<std::int64_t>& offsets) {
  TRANSECT_EXECUTOR::thin_paths(*this, coords, offsets);
}

detail::DeviceContours Device::contours(const rules::AnyRasterField& raster, Extras extras) {
  return contours_of(*this, raster, rows_of(raster), extras);
}

DeviceBuffer<rules::GridPoint> Device::pivots(const rules::AnyRasterField& raster,
                                              const detail::DeviceContours& lines) {
  return std::visit(
      [&](const auto& field) { return pivots_of(*this, field, outlines_of(lines, false, {})); },
      raster);
}

void Device::close_bands(const detail::Outlines& outlines, const double* levels,
                         std::size_t batch_vertices, const detail::BandSink<DeviceBands>& deliver) {
  bands_in_batches(*this, outlines, levels, 0, batch_vertices, deliver);
}

DeviceStackLines Device::stack_lines(const rules::AnyRasterField& stack, std::int32_t count) {
  const rules::Panes panes{.rows = rows_of(stack) / count};
  Contours lines = contours_of(*this, stack, panes.rows, Extras::edges);
  Result<std::int64_t> offsets = line_offsets(*this, lines, panes, count);
  return {std::move(lines), std::move(offsets)};
}

DeviceStackBands Device::stack_bands(const rules::AnyRasterField& stack, std::int32_t count) {
  const rules::Panes panes{.rows = rows_of(stack) / count};
  const Contours lines = contours_of(*this, stack, panes.rows, Extras::edges_and_border);
  return std::visit(
      [&](const auto& field) -> DeviceStackBands {
        detail::Outlines outlines =
            outlines_of(lines, field.passages.mirrored(), {1, field.level_count}, panes);
        outlines.last_sample = rules::grid_point(field.samples.rows - 1, field.samples.columns - 1);
        const Assembly assembly = assemble(*this, outlines);
        return {gather_bands(*this, outlines, assembly, field.levels, 0, assembly.polygon_count),
                polygon_offsets(*this, assembly, count)};
      },
      stack);
}

}  // namespace transect::TRANSECT_EXECUTOR
