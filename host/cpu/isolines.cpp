#include "cpu/isolines.hpp"

#include <algorithm>
#include <atomic>
#include <vector>

#include "cpu/stitcher.hpp"
#include "cpu/strip_tracer.hpp"

namespace transect::cpu {
namespace {

/// A strip's crossings should stay in the second-level cache while its lines are followed, and yet
/// it should be tall enough that few lines are cut.
std::vector<Strip> cut_into_strips(const Field& field) {
  constexpr std::int32_t cells = 1 << 16;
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

Lines gather_lines(const Workers& workers, std::span<Strip> strips,
                   std::span<const double> levels) {
  struct Position {
    std::size_t line = 0;
    std::size_t vertex = 0;
  };
  std::vector<Position> starts(strips.size() + 1);
  workers.for_each(strips.size(), [&](std::size_t s) {
    std::vector<Line>& lines = strips[s].lines;
    std::sort(lines.begin(), lines.end(),
              [](const Line& a, const Line& b) { return a.order < b.order; });
    for (const Line& line : lines) starts[s + 1].vertex += line.vertex_count;
  });
  for (std::size_t s = 0; s < strips.size(); ++s) {
    starts[s + 1] = {starts[s].line + strips[s].lines.size(),
                     starts[s].vertex + starts[s + 1].vertex};
  }

  Lines out{Buffer<Point<double>>(starts.back().vertex),
            Buffer<std::int64_t>(starts.back().line + 1), Buffer<double>(starts.back().line)};
  out.offsets[0] = 0;
  workers.for_each(strips.size(), [&](std::size_t s) {
    Point<double>* vertex = out.coords.data() + starts[s].vertex;
    std::size_t index = starts[s].line;
    for (const Line& line : strips[s].lines) {
      vertex = gather(line, vertex);
      out.level[index] = levels[line.order.level];
      out.offsets[++index] = vertex - out.coords.data();
    }
  });
  return out;
}

}  // namespace

Lines isolines(const Workers& workers, const Field& field, std::span<const double> levels) {
  std::vector<Strip> strips = cut_into_strips(field);
  VertexPool pool;
  // One task for each thread, so that a tracer's scratch memory serves many strips.
  std::atomic<std::size_t> taken = 0;
  workers.for_each(std::min<std::size_t>(workers.threads(), strips.size()), [&](std::size_t) {
    StripTracer tracer(field, workers.instruction_set());
    for (std::size_t s = taken++; s < strips.size(); s = taken++) tracer.trace(strips[s], pool);
  });
  stitch(strips);
  return gather_lines(workers, strips, levels);
}

}  // namespace transect::cpu
