// The region of an iso function: the steps of lines and bands, with samples taken as needed.
#include "bands.hpp"
#include "iso_segments.hpp"
#include "lines.hpp"
#include "trace.hpp"
#include "transect/rules/false_position.hpp"

namespace transect::TRANSECT_KERNELS {
namespace {

using rules::Bracket;

/// A dot on a seam is kept: the next tile may not see one there, and the two must match.
void drop_dots(Stream& stream, const Sample& sample, rules::IsoGrid grid, Scratch<Chain>& all) {
  Chain* chains = all.data();
  const auto listed = collect<std::size_t>(
      stream, all.size(),
      [=] TRANSECT_STEP(std::size_t i) {
        return chains[i].hub != rules::no_point && !grid.on_seam(chains[i].hub);
      },
      [] TRANSECT_STEP(std::size_t i) { return i; });
  const std::size_t* small = listed.data();
  const Scratch<double> sampled =
      sample_at(stream, sample, listed.size(),
                [=] TRANSECT_STEP(std::size_t i) { return grid.position(chains[small[i]].hub); });
  const double* values = sampled.data();
  for_each(stream, listed.size(), [=] TRANSECT_STEP(std::size_t i) {
    if (values[i] == 0) chains[small[i]].vertex_count = 0;
  });
}

/// Crossed edges and their brackets. Each array is one number wide, which suits vectors and warps.
struct Crossings {
  std::size_t size;
  // In these three, the edges' starts are followed by their ends.
  double* x;
  double* y;
  double* values;
  double* fractions;  ///< The brackets' low ends, then their high ones.

