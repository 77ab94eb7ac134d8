// A patch is closed as if it were a raster of its own.
//
// Its lines and border also bound the remains of polygons that are not wanted, which close into
// meaningless rings. Those lie outside the wanted polygons, so they cannot come between a hole and
// its shell, and it is enough to leave them out. Lines and sides keep their order, and so rings
// keep their first vertex.
#include <algorithm>

#include "cpu/polygons.hpp"
#include "stream/patch.hpp"

namespace transect::stream {
namespace {

class BandSorter {
 public:
  BandSorter(const Patch& patch, cpu::SourcedBands bands)
      : patch_(patch), bands_(std::move(bands)) {}

  WholeShapes sort(const Frame& frame, OpenShapes& open) const {
    std::vector<std::int64_t> rings;
    std::vector<std::int64_t> polygon_offsets{0};
    std::vector<double> low;
    std::vector<double> high;
    std::vector<OrderKey> keys;
    for (std::size_t polygon = 0; polygon < bands_.size(); ++polygon) {
      const std::int64_t shell = bands_.polygon_offsets[polygon];
      const std::int64_t last_ring = bands_.polygon_offsets[polygon + 1];
      if (is_remnant(shell)) continue;
      const auto band = static_cast<std::int32_t>(
          std::ranges::lower_bound(patch_.levels, bands_.low[polygon]) - patch_.levels.begin());
      add_ends(shell, band, frame, open);
      if (open.has_end()) {
        open.finish(sources_of(shell, last_ring), pivot_of(shell));
        continue;
      }
      for (std::int64_t ring = shell; ring < last_ring; ++ring) {
        if (!is_remnant(ring)) rings.push_back(ring);
      }
      polygon_offsets.push_back(std::ssize(rings));
      low.push_back(bands_.low[polygon]);
      high.push_back(bands_.high[polygon]);
      keys.push_back(key_of(shell, band));
    }
    Bands whole{copy_rings(rings), buffer_of(low), buffer_of(high)};
    whole.polygon_offsets = buffer_of(polygon_offsets);
    return {std::move(whole), buffer_of(keys)};
  }

 private:
  [[nodiscard]] std::span<const Source> sources_of(std::int64_t first_ring,
                                                   std::int64_t last_ring) const {
    return {&bands_.sources[bands_.first_source[first_ring]],
            bands_.first_source[last_ring] - bands_.first_source[first_ring]};
  }
  [[nodiscard]] std::span<const Source> sources_of(std::int64_t ring) const {
    return sources_of(ring, ring + 1);
  }

  [[nodiscard]] bool is_remnant(std::int64_t ring) const {
    return std::ranges::any_of(sources_of(ring),
                               [&](Source source) { return patch_.wanted[source] == 0; });
  }

  /// Only a shell has any, since a seam is on the outside of the frame.
  void add_ends(std::int64_t shell, std::int32_t band, const Frame& frame, OpenShapes& open) const {
    for (const Source source : sources_of(shell)) {
      if (source < patch_.line_sources()) continue;
      const rules::BorderKey key = patch_.side(source).key;
      const rules::GridEdge edge = rules::edge_of(rules::cell_of(key), rules::side_of(key));
      if (frame.on_seam(edge)) open.add_end(edge, band);
    }
  }

  /// What may be the inside of a dot lies above a single line, which is its shell's first source.
  [[nodiscard]] rules::GridPoint pivot_of(std::int64_t shell) const {
    const Source first = sources_of(shell).front();
    return first < patch_.line_sources() && first % 2 == 0 ? patch_.pivots[first / 2]
                                                           : rules::no_point;
  }

  /// Polygons are ordered by band, and then by their shell's highest source.
  [[nodiscard]] OrderKey key_of(std::int64_t shell, std::uint64_t band) const {
    const Source highest = std::ranges::max(sources_of(shell));
    if (highest >= patch_.line_sources()) return {2 * band + 1, patch_.side(highest).key, 0, 0};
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
};

}  // namespace

WholeShapes whole_bands(const Workers& workers, const Patch& patch, const Frame& frame,
                        OpenShapes& open) {
  const rules::LevelRange bands{1, static_cast<std::int32_t>(patch.levels.size())};
  const detail::Outlines outlines = outlines_of(patch.contours, patch.mirrored, bands);
  return BandSorter(patch, cpu::close_sourced_bands(workers, outlines, patch.levels))
      .sort(frame, open);
}

}  // namespace transect::stream
