#include "cpu/stitcher.hpp"

#include <algorithm>
#include <bit>

#include "runtime/bucket_sort.hpp"
#include "transect/rules/raster_field.hpp"

namespace transect::cpu {
namespace {

using Finished = std::function<void(const Line&)>;

Line line_of(Fragment& head, bool closed) {
  LineSummary whole = head.summary;
  for (const Fragment* part = head.next; part != nullptr && part != &head; part = part->next) {
    whole.append(part->summary);
  }
  Line line{whole.order, whole.pivot == rules::no_point ? whole.segments + 1 : 0, {}, &head};
  if (closed) {
    line.order.first_edge = whole.lowest_edge;
    line.start = whole.lowest_at;
    for (; line.chain->next != nullptr && line.start >= line.chain->summary.segments;
         line.chain = line.chain->next) {
      line.start -= line.chain->summary.segments;
    }
  }
  return line;
}

void finish_if_whole(Fragment& head, const Finished& finished) {
  if (!head.head_waits && !head.other_end->tail_waits) finished(line_of(head, false));
}

void end_at_void(const SeamEnd& end, const Finished& finished) {
  Fragment& fragment = *end.fragment;
  (end.is_head ? fragment.head_waits : fragment.tail_waits) = false;
  finish_if_whole(end.is_head ? fragment : *fragment.other_end, finished);
}

void join(Fragment& before, Fragment& after, const Finished& finished) {
  Fragment& head = *before.other_end;
  Fragment& tail = *after.other_end;
  before.next = &after;
  if (&head == &after) return finished(line_of(head, true));
  head.other_end = &tail;
  tail.other_end = &head;
  finish_if_whole(head, finished);
}

/// Calls `copy(vertices, count)` for each run of a line's vertices.
template <class Copy>
void for_runs(const Line& line, const Copy& copy) {
  if (line.chain == nullptr) {
    copy(line.loop, line.vertex_count - 1);
    return copy(line.loop, 1);
  }
  // A closed chain comes round to its first fragment again, and stops at the first vertex.
  std::size_t start = line.start;
  std::size_t left = line.vertex_count;
  for (const Fragment* part = line.chain;; part = part->next, start = 0) {
    const std::size_t segments = part->summary.segments - start;
    if (left <= segments + 1) return copy(part->vertices + start, left);
    copy(part->vertices + start, segments);
    left -= segments;
  }
}

/// For an order that goes by a grid point first. Few buckets then hold more than one item.
template <class T, class Place, class Before>
void sort_by_place(Array<T>& items, const Place& place, const Before& is_before) {
  if (items.size() <= short_range) {
    return sort_by_insertion(items.data(), items.data(), items.size(), is_before);
  }
  rules::Extremes<std::int32_t> rows;
  rules::Extremes<std::int32_t> columns;
  for (const T& item : items) {
    rows.add(rules::row_of(place(item)), false);
    columns.add(rules::column_of(place(item)), false);
  }
  const auto width = static_cast<std::uint64_t>(columns.high - columns.low) + 1;
  const int shift =
      static_cast<int>(std::bit_width((rows.high - rows.low + 1) * width / (4 * items.size())));
  const auto bucket = [&](const T& item) {
    const rules::GridPoint at = place(item);
    return ((rules::row_of(at) - rows.low) * width + (rules::column_of(at) - columns.low)) >> shift;
  };
  Array<std::uint32_t> ends(4 * items.size() + 1, 0);
  Array<T> sorted;
  sorted.resize(items.size());
  bucket_sort([&](std::size_t i) -> const T& { return items[i]; }, bucket, ends, std::span(sorted),
              is_before);
  items = std::move(sorted);
}

}  // namespace

void Strip::sort_ends() {
  const auto place = [](const SeamEnd& end) { return rules::start_of(end.edge); };
  sort_by_place(top, place, std::less());
  sort_by_place(bottom, place, std::less());
}

void Strip::sort_lines() {
  sort_by_place(
      lines, [](const Line& line) { return line.order.last_cell; },
      [](const Line& a, const Line& b) { return a.order < b.order; });
}

void stitch(Strip& above, Strip& strip, const Finished& finished) {
  for (Fragment* fragment : strip.fragments) finish_if_whole(*fragment, finished);
  auto upper = above.bottom.begin();
  auto lower = strip.top.begin();
  while (upper != above.bottom.end() || lower != strip.top.end()) {
    if (lower == strip.top.end() || (upper != above.bottom.end() && *upper < *lower)) {
      end_at_void(*upper++, finished);
    } else if (upper == above.bottom.end() || *lower < *upper) {
      end_at_void(*lower++, finished);
    } else {
      join(*(upper->is_head ? lower : upper)->fragment, *(upper->is_head ? upper : lower)->fragment,
           finished);
      ++upper;
      ++lower;
    }
  }
}

detail::Contours allocate_lines(std::size_t lines, std::size_t vertices, bool with_edges) {
  detail::Contours out{
      {Buffer<Point<double>>(vertices), Buffer<std::int64_t>(lines + 1), Buffer<double>(lines)},
      Buffer<rules::GridEdge>(with_edges ? vertices : 0),
      Buffer<std::int32_t>(with_edges ? lines : 0)};
  out.offsets[0] = 0;
  return out;
}

void gather(std::span<const Line> lines, std::span<const double> levels, std::size_t line,
            std::size_t vertex, detail::Contours& out) {
  const bool with_edges = !out.edges.empty();
  for (const Line& from : lines) {
    for_runs(from, [&](Vertices run, std::size_t count) {
      std::copy_n(run.coords, count, out.coords.data() + vertex);
      if (with_edges) std::copy_n(run.edges, count, out.edges.data() + vertex);
      vertex += count;
    });
    if (with_edges) out.level_index[line] = from.order.level;
    out.level[line] = levels[from.order.level];
    out.offsets[++line] = static_cast<std::int64_t>(vertex);
  }
}

}  // namespace transect::cpu
