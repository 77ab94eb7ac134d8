#pragma once

#include <vector>

#include "backend/contours.hpp"
#include "runtime/workers.hpp"
#include "stream/chunks.hpp"

namespace transect::stream {

/// What shapes are made of, numbered as in `cpu::SourcedBands`: line i is 2i, and backwards
/// 2i + 1. The sides of the border follow.
using Source = std::uint32_t;

/// The lines and border that some shapes of a raster are made of. Grid edges are the raster's.
struct Patch {
  detail::Shapes shapes{};
  bool mirrored = false;
  bool refined = false;
  Buffer<double> levels{};
  detail::Contours contours{};        ///< Lines in their final order.
  Buffer<rules::GridPoint> pivots{};  ///< Of each line, as `cpu::LineSummary` has them.
  Buffer<std::uint8_t> wanted{};      ///< Of each source: 1 if one of those shapes has it.

  [[nodiscard]] std::size_t line_sources() const { return 2 * contours.size(); }
  [[nodiscard]] const rules::BorderSide& side(Source source) const {
    return contours.border[source - line_sources()];
  }
  [[nodiscard]] std::span<const rules::GridEdge> edges_of(std::size_t line) const {
    return {&contours.edges[contours.offsets[line]],
            static_cast<std::size_t>(contours.offsets[line + 1] - contours.offsets[line])};
  }
  [[nodiscard]] rules::LineOrder order_of(std::size_t line) const;

  /// Copies some lines, with their edges if asked for.
  [[nodiscard]] detail::Contours copy_lines(std::span<const std::size_t> lines,
                                            bool with_edges) const;
  /// The patch for these sources alone. They are given their numbers in it.
  [[nodiscard]] Patch part(std::span<Source> sources) const;

  static void for_members(auto& patch, const auto& value, const auto& array) {
    value(patch.shapes);
    value(patch.mirrored);
    value(patch.refined);
    array(patch.levels);
    array(patch.contours.coords);
    array(patch.contours.offsets);
    array(patch.contours.level);
    array(patch.contours.edges);
    array(patch.contours.level_index);
    array(patch.contours.border);
    array(patch.pivots);
    array(patch.wanted);
  }
};

/// Stitches the lines of several chunks' patches, and their borders.
[[nodiscard]] Patch joined(std::span<const Patch> patches);

/// Shapes that touch a seam, as they are found.
struct OpenShapes {
  std::vector<Source> sources;
  std::vector<std::uint32_t> first_source{0};  ///< Of each shape, then their end.
  std::vector<rules::GridPoint> pivots;
  std::vector<OpenEnd> ends;

  /// Of the shape that `finish` will add.
  void add_end(rules::GridEdge edge, std::int32_t level) {
    ends.push_back({edge, level, static_cast<std::uint32_t>(pivots.size())});
  }
  /// Returns whether the shape has been given an end.
  [[nodiscard]] bool has_end() const { return !ends.empty() && ends.back().shape == pivots.size(); }
  void finish(std::span<const Source> made_of, rules::GridPoint pivot) {
    sources.insert(sources.end(), made_of.begin(), made_of.end());
    first_source.push_back(static_cast<std::uint32_t>(sources.size()));
    pivots.push_back(pivot);
  }
};

/// Closes a patch's polygons. Those that touch a seam of the frame are added to `open` instead.
[[nodiscard]] WholeShapes whole_bands(const Workers& workers, const Patch& patch,
                                      const Frame& frame, OpenShapes& open);

}  // namespace transect::stream
