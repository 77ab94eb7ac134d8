// A patch is closed as if it were a raster of its own. A polygon that touches no seam is then
// final, and only the lines and border of the others are kept for the next join.
//
// What is kept also bounds the remains of finished polygons, which close into meaningless rings.
// Those lie outside the open polygons, so they cannot come between a hole and its shell, and it is
// enough to leave them out. Lines and sides keep their order, and so rings keep their first vertex.
#include <algorithm>

#include "cpu/polygons.hpp"
#include "stream/patch.hpp"

namespace transect::stream {
namespace {

class BandSorter {
 public:
  BandSorter(const Patch& patch, cpu::SourcedBands bands)
      : patch_(patch), bands_(std::move(bands)), line_sources_(2 * patch.contours.size()) {}

  /// Marks what open polygons are made of, and returns the others.
  Bands sort(std::span<std::uint8_t> open_ways, std::span<std::uint8_t> open_sides,
             std::vector<OrderKey>& keys) {
    std::vector<std::int64_t> rings;
    std::vector<std::int64_t> polygon_offsets{0};
    std::vector<double> low;
    std::vector<double> high;
    for (std::size_t polygon = 0; polygon < bands_.size(); ++polygon) {
      const std::int64_t shell = bands_.polygon_offsets[polygon];
      if (is_remnant(shell)) continue;
      const bool open = touches_seam(shell);
      for (std::int64_t ring = shell; ring < bands_.polygon_offsets[polygon + 1]; ++ring) {
        if (is_remnant(ring)) continue;
        if (open) {
          mark(ring, open_ways, open_sides);
        } else {
          rings.push_back(ring);
        }
      }
      if (open) continue;
      polygon_offsets.push_back(std::ssize(rings));
      low.push_back(bands_.low[polygon]);
      high.push_back(bands_.high[polygon]);
      keys.push_back(key_of(shell, bands_.low[polygon]));
    }
    Bands finished{copy_rings(rings), buffer_of(low), buffer_of(high)};
    finished.polygon_offsets = buffer_of(polygon_offsets);
    return finished;
  }

 private:
  [[nodiscard]] std::span<const std::uint32_t> sources_of(std::int64_t ring) const {
    return {&bands_.sources[bands_.first_source[ring]],
            bands_.first_source[ring + 1] - bands_.first_source[ring]};
  }

  [[nodiscard]] bool is_remnant(std::int64_t ring) const {
    return std::ranges::any_of(sources_of(ring), [&](std::uint32_t source) {
      return source < line_sources_ ? (patch_.open_ways[source / 2] >> source % 2 & 1) == 0
                                    : patch_.open_sides[source - line_sources_] == 0;
    });
  }

  /// Only a shell can, since a seam is on the outside of the patch.
  [[nodiscard]] bool touches_seam(std::int64_t shell) const {
    return std::ranges::any_of(sources_of(shell), [&](std::uint32_t source) {
      return source >= line_sources_ &&
             patch_.frame.on_seam(patch_.contours.border[source - line_sources_]);
    });
  }

  void mark(std::int64_t ring, std::span<std::uint8_t> ways, std::span<std::uint8_t> sides) const {
    for (const std::uint32_t source : sources_of(ring)) {
      if (source < line_sources_) {
        ways[source / 2] |= 1U << source % 2;
      } else {
        sides[source - line_sources_] = 1;
      }
    }
  }

  /// Polygons are ordered by band, and then by their shell's highest source.
  [[nodiscard]] OrderKey key_of(std::int64_t shell, double low) const {
    const auto band = static_cast<std::uint64_t>(std::ranges::lower_bound(patch_.levels, low) -
                                                 patch_.levels.begin());
    const std::uint32_t highest = std::ranges::max(sources_of(shell));
    if (highest >= line_sources_) {
      return {2 * band + 1, patch_.contours.border[highest - line_sources_].key, 0, 0};
    }
    const rules::LineOrder order = patch_.order_of(highest / 2);
    return {2 * band, order.last_cell, static_cast<std::uint64_t>(order.level), order.first_edge};
  }

  [[nodiscard]] Polygons copy_rings(std::span<const std::int64_t> rings) const {
    const Buffer<std::int64_t>& from = bands_.ring_offsets;
    Polygons copy{{}, Buffer<std::int64_t>(rings.size() + 1), {}};
    copy.ring_offsets[0] = 0;
    for (std::size_t i = 0; i < rings.size(); ++i) {
      copy.ring_offsets[i + 1] = copy.ring_offsets[i] + from[rings[i] + 1] - from[rings[i]];
    }
    copy.coords = Buffer<Point<double>>(copy.ring_offsets[rings.size()]);
    for (std::size_t i = 0; i < rings.size(); ++i) {
      std::copy(bands_.coords.data() + from[rings[i]], bands_.coords.data() + from[rings[i] + 1],
                copy.coords.data() + copy.ring_offsets[i]);
    }
    return copy;
  }

  const Patch& patch_;
  cpu::SourcedBands bands_;
  std::size_t line_sources_;
};

/// The sides of those loops of the border that touch a seam or an open polygon. Closing rings needs
/// each loop whole.
std::vector<std::size_t> sides_in_open_loops(const Patch& patch) {
  const Buffer<rules::BorderSide>& border = patch.contours.border;
  const auto following = [&](std::size_t side) {
    const rules::BorderTurns turns(border[side].key, patch.mirrored);
    for (const rules::BorderKey key : {turns.left, turns.straight, turns.right}) {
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
    if (patch.open_sides[first] == 0 && !patch.frame.on_seam(border[first])) continue;
    for (std::size_t side = first; !seen[side]; side = following(side)) {
      seen[side] = true;
      sides.push_back(side);
    }
  }
  std::ranges::sort(sides);
  return sides;
}

}  // namespace

Bands take_finished_bands(const cpu::Workers& workers, Patch& patch, std::vector<OrderKey>& keys) {
  const rules::LevelRange wanted{1, static_cast<std::int32_t>(patch.levels.size())};
  std::vector<std::uint8_t> open_ways(patch.open_ways.size());
  std::vector<std::uint8_t> open_sides(patch.open_sides.size());
  Bands finished =
      BandSorter(patch,
                 cpu::close_sourced_bands(
                     workers, outlines_of(patch.contours, patch.mirrored, wanted), patch.levels))
          .sort(open_ways, open_sides, keys);
  patch.open_ways = buffer_of(open_ways);
  patch.open_sides = buffer_of(open_sides);
  std::vector<std::size_t> open_lines;
  for (std::size_t line = 0; line < open_ways.size(); ++line) {
    if (open_ways[line] != 0) open_lines.push_back(line);
  }
  patch.keep(open_lines, sides_in_open_loops(patch));
  return finished;
}

}  // namespace transect::stream
