#include <algorithm>
#include <deque>

#include "cpu/stitcher.hpp"
#include "stream/patch.hpp"
#include "transect/error.hpp"

namespace transect::stream {
namespace {

struct PatchLine : cpu::Fragment {
  const std::uint8_t* wanted = nullptr;  ///< Forwards and backwards.
};

void join_lines(std::span<const Patch> patches, Patch& whole, std::vector<std::uint8_t>& wanted) {
  // The stitcher only matches two lists of ends, so all tails may wait for all heads.
  std::deque<PatchLine> parts;
  cpu::Strip before;
  cpu::Strip after;
  for (const Patch& patch : patches) {
    for (std::size_t i = 0; i < patch.contours.size(); ++i) {
      const std::span<const rules::GridEdge> edges = patch.edges_of(i);
      const std::int32_t level = patch.contours.level_index[i];
      PatchLine& line = parts.emplace_back();
      line.wanted = &patch.wanted[2 * i];
      line.summary = cpu::summary_of(edges, level, patch.pivots[i]);
      line.vertices = {&patch.contours.coords[patch.contours.offsets[i]], edges.data()};
      line.other_end = &line;
      after.fragments.push_back(&line);
      if (edges.front() == edges.back()) continue;
      line.head_waits = line.tail_waits = true;
      after.top.push_back({edges.front(), level, true, &line});
      before.bottom.push_back({edges.back(), level, false, &line});
    }
  }
  before.sort_ends();
  after.sort_ends();
  std::size_t vertices = 0;
  cpu::stitch(before, after, [&](const cpu::Line& line) {
    vertices += line.vertex_count;
    if (line.vertex_count > 0) after.lines.push_back(line);
  });
  after.sort_lines();

  whole.contours = cpu::allocate_lines(after.lines.size(), vertices, true);
  cpu::gather(after.lines, whole.levels, 0, 0, whole.contours);
  whole.pivots = buffer_of(std::vector(after.lines.size(), rules::no_point));
  for (const cpu::Line& line : after.lines) {
    std::copy_n(static_cast<const PatchLine*>(line.chain)->wanted, 2, std::back_inserter(wanted));
  }
}

/// Two sides that face each other across a seam are no border.
void join_borders(std::span<const Patch> patches, Patch& whole, std::vector<std::uint8_t>& wanted) {
  struct Side : rules::BorderSide {
    std::uint8_t wanted;
  };
  std::vector<Side> sides;
  for (const Patch& patch : patches) {
    for (std::size_t i = 0; i < patch.contours.border.size(); ++i) {
      sides.push_back({patch.contours.border[i], patch.wanted[patch.line_sources() + i]});
    }
  }
  std::ranges::sort(sides, {}, &Side::key);
  std::vector<rules::BorderSide> border;
  for (const Side& side : sides) {
    if (std::ranges::binary_search(sides, rules::side_across(side.key), {}, &Side::key)) continue;
    border.push_back(side);
    wanted.push_back(side.wanted);
  }
  whole.contours.border = buffer_of(border);
}

}  // namespace

Patch joined(std::span<const Patch> patches) {
  const auto differ = [](const Patch& a, const Patch& b) {
    return a.shapes != b.shapes || !std::ranges::equal(a.levels, b.levels);
  };
  if (patches.empty() || std::ranges::adjacent_find(patches, differ) != patches.end()) {
    throw InvalidInput("there are no chunks, or they were not contoured alike");
  }
  Patch whole{patches[0].shapes, patches[0].mirrored, patches[0].refined,
              buffer_of(patches[0].levels)};
  std::vector<std::uint8_t> wanted;
  join_lines(patches, whole, wanted);
  join_borders(patches, whole, wanted);
  whole.wanted = buffer_of(wanted);
  return whole;
}

}  // namespace transect::stream
