#include "stream/patch.hpp"

#include <algorithm>

#include "cpu/stitcher.hpp"

namespace transect::stream {
namespace {

template <class Items>
auto picked(const Items& items, std::span<const std::size_t> places) {
  Buffer<typename Items::value_type> some(places.size());
  std::ranges::transform(places, some.data(), [&](std::size_t i) { return items[i]; });
  return some;
}

/// The sides of those loops of the border that have a wanted one. Closing rings needs each whole.
std::vector<std::size_t> sides_in_loops(const Patch& patch, std::span<const std::uint8_t> wanted) {
  const Buffer<rules::BorderSide>& border = patch.contours.border;
  const auto following = [&](std::size_t side) {
    const rules::BorderTurns turns(border[side].key_after(border[side].skipped, patch.mirrored),
                                   patch.mirrored);
    for (const rules::BorderKey key : {turns.straight, turns.left, turns.right}) {
      const auto* found = std::ranges::lower_bound(border, key, {}, &rules::BorderSide::key);
      if (found != border.end() && found->key == key) {
        return static_cast<std::size_t>(found - border.begin());
      }
    }
    return side;
  };
  std::vector<bool> seen(border.size());
  std::vector<std::size_t> sides;
  for (std::size_t first = 0; first < border.size(); ++first) {
    if (wanted[first] == 0) continue;
    for (std::size_t side = first; !seen[side]; side = following(side)) {
      seen[side] = true;
      sides.push_back(side);
    }
  }
  std::ranges::sort(sides);
  return sides;
}

}  // namespace

rules::LineOrder Patch::order_of(std::size_t line) const {
  return cpu::summary_of(edges_of(line), contours.level_index[line], rules::no_point).order;
}

detail::Contours Patch::copy_lines(std::span<const std::size_t> lines, bool with_edges) const {
  std::size_t vertices = 0;
  for (const std::size_t line : lines) vertices += edges_of(line).size();
  detail::Contours out = cpu::allocate_lines(lines.size(), vertices, with_edges);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::span<const rules::GridEdge> edges = edges_of(lines[i]);
    const std::int64_t at = out.offsets[i];
    std::copy_n(&contours.coords[contours.offsets[lines[i]]], edges.size(), &out.coords[at]);
    out.offsets[i + 1] = at + std::ssize(edges);
    out.level[i] = contours.level[lines[i]];
    if (!with_edges) continue;
    std::ranges::copy(edges, &out.edges[at]);
    out.level_index[i] = contours.level_index[lines[i]];
  }
  return out;
}

Patch Patch::part(std::span<Source> sources) const {
  std::vector<std::uint8_t> chosen(wanted.size());
  for (const Source source : sources) chosen[source] = 1;
  std::vector<std::size_t> lines;
  std::vector<std::size_t> kept;
  for (std::size_t line = 0; line < contours.size(); ++line) {
    if (chosen[2 * line] == 0 && chosen[2 * line + 1] == 0) continue;
    lines.push_back(line);
    kept.insert(kept.end(), {2 * line, 2 * line + 1});
  }
  const auto sides = sides_in_loops(*this, std::span(chosen).subspan(line_sources()));
  for (const std::size_t number : sides) kept.push_back(line_sources() + number);

  Patch some{shapes,
             mirrored,
             refined,
             buffer_of(levels),
             copy_lines(lines, true),
             picked(pivots, lines),
             picked(chosen, kept)};
  some.contours.border = picked(contours.border, sides);
  for (Source& source : sources) {
    source = static_cast<Source>(std::ranges::lower_bound(kept, source) - kept.begin());
  }
  return some;
}

}  // namespace transect::stream
