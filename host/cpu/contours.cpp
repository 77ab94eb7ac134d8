#include "cpu/contours.hpp"

#include <algorithm>
#include <atomic>
#include <vector>

#include "cpu/row_scans.hpp"
#include "cpu/stitcher.hpp"
#include "cpu/strip_tracer.hpp"

namespace transect::cpu {
namespace {

/// A strip's crossings should stay in the second-level cache while its lines are followed, and yet
/// it should be tall enough that few lines are cut.
std::vector<Strip> cut_into_strips(const Field& field) {
  const std::int32_t cells = field.bends ? 1 << 15 : 1 << 16;  // Positions take room there too.
  constexpr std::int32_t fewest_rows = 32;
  const std::int32_t height = std::min(std::max(cells / field.columns, fewest_rows),
                                       CrossingGraph::most_rows(field.columns));
  std::vector<Strip> strips((field.rows - 2) / height + 1);
  std::int32_t row = 0;
  for (Strip& strip : strips) {
    strip.first_row = row;
    strip.last_row = row = std::min(row + height, field.rows - 1);
  }
  return strips;
}

void stitch_all(std::span<Strip> strips) {
  const auto file = [&](const Line& line) {
    if (line.vertex_count == 0) return;
    const std::int32_t row = rules::row_of(line.order.last_cell);
    std::ranges::upper_bound(strips, row, {}, &Strip::last_row)->lines.push_back(line);
  };
  Strip beyond;
  for (std::size_t s = 0; s <= strips.size(); ++s) {
    stitch(s > 0 ? strips[s - 1] : beyond, s < strips.size() ? strips[s] : beyond, file);
  }
}

detail::Contours gather_all(const Workers& workers, std::span<Strip> strips,
                            std::span<const double> levels, bool with_edges) {
  struct Position {
    std::size_t line = 0;
    std::size_t vertex = 0;
  };
  std::vector<Position> starts(strips.size() + 1);
  workers.for_each(strips.size(), [&](std::size_t s) {
    strips[s].sort_lines();
    for (const Line& line : strips[s].lines) starts[s + 1].vertex += line.vertex_count;
  });
  for (std::size_t s = 0; s < strips.size(); ++s) {
    starts[s + 1] = {starts[s].line + strips[s].lines.size(),
                     starts[s].vertex + starts[s + 1].vertex};
  }

  detail::Contours out = allocate_lines(starts.back().line, starts.back().vertex, with_edges);
  workers.for_each(strips.size(), [&](std::size_t s) {
    gather(strips[s].lines, levels, starts[s].line, starts[s].vertex, out);
  });
  return out;
}

}  // namespace

detail::Contours contours(const Workers& workers, const Field& field,
                          std::span<const double> levels, detail::Extras extras) {
  std::vector<Strip> strips = cut_into_strips(field);
  StripStorage storage{extras != detail::Extras::none};
  // One task for each thread, so that a tracer's scratch memory serves many strips.
  std::atomic<std::size_t> taken = 0;
  workers.for_each(std::min<std::size_t>(workers.threads(), strips.size()), [&](std::size_t) {
    StripTracer tracer(field, workers.instruction_set(), storage);
    for (std::size_t s = taken++; s < strips.size(); s = taken++) {
      check_interrupt();
      tracer.trace(strips[s]);
    }
  });
  stitch_all(strips);
  detail::Contours out = gather_all(workers, strips, levels, storage.keeps_edges);
  if (extras == detail::Extras::edges_and_border) out.border = find_border(workers, field);
  return out;
}

}  // namespace transect::cpu
