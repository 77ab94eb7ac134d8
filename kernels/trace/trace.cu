// The region of an iso function: the steps of lines and bands, with samples taken as needed.
#include "kernels/contours/bands.hpp"
#include "kernels/contours/lines.hpp"
#include "kernels/trace/iso_segments.hpp"
#include "kernels/trace/trace.hpp"
#include "transect/rules/false_position.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

using rules::Bracket;

/// Each segment's `room`. A dot on a seam is kept: the next tile may not see one there, and the two
/// must match.
Scratch<std::uint64_t> rooms_without_dots(Executor& executor, const Sample& sample,
                                          rules::IsoGrid grid, const ChainedSegments& chained) {
  const ChainView view(chained);
  const std::size_t size = chained.list.size();
  auto buffer = tabulate<std::uint64_t>(
      executor, size + 1, [=] TRANSECT_STEP(std::size_t i) { return i < size ? view.room(i) : 0; });
  std::uint64_t* rooms = buffer.data();
  sample_some(
      executor, sample, size,
      [=] TRANSECT_STEP(std::size_t i) {
        const rules::GridPoint hub = rooms[i] != 0 ? view.hub(i) : rules::no_point;
        return hub != rules::no_point && !grid.on_seam(hub);
      },
      [=] TRANSECT_STEP(std::size_t i) { return grid.position(view.hub(i)); },
      [=] TRANSECT_STEP(std::size_t i, double value) {
        if (value == 0) rooms[i] = 0;
      });
  return buffer;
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

/// Sets each vertex from its edge.
void refine_vertices(Executor& executor, const Sample& sample, rules::IsoGrid grid,
                     const rules::GridEdge* edges, Point<double>* coords, std::size_t size) {
  auto numbers = scratch<double>(executor, 11 * size);
  double* start = numbers.data();
  const Crossings all{size, start, start + 2 * size, start + 4 * size, start + 6 * size};
  double* guess_x = start + 8 * size;
  double* guess_y = start + 9 * size;
  double* at_guess = start + 10 * size;
  for_each(executor, size, [=] TRANSECT_STEP(std::size_t i) {
    for (std::size_t end = 0; end < 2; ++end) {
      const Point<double> at =
          grid.position(end == 0 ? rules::start_of(edges[i]) : rules::end_of(edges[i]));
      all.x[end * size + i] = at.x;
      all.y[end * size + i] = at.y;
      all.fractions[end * size + i] = static_cast<double>(end);
    }
  });
  sample({all.x, all.y, 0, 2 * size, all.values});
  // Each step first takes the value at the guess that the one before it made.
  const int steps = grid.refine;
  for (int step = 0; step < steps; ++step) {
    for_each(executor, size, [=] TRANSECT_STEP(std::size_t i) {
      Bracket bracket = all.bracket(i);
      if (step > 0) bracket.narrow(at_guess[i]);
      all.fractions[i] = bracket.low;
      all.fractions[size + i] = bracket.high;
      all.values[i] = bracket.at_low;
      all.values[size + i] = bracket.at_high;
      Point<double> guess = all.along(i, bracket.guess());
      guess_x[i] = guess.x;
      guess_y[i] = guess.y;
    });
    sample({guess_x, guess_y, 0, size, at_guess});
  }
  for_each(executor, size, [=] TRANSECT_STEP(std::size_t i) {
    Bracket bracket = all.bracket(i);
    if (steps > 0) bracket.narrow(at_guess[i]);
    Point<double> vertex = all.along(i, bracket.crossing());
    coords[i].x = vertex.x;
    coords[i].y = vertex.y;
  });
}

/// The sides round every tile. Each side of each row of cells owns a run of them.
Scratch<rules::BorderKey> list_border(Executor& executor, rules::TiledAxis x, rules::TiledAxis y) {
  const std::size_t runs = 4 * static_cast<std::size_t>(y.samples - 1);
  const std::size_t total = 2 * (static_cast<std::size_t>(y.cells()) * x.tiles() +
                                 static_cast<std::size_t>(x.cells()) * y.tiles());
  const Scratch<std::uint64_t> numbers =
      number<std::uint64_t>(executor, runs, [=] TRANSECT_STEP(std::size_t run) {
        const auto row = static_cast<std::int32_t>(run / 4);
        if (!y.starts_cell(row)) return 0;
        if (run % 4 == rules::left || run % 4 == rules::right) return x.tiles();
        return y.on_border(run % 4 == rules::top ? row : row + 1) ? x.cells() : 0;
      });
  const std::uint64_t* starts = numbers.data();
  auto buffer = scratch<rules::BorderKey>(executor, total);
  rules::BorderKey* keys = buffer.data();
  for_each_run(executor, starts, runs, total,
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

Result<rules::BorderSide> sample_border(Executor& executor, const Sample& sample,
                                        rules::IsoGrid grid) {
  const Scratch<rules::BorderKey> listed = list_border(executor, grid.x.fine, grid.y.fine);
  const rules::BorderKey* keys = listed.data();
  const Scratch<double> sampled =
      sample_at(executor, sample, 2 * listed.size(), [=] TRANSECT_STEP(std::size_t i) {
        const rules::BorderEnds ends(keys[i / 2], false);
        return grid.position(i % 2 == 0 ? ends.from : ends.to);
      });
  const double* values = sampled.data();
  auto border = result<rules::BorderSide>(executor, listed.size());
  rules::BorderSide* sides = border.data();
  for_each(executor, listed.size(), [=] TRANSECT_STEP(std::size_t i) {
    sides[i] = {keys[i], rules::iso_rank(values[2 * i]), rules::iso_rank(values[2 * i + 1]),
                grid.position(rules::BorderEnds(keys[i], false).to)};
  });
  return border;
}

Contours trace_lines(Executor& executor, const Sample& sample, const rules::IsoGrid& grid) {
  ChainedSegments chained = chain_segments(executor, find_segments(executor, sample, grid));
  Contours lines =
      number_lines(executor, chained, rooms_without_dots(executor, sample, grid, chained), nullptr);
  lines.edges = result<rules::GridEdge>(executor, lines.coords.size());
  rules::GridEdge* edges = lines.edges.data();
  for_each_vertex(executor, chained,
                  [=] TRANSECT_STEP(std::uint32_t vertex, rules::GridEdge edge, std::int32_t) {
                    edges[vertex] = edge;
                  });
  return lines;
}

}  // namespace

BasicRegion<executor_memory> trace_region(Executor& executor, const Sample& sample,
                                          const rules::IsoGrid& grid) {
  Contours lines = trace_lines(executor, sample, grid);
  const std::size_t piece = items_per_pass(executor) / 4;
  for (std::size_t first = 0; first < lines.coords.size(); first += piece) {
    refine_vertices(executor, sample, grid, lines.edges.data() + first, lines.coords.data() + first,
                    rules::lesser(piece, lines.coords.size() - first));
  }
  lines.border = sample_border(executor, sample, grid);

  detail::Outlines outlines = outlines_of(lines, false, {0, 1}, grid.panes());
  outlines.last_sample = rules::grid_point(grid.y.fine.samples - 1, grid.x.fine.samples - 1);
  const Assembly assembly = assemble(executor, outlines);
  const std::size_t count = assembly.polygon_count;
  BasicRegion<executor_memory> region{gather_polygons(executor, outlines, assembly, 0, count),
                                      result<TileIndex>(executor, count)};
  TileIndex* tiles = region.tile.data();
  const PolygonLabel* labels = assembly.labels.data();
  const TileIndex first{grid.x.first_tile, grid.y.first_tile};
  const std::int32_t across = outlines.panes.across;
  for_each(executor, count, [=] TRANSECT_STEP(std::size_t i) {
    tiles[i] = {first.x + static_cast<std::int32_t>(labels[i].pane % across),
                first.y + static_cast<std::int32_t>(labels[i].pane / across)};
  });
  return region;
}

}  // namespace transect::TRANSECT_EXECUTOR
