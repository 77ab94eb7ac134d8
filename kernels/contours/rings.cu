#include "backend/refusals.hpp"
#include "kernels/contours/rings.hpp"
#include "kernels/primitives/numbering.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

using rules::BorderSide;

struct Border {
  const BorderSide* sides;
  std::size_t size;
  const std::uint64_t* first_arc;
  std::size_t line_nodes;
  bool mirrored;

  /// The side with a key, or `size`.
  [[nodiscard]] TRANSECT_RULE std::size_t find(rules::BorderKey key, std::size_t near) const {
    const std::size_t i =
        first_not_near(near, size, [&](std::size_t j) { return sides[j].key < key; });
    return i < size && sides[i].key == key ? i : size;
  }

  [[nodiscard]] TRANSECT_RULE std::uint32_t first_node(std::size_t side) const {
    return static_cast<std::uint32_t>(line_nodes + first_arc[side]);
  }
  [[nodiscard]] TRANSECT_RULE std::uint32_t last_node(std::size_t side) const {
    return first_node(side + 1) - 1;
  }

  /// The arc that leads up to where a line of a level ends, or `no_node`. The line crosses `inner`
  /// next to its end.
  [[nodiscard]] TRANSECT_RULE std::uint32_t node_before(rules::GridEdge end, rules::GridEdge inner,
                                                        std::int32_t level) const {
    const rules::GridPoint cell = rules::cell_between(end, inner);
    const unsigned side = rules::runs_down(end) ? rules::left : rules::top;
    const rules::BorderKey key =
        rules::border_key(cell, cell == rules::start_of(end) ? side : side ^ 2);
    const std::size_t i = first_not(0, size, [&](std::size_t j) { return sides[j].key < key; });
    if (i == size || sides[i].key != key || !sides[i].levels().contains(level)) return no_node;
    return first_node(i) + sides[i].arc_before(level);
  }
};

/// Links each arc to the one after it, as if no line met the border.
void link_arcs(Executor& executor, Border border, std::size_t arc_count, Rings::Arc* arcs,
               std::uint32_t* next) {
  for_each_run(
      executor, border.first_arc, border.size, arc_count,
      [=] TRANSECT_STEP(std::size_t side, std::size_t first, std::size_t last) {
        for (std::size_t arc = first; arc < last; ++arc) {
          const auto index = static_cast<std::int32_t>(arc - border.first_arc[side]);
          arcs[arc] = {border.sides[side].band(index), static_cast<std::uint32_t>(side), 0};
          next[border.line_nodes + arc] = static_cast<std::uint32_t>(border.line_nodes + arc + 1);
        }
        if (last != border.first_arc[side + 1]) return;
        const BorderSide from = border.sides[side];
        const rules::BorderTurns turns(from.key_after(from.skipped, border.mirrored),
                                       border.mirrored);
        std::size_t after = border.find(turns.straight, side);
        if (after == border.size) after = border.find(turns.left, side);
        if (after == border.size) after = border.find(turns.right, side);
        arcs[last - 1].ends_at_corner =
            from.bends != 0 || border.sides[after].key != turns.straight;
        next[border.last_node(side)] = border.first_node(after);
      });
}

/// The border leaves for an open line at one of its ends and goes on from the other, both ways. A
/// line that does not end on it is reported, and left as two loops.
void splice_lines(Executor& executor, detail::Outlines outlines, Border border, std::uint32_t* next,
                  std::uint64_t* astray_line) {
  for_each(executor, outlines.line_count, [=] TRANSECT_STEP(std::size_t line) {
    const auto forwards = static_cast<std::uint32_t>(2 * line);
    const std::uint32_t backwards = forwards + 1;
    const rules::GridEdge* head = outlines.edges + outlines.offsets[line];
    const rules::GridEdge* tail = outlines.edges + outlines.offsets[line + 1] - 1;
    next[forwards] = forwards;
    next[backwards] = backwards;
    if (*head == *tail) return;
    const std::uint32_t before_head =
        border.node_before(*head, head[1], outlines.level_index[line]);
    const std::uint32_t before_tail =
        border.node_before(*tail, tail[-1], outlines.level_index[line]);
    if (before_head == no_node || before_tail == no_node) return atomic_min(astray_line, line);
    next[before_head] = forwards;
    next[forwards] = before_tail + 1;
    next[before_tail] = backwards;
    next[backwards] = before_head + 1;
  });
}

