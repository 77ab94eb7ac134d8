#include "cpu/stitcher.hpp"

#include <algorithm>

namespace transect::cpu {
namespace {

class Stitcher {
 public:
  explicit Stitcher(std::span<Strip> strips) : strips_(strips) {}

  void run() {
    Strip beyond;
    Strip* above = &beyond;
    for (Strip& strip : strips_) {
      for (Fragment& fragment : strip.fragments) {
        fragment.other_end = &fragment;
        finish_if_whole(fragment);
      }
      close_seam(*above, strip);
      above = &strip;
    }
    close_seam(*above, beyond);
  }

 private:
  void close_seam(Strip& above, Strip& below) {
    auto upper = above.bottom.begin();
    auto lower = below.top.begin();
    while (upper != above.bottom.end() || lower != below.top.end()) {
      if (lower == below.top.end() || (upper != above.bottom.end() && *upper < *lower)) {
        end_at_void(above, *upper++);
      } else if (upper == above.bottom.end() || *lower < *upper) {
        end_at_void(below, *lower++);
      } else {
        Fragment& one = above.fragments[upper->fragment];
        Fragment& other = below.fragments[lower->fragment];
        join(upper->is_head ? other : one, upper->is_head ? one : other);
        ++upper;
        ++lower;
      }
    }
  }

  void end_at_void(Strip& strip, const SeamEnd& end) {
    Fragment& fragment = strip.fragments[end.fragment];
    (end.is_head ? fragment.head_waits : fragment.tail_waits) = false;
    finish_if_whole(end.is_head ? fragment : *fragment.other_end);
  }

  void join(Fragment& before, Fragment& after) {
    Fragment& head = *before.other_end;
    Fragment& tail = *after.other_end;
    before.next = &after;
    if (&head == &after) return finish(head, true);
    head.other_end = &tail;
    tail.other_end = &head;
    finish_if_whole(head);
  }

  void finish_if_whole(const Fragment& head) {
    if (!head.head_waits && !head.other_end->tail_waits) finish(head, false);
  }

  void finish(const Fragment& head, bool closed) {
    Line line{{head.last_cell, head.first_edge, head.level}, head.vertices, &head, 1};
    const Fragment* lowest = &head;
    bool dot = head.pivot != rules::no_point;
    const Fragment* fragment = &head;
    do {
      line.vertex_count += fragment->segments;
      line.order.last_cell = std::max(line.order.last_cell, fragment->last_cell);
      if (fragment->lowest_edge < lowest->lowest_edge) lowest = fragment;
      dot = dot && fragment->pivot == head.pivot;
      fragment = fragment->next;
    } while (fragment != nullptr && fragment != &head);
    if (dot) return;

    if (closed) {
      line.order.first_edge = lowest->lowest_edge;
      line.vertices = lowest->vertices + lowest->lowest_at;
      line.chain = lowest;
    }
    const std::int32_t row = rules::row_of(line.order.last_cell);
    std::ranges::upper_bound(strips_, row, {}, &Strip::last_row)->lines.push_back(line);
  }

  std::span<Strip> strips_;
};

}  // namespace

void stitch(std::span<Strip> strips) { Stitcher(strips).run(); }

Point<double>* gather(const Line& line, Point<double>* out) {
  if (line.chain == nullptr) {
    out = std::copy_n(line.vertices, line.vertex_count - 1, out);
    *out = line.vertices[0];
    return out + 1;
  }
  // A closed chain comes round to its first fragment again, and stops at the first vertex.
  const Fragment* fragment = line.chain;
  const Point<double>* from = line.vertices;
  for (std::size_t left = line.vertex_count;;) {
    const auto segments = static_cast<std::size_t>(fragment->vertices + fragment->segments - from);
    if (left <= segments + 1) return std::copy_n(from, left, out);
    out = std::copy_n(from, segments, out);
    left -= segments;
    fragment = fragment->next;
    from = fragment->vertices;
  }
}

}  // namespace transect::cpu
