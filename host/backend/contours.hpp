#pragma once

#include <cstdint>
#include <functional>

#include "transect/isolines.hpp"
#include "transect/rules/border.hpp"

namespace transect::detail {

/// How much a back end is asked to tell beyond the lines themselves.
enum class Extras : std::uint8_t { none, edges, edges_and_border };

/// Lines with their place in the grid: what joining windows and closing polygons start from.
template <Memory Where>
struct BasicContours : BasicLines<Where> {
  BufferIn<Where, rules::GridEdge> edges{};     ///< Of each vertex.
  BufferIn<Where, std::int32_t> level_index{};  ///< Of each line.
  BufferIn<Where, rules::BorderSide> border{};  ///< Sorted by key.
};

using Contours = BasicContours<Memory::host>;
using DeviceContours = BasicContours<Memory::device>;

[[nodiscard]] inline Contours download(const Context& context, const DeviceContours& lines) {
  return {transect::download(context, static_cast<const DeviceLines&>(lines)),
          transect::download(context, lines.edges), transect::download(context, lines.level_index),
          transect::download(context, lines.border)};
}

/// Takes some of the bands, and the share of all vertices that has then been given.
template <class Batch>
using BandSink = std::function<void(Batch, double)>;

/// A view of contours with all their extras, and how to make polygons of them.
struct Outlines {
  const Point<double>* coords;
  const rules::GridEdge* edges;
  std::size_t vertex_count;
  const std::int64_t* offsets;
  const std::int32_t* level_index;
  std::size_t line_count;
  const rules::BorderSide* border;
  std::size_t side_count;
  bool mirrored;
  rules::LevelRange bands;  ///< Those that are wanted.
  rules::Panes panes;
  /// No row or column is beyond this one's. A tighter bound only shortens a GPU's sorts.
  rules::GridPoint last_sample = rules::grid_point(max_raster_side, max_raster_side);
};

template <class AnyContours>
Outlines outlines_of(const AnyContours& contours, bool mirrored, rules::LevelRange bands,
                     rules::Panes panes = {}) {
  return {contours.coords.data(),
          contours.edges.data(),
          contours.coords.size(),
          contours.offsets.data(),
          contours.level_index.data(),
          contours.level_index.size(),
          contours.border.data(),
          contours.border.size(),
          mirrored,
          bands,
          panes};
}

}  // namespace transect::detail