/// Where a dot was dropped, the border runs on through its crossings, in the band below.
void absorb_dots(Executor& executor, Border border, std::size_t arc_count, Rings::Arc* arcs,
                 const std::uint32_t* next) {
  for_each(executor, arc_count, [=] TRANSECT_STEP(std::size_t arc) {
    const BorderSide side = border.sides[arcs[arc].side];
    if (arcs[arc].band == side.levels().first) return;
    const std::size_t before_crossing = border.line_nodes + arc - (side.rises() ? 1 : 0);
    if (next[before_crossing] == before_crossing + 1) --arcs[arc].band;
  });
}

/// Where one ring passes twice through the corner that two cells share, makes two rings of it.
/// Such places never interleave along a ring, so all can be split at once.
void split_pinches(Executor& executor, Border border, const Rings::Arc* arcs, const Link* links,
                   std::uint32_t* next, std::uint64_t* pinched_side) {
  for_each(executor, border.size, [=] TRANSECT_STEP(std::size_t side) {
    if (arcs[border.first_arc[side + 1] - 1].ends_at_corner == 0) return;
    const rules::BorderTurns turns(border.sides[side].key, border.mirrored);
    if (turns.facing < border.sides[side].key || border.find(turns.left, side) == border.size)
      return;
    const std::size_t facing = border.find(turns.facing, side);
    if (facing == border.size) return;
    const std::uint32_t one = border.last_node(side);
    const std::uint32_t other = border.last_node(facing);
    if (links[one].highest != links[other].highest) return;
    const std::uint32_t after_one = next[one];
    next[one] = next[other];
    next[other] = after_one;
    atomic_min(pinched_side, side);
  });
}

/// Numbers the rings that the links make, and selects those that are wanted. Waits for both counts.
/// Returns false if the links are out of date, since a ring was split after they were made.
bool number_rings(Executor& executor, const detail::Outlines& outlines, Rings& rings,
                  Report& report) {
  const RingView view(outlines, rings);
  const std::size_t nodes = rings.links.size();
  rings.ring_of_highest = number<std::uint32_t>(
      executor, nodes, [=] TRANSECT_STEP(std::size_t i) { return view.links[i].highest == i; });
  rings.wanted = Selection(executor, nodes, [=] TRANSECT_STEP(std::size_t i) {
    return view.links[i].highest == i && view.outlines.bands.contains(view.band(i));
  });
  const auto [count, wanted_count, changed, pinched] =
      fetch_all(executor, total_of(rings.ring_of_highest), rings.wanted.count(),
                report.slot(samples_changed), report.slot(ring_pinched));
  if (changed != Report::none) detail::refuse_changing_values();
  rings.count = count;
  rings.wanted_count = wanted_count;
  return pinched == Report::none;
}

}  // namespace

Rings close_rings(Executor& executor, const detail::Outlines& outlines, Report& report) {
  const BorderSide* sides = outlines.border;
  Rings rings{};
  rings.first_arc = number<std::uint64_t>(
      executor, outlines.side_count,
      [=] TRANSECT_STEP(std::size_t i) { return sides[i].levels().size() + 1; });
  const Border border{sides, outlines.side_count, rings.first_arc.data(), 2 * outlines.line_count,
                      outlines.mirrored};
  const std::size_t arc_count = fetch(executor, total_of(rings.first_arc));
  const std::size_t nodes = border.line_nodes + arc_count;
  require_rankable(nodes, "pieces of rings");

  rings.arcs = scratch<Rings::Arc>(executor, arc_count);
  Rings::Arc* arcs = rings.arcs.data();
  auto next = scratch<std::uint32_t>(executor, nodes);
  link_arcs(executor, border, arc_count, arcs, next.data());
  splice_lines(executor, outlines, border, next.data(), report.slot(samples_changed));
  absorb_dots(executor, border, arc_count, arcs, next.data());
  rings.links = rank_chains(executor, next.data(), nodes);
  split_pinches(executor, border, arcs, rings.links.data(), next.data(), report.slot(ring_pinched));
  if (!number_rings(executor, outlines, rings, report)) {
    rings.links = rank_chains(executor, next.data(), nodes);
    number_rings(executor, outlines, rings, report);
  }
  return rings;
}

}  // namespace transect::TRANSECT_EXECUTOR
