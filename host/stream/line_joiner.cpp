#include "stream/line_joiner.hpp"

#include <algorithm>

#include "cpu/stitcher.hpp"

namespace transect::stream {

using rules::GridEdge;

LineJoiner::LineJoiner(std::span<const double> levels, bool keeps_edges,
                       const StreamOptions& options, Deliver deliver)
    : levels_(levels),
      keeps_edges_(keeps_edges),
      batch_vertices_(batch_vertices(options)),
      deliver_(std::move(deliver)),
      open_(keeps_edges, options.memory / 6, options.spill_folder) {}

void LineJoiner::add(Window window) {
  cpu::Strip strip{window.first_row, window.last_row};
  for (std::size_t line = 0; line < window.contours.size(); ++line) take_line(window, line, strip);
  strip.sort_ends();
  if (!keeps_edges_) window.contours.edges = {};
  stitch_and_deliver(strip);
  open_.keep_to_budget(strip.bottom);
  above_ = std::move(strip);
  above_contours_ = std::move(window.contours);
}

void LineJoiner::finish() {
  cpu::Strip beyond{above_.last_row, above_.last_row};
  stitch_and_deliver(beyond);
}

void LineJoiner::take_line(Window& window, std::size_t line, cpu::Strip& strip) {
  detail::Contours& lines = window.contours;
  const std::span<GridEdge> edges(&lines.edges[lines.offsets[line]],
                                  lines.offsets[line + 1] - lines.offsets[line]);
  const std::int32_t level = lines.level_index[line];
  const rules::GridPoint origin = rules::grid_point(window.first_row, 0);
  const rules::GridPoint pivot = rules::pivot_of(window.field, edges.data(), edges.size(), level);
  for (GridEdge& edge : edges) edge += 2 * origin;

  const cpu::LineSummary summary =
      cpu::summary_of(edges, level, pivot == rules::no_point ? pivot : pivot + origin);
  const cpu::Vertices vertices{&lines.coords[lines.offsets[line]],
                               keeps_edges_ ? edges.data() : nullptr};
  if (edges.front() == edges.back()) {
    strip.lines.push_back({summary.order, edges.size(), vertices});
  } else {
    strip.add(open_.keep(summary, vertices), edges.back());
  }
}

void LineJoiner::stitch_and_deliver(cpu::Strip& strip) {
  cpu::stitch(above_, strip, [&](const cpu::Line& line) {
    if (line.vertex_count == 0) return open_.release(line.chain);
    (rules::row_of(line.order.last_cell) < strip.first_row ? above_ : strip).lines.push_back(line);
  });
  above_.sort_lines();
  for (std::span<const cpu::Line> left = above_.lines; !left.empty();) {
    std::size_t count = 1;
    std::size_t vertices = left.front().vertex_count;
    while (count < left.size() && vertices + left[count].vertex_count <= batch_vertices_) {
      vertices += left[count++].vertex_count;
    }
    const std::span<const cpu::Line> batch = left.first(count);
    detail::Contours out = cpu::allocate_lines(count, vertices, keeps_edges_);
    for (const cpu::Line& line : batch) open_.load(line.chain);
    cpu::gather(batch, levels_, 0, 0, out);
    for (const cpu::Line& line : batch) open_.release(line.chain);
    deliver_(std::move(out));
    left = left.subspan(count);
  }
}

}  // namespace transect::stream
