// Lines and bands of a raster, or of a stack of them.
#include "backend/refusals.hpp"
#include "bands.hpp"
#include "device.hpp"
#include "lines.hpp"
#include "numbering.hpp"
#include "raster_cells.hpp"

namespace transect::TRANSECT_KERNELS {
namespace {

using detail::Extras;

template <class Sample>
void drop_dots(Stream& stream, rules::RasterField<Sample> field, Scratch<Chain>& all) {
  Chain* chains = all.data();
  for_each(stream, all.size(), [=] TRANSECT_STEP(std::size_t i) {
    if (field.is_dot(chains[i].hub, chains[i].order.level)) chains[i].vertex_count = 0;
  });
}

template <class Sample>
void place_vertices(Stream& stream, rules::RasterField<Sample> field, std::int32_t pane_rows,
                    Contours& lines) {
  Report crowded(stream);
  std::uint64_t* crowded_edge = crowded.slot();
  Point<double>* coords = lines.coords.data();
  for_each(stream, lines.coords.size(), [=] TRANSECT_STEP(std::size_t i) {
    const Unplaced crossing = Unplaced::at(coords[i]);
    const Point<double> vertex =
        field.in_pane(rules::start_of(crossing.edge), pane_rows)
            .vertex(crossing.edge, static_cast<std::int32_t>(crossing.level));
    if (std::isnan(vertex.x)) atomic_min(crowded_edge, crossing.edge);
    coords[i] = vertex;
  });
  if (rules::has_room(field.level_count, field.spacing.step)) return;
  const rules::GridEdge edge = crowded.read(stream);
  if (edge == Report::none) return;
  detail::refuse_crowded_edge(edge, field.first_row, field.first_column);
}

Result<double> label_lines(Stream& stream, const Contours& lines, const double* levels) {
  const std::int32_t* index = lines.level_index.data();
  return tabulate<double>(stream, lines.level_index.size(),
                          [=] TRANSECT_STEP(std::size_t i) { return levels[index[i]]; });
}

Contours contours_of(Stream& stream, const rules::AnyRasterField& raster, std::int32_t pane_rows,
                     Extras extras) {
  RasterCells cells = find_cells(stream, raster, pane_rows, extras == Extras::edges_and_border);
  return std::visit(
      [&](const auto& field) {
        ChainedSegments chained =
            chain_segments(stream, segments_of(stream, std::move(cells.active), field.passages));
        drop_dots(stream, field, chained.chains);
        Contours lines = lay_out_lines(stream, chained, extras);
        place_vertices(stream, field, pane_rows, lines);
        lines.level = label_lines(stream, lines, field.levels);
        lines.border = std::move(cells.border);
        return lines;
      },
      raster);
}

/// Where each pane starts among items that are in the order of their panes.
template <class PaneOf>
Result<std::int64_t> pane_offsets(Stream& stream, std::size_t panes, std::size_t items,
                                  PaneOf pane_of) {
  return tabulate<std::int64_t>(stream, panes + 1, [=] TRANSECT_STEP(std::size_t pane) {
    return static_cast<std::int64_t>(
        first_not(0, items, [&](std::size_t item) { return pane_of(item) < pane; }));
  });
}

Result<std::int64_t> line_offsets(Stream& stream, const Contours& lines, rules::Panes panes,
                                  std::size_t count) {
  const rules::GridEdge* edges = lines.edges.data();
  const std::int64_t* offsets = lines.offsets.data();
  return pane_offsets(stream, count, lines.size(), [=] TRANSECT_STEP(std::size_t line) {
    return panes.of(rules::start_of(edges[offsets[line]]));
  });
}

Result<std::int64_t> polygon_offsets(Stream& stream, const Assembly& assembly, std::size_t count) {
  const PolygonLabel* labels = assembly.labels.data();
  return pane_offsets(stream, count, assembly.labels.size(),
                      [=] TRANSECT_STEP(std::size_t polygon) { return labels[polygon].pane; });
}

std::int32_t rows_of(const rules::AnyRasterField& raster) {
  return std::visit([](const auto& field) { return field.samples.rows; }, raster);
}

}  // namespace

detail::DeviceContours Device::contours(const rules::AnyRasterField& raster, Extras extras) {
  return contours_of(*this, raster, rows_of(raster), extras);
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
        const detail::Outlines outlines =
            outlines_of(lines, field.passages.mirrored(), {1, field.level_count}, panes);
        const Assembly assembly = assemble(*this, outlines);
        return {gather_bands(*this, outlines, assembly, field.levels, 0, assembly.labels.size()),
                polygon_offsets(*this, assembly, count)};
      },
      stack);
}

}  // namespace transect::TRANSECT_KERNELS