  [[nodiscard]] TRANSECT_RULE Point<double> along(std::size_t i, double fraction) const {
    return rules::point_along({{x[i], y[i]}, {x[size + i], y[size + i]}}, fraction);
  }
  [[nodiscard]] TRANSECT_RULE Bracket bracket(std::size_t i) const {
    return {fractions[i], fractions[size + i], values[i], values[size + i]};
  }
};

void place_vertices(Stream& stream, const Sample& sample, rules::IsoGrid grid,
                    Point<double>* coords, std::size_t size) {
  auto numbers = scratch<double>(stream, 8 * size);
  double* start = numbers.data();
  const Crossings all{size, start, start + 2 * size, start + 4 * size, start + 6 * size};
  for_each(stream, size, [=] TRANSECT_STEP(std::size_t i) {
    const rules::GridEdge edge = Unplaced::at(coords[i]).edge;
    for (std::size_t end = 0; end < 2; ++end) {
      const Point<double> at =
          grid.position(end == 0 ? rules::start_of(edge) : rules::end_of(edge));
      all.x[end * size + i] = at.x;
      all.y[end * size + i] = at.y;
      all.fractions[end * size + i] = static_cast<double>(end);
    }
  });
  sample({all.x, all.y, 0, 2 * size, all.values});
  for (int step = 0; step < grid.refine; ++step) {
    const Scratch<double> sampled = sample_at(
        stream, sample, size,
        [=] TRANSECT_STEP(std::size_t i) { return all.along(i, all.bracket(i).guess()); });
    const double* values = sampled.data();
    for_each(stream, size, [=] TRANSECT_STEP(std::size_t i) {
      Bracket bracket = all.bracket(i);
      bracket.narrow(values[i]);
      all.fractions[i] = bracket.low;
      all.fractions[size + i] = bracket.high;
      all.values[i] = bracket.at_low;
      all.values[size + i] = bracket.at_high;
    });
  }
  for_each(stream, size, [=] TRANSECT_STEP(std::size_t i) {
    Point<double> vertex = all.along(i, all.bracket(i).crossing());
    coords[i].x = vertex.x;
    coords[i].y = vertex.y;
  });
}

/// The sides round every tile. Each side of each row of cells owns a run of them.
Scratch<rules::BorderKey> list_border(Stream& stream, rules::TiledAxis x, rules::TiledAxis y) {
  const std::size_t runs = 4 * static_cast<std::size_t>(y.samples - 1);
  const Numbering<std::uint64_t> numbers =
      number<std::uint64_t>(stream, runs, [=] TRANSECT_STEP(std::size_t run) {
        const auto row = static_cast<std::int32_t>(run / 4);
        if (!y.starts_cell(row)) return 0;
        if (run % 4 == rules::left || run % 4 == rules::right) return x.tiles();
        return y.on_border(run % 4 == rules::top ? row : row + 1) ? x.cells() : 0;
      });
  const std::uint64_t* starts = numbers.starts.data();
  auto buffer = scratch<rules::BorderKey>(stream, numbers.total);
  rules::BorderKey* keys = buffer.data();
  for_each_run(stream, starts, runs, numbers.total,
               [=] TRANSECT_STEP(std::size_t run, std::size_t first, std::size_t last) {
                 for (std::size_t i = first; i < last; ++i) {
                   const auto k = static_cast<std::int32_t>(i - starts[run]);
                   std::int32_t column = k + k / x.tile_cells;
                   if (run % 4 == rules::left) column = x.at(k, 0);
                   if (run % 4 == rules::right) column = x.at(k, x.tile_cells) - 1;
                   keys[i] = run * rules::next_row + column;
                 }
               });
  return buffer;
}

Result<rules::BorderSide> sample_border(Stream& stream, const Sample& sample, rules::IsoGrid grid) {
  const Scratch<rules::BorderKey> listed = list_border(stream, grid.x.fine, grid.y.fine);
  const rules::BorderKey* keys = listed.data();
  const Scratch<double> sampled =
      sample_at(stream, sample, 2 * listed.size(), [=] TRANSECT_STEP(std::size_t i) {
        const rules::BorderEnds ends(keys[i / 2], false);
        return grid.position(i % 2 == 0 ? ends.from : ends.to);
      });
  const double* values = sampled.data();
  auto border = result<rules::BorderSide>(stream, listed.size());
  rules::BorderSide* sides = border.data();
  for_each(stream, listed.size(), [=] TRANSECT_STEP(std::size_t i) {
    sides[i] = {keys[i], rules::iso_rank(values[2 * i]), rules::iso_rank(values[2 * i + 1]),
                grid.position(rules::BorderEnds(keys[i], false).to)};
  });
  return border;
}

Contours trace_lines(Stream& stream, const Sample& sample, const rules::IsoGrid& grid) {
  ChainedSegments chained = chain_segments(stream, find_segments(stream, sample, grid));
  drop_dots(stream, sample, grid, chained.chains);
  return lay_out_lines(stream, chained, detail::Extras::edges);
}

}  // namespace

ResultOf<BasicRegion> trace_region(Stream& stream, const Sample& sample,
                                   const rules::IsoGrid& grid) {
  Contours lines = trace_lines(stream, sample, grid);
  const std::size_t piece = items_per_pass(stream) / 4;
  for (std::size_t first = 0; first < lines.coords.size(); first += piece) {
    place_vertices(stream, sample, grid, lines.coords.data() + first,
                   rules::lesser(piece, lines.coords.size() - first));
  }
  lines.border = sample_border(stream, sample, grid);

  const detail::Outlines outlines = outlines_of(lines, false, {0, 1}, grid.panes());
  const Assembly assembly = assemble(stream, outlines);
  const std::size_t count = assembly.labels.size();
  ResultOf<BasicRegion> region{gather_polygons(stream, outlines, assembly, 0, count),
                               result<TileIndex>(stream, count)};
  TileIndex* tiles = region.tile.data();
  const PolygonLabel* labels = assembly.labels.data();
  const TileIndex first{grid.x.first_tile, grid.y.first_tile};
  const std::int32_t across = outlines.panes.across;
  for_each(stream, count, [=] TRANSECT_STEP(std::size_t i) {
    tiles[i] = {first.x + static_cast<std::int32_t>(labels[i].pane % across),
                first.y + static_cast<std::int32_t>(labels[i].pane / across)};
  });
  return region;
}

}  // namespace transect::TRANSECT_KERNELS
