#include <algorithm>
#include <deque>

#include "cpu/stitcher.hpp"
#include "stream/patch.hpp"
#include "transect/error.hpp"

namespace transect::stream {
namespace {

struct PatchLine : cpu::Fragment {
  rules::GridPoint pivot = rules::no_point;
  std::uint8_t open_ways = 0;
};

Frame united(const Frame& a, const Frame& b) {
  const bool stacked = a.last_row == b.first_row && a.first_column == b.first_column &&
                       a.last_column == b.last_column;
  const bool abreast =
      a.last_column == b.first_column && a.first_row == b.first_row && a.last_row == b.last_row;
  if (!stacked && !abreast) throw InvalidInput("the two chunks do not share a whole side");
  return {a.first_row, b.last_row, a.first_column, b.last_column, a.raster_rows, a.raster_columns};
}

/// Lists a patch's lines as fragments that wait only at the seam that `whole` no longer has.
void list_fragments(const Patch& patch, const Frame& whole, std::deque<PatchLine>& lines,
                    std::vector<cpu::Fragment*>& fragments, std::vector<cpu::SeamEnd>& seam) {
  for (std::size_t i = 0; i < patch.contours.size(); ++i) {
    const std::span<const rules::GridEdge> edges = patch.edges_of(i);
    const std::int32_t level = patch.contours.level_index[i];
    PatchLine& line = lines.emplace_back();
    line.pivot = patch.pivots[i];
    line.open_ways = patch.open_ways[i];
    // A line that may go on beyond both patches is not yet known to be a dot.
    const bool goes_on = whole.on_seam(edges.front()) || whole.on_seam(edges.back());
    line.summary = cpu::summary_of(edges, level, goes_on ? rules::no_point : line.pivot);
    line.vertices = {&patch.contours.coords[patch.contours.offsets[i]], edges.data()};
    line.other_end = &line;
    const auto waits = [&](rules::GridEdge edge, bool is_head) {
      if (!patch.frame.on_seam(edge) || whole.on_seam(edge)) return false;
      seam.push_back({edge, level, is_head, &line});
      return true;
    };
    line.head_waits = waits(edges.front(), true);
    line.tail_waits = waits(edges.back(), false);
    fragments.push_back(&line);
  }
}

/// A closed chain that has one would have been dropped as a dot, so the walk ends.
rules::GridPoint common_pivot(const PatchLine& head) {
  for (const cpu::Fragment* part = &head; part != nullptr; part = part->next) {
    const rules::GridPoint pivot = static_cast<const PatchLine*>(part)->pivot;
    if (pivot == rules::no_point || pivot != head.pivot) return rules::no_point;
  }
  return head.pivot;
}

void join_lines(const Patch& first, const Patch& second, Patch& whole) {
  // The stitcher only matches two lists of ends, so a seam may as well be a column.
  std::deque<PatchLine> parts;
  cpu::Strip before;
  cpu::Strip after;
  list_fragments(first, whole.frame, parts, after.fragments, before.bottom);
  list_fragments(second, whole.frame, parts, after.fragments, after.top);
  before.sort_ends();
  after.sort_ends();
  std::size_t vertices = 0;
  cpu::stitch(before, after, [&](const cpu::Line& line) {
    vertices += line.vertex_count;
    if (line.vertex_count > 0) after.lines.push_back(line);
  });
  after.sort_lines();

  const std::size_t count = after.lines.size();
  whole.contours = cpu::allocate_lines(count, vertices, true);
  cpu::gather(after.lines, whole.levels, 0, 0, whole.contours);
  whole.pivots = Buffer<rules::GridPoint>(count);
  whole.open_ways = Buffer<std::uint8_t>(count);
  for (std::size_t i = 0; i < count; ++i) {
    const auto& head = static_cast<const PatchLine&>(*after.lines[i].chain);
    whole.pivots[i] = common_pivot(head);
    whole.open_ways[i] = head.open_ways;
  }
}

/// Two sides that face each other across the seam are no border.
void join_borders(const Patch& first, const Patch& second, Patch& whole) {
  struct Kept {
    rules::BorderSide side;
    std::uint8_t open;
  };
  std::vector<Kept> kept;
  const auto add = [&](const Patch& patch, const Patch& other) {
    for (std::size_t i = 0; i < patch.contours.border.size(); ++i) {
      const rules::BorderSide& side = patch.contours.border[i];
      const unsigned facing = rules::side_of(side.key);
      const rules::BorderKey across =
          rules::border_key(rules::cell_of(side.key) + rules::step_across(facing), facing ^ 2);
      if (patch.frame.on_seam(side) &&
          std::ranges::binary_search(other.contours.border, across, {}, &rules::BorderSide::key)) {
        continue;
      }
      kept.push_back({side, patch.open_sides[i]});
    }
    return std::ssize(kept);
  };
  const std::ptrdiff_t from_first = add(first, second);
  add(second, first);
  std::inplace_merge(kept.begin(), kept.begin() + from_first, kept.end(),
                     [](const Kept& a, const Kept& b) { return a.side.key < b.side.key; });
  whole.contours.border = Buffer<rules::BorderSide>(kept.size());
  whole.open_sides = Buffer<std::uint8_t>(kept.size());
  std::ranges::transform(kept, whole.contours.border.data(), &Kept::side);
  std::ranges::transform(kept, whole.open_sides.data(), &Kept::open);
}

}  // namespace

Patch joined(const Patch& first, const Patch& second) {
  if (first.shapes != second.shapes || !std::ranges::equal(first.levels, second.levels)) {
    throw InvalidInput("the two chunks were not contoured alike");
  }
  Patch whole{united(first.frame, second.frame), first.shapes, first.mirrored,
              buffer_of(first.levels)};
  join_lines(first, second, whole);
  join_borders(first, second, whole);
  return whole;
}

}  // namespace transect::stream
