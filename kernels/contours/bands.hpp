#pragma once

#include "kernels/contours/rings.hpp"
#include "transect/isobands.hpp"

// From lines and border to polygons. The work is on whole lines; only `gather_` reads coordinates.
namespace transect::TRANSECT_EXECUTOR {

struct PolygonLabel {
  std::uint64_t pane;
  std::int64_t band;
};

/// Where a polygon starts in each of an assembly's arrays.
struct Cut {
  std::uint32_t ring;
  std::uint32_t node;
  std::uint64_t vertex;
};

/// Where every vertex of the polygons comes from. They are ordered by pane, then by band. On a GPU
/// the arrays may be longer than their contents.
struct Assembly {
  std::size_t polygon_count;
  Cut end;
  Scratch<Rings::Arc> arcs;
  Scratch<std::uint32_t> nodes;         ///< Of the wanted rings, in the order of the output.
  Scratch<std::uint64_t> first_vertex;  ///< Of each of those nodes.
  Scratch<std::uint32_t> first_node;    ///< Of each ring.
  Scratch<std::uint32_t> first_ring;    ///< Of each polygon.
  Scratch<PolygonLabel> labels;
};

[[nodiscard]] Assembly assemble(Executor& executor, const detail::Outlines& outlines);

/// The polygons from `first` up to `last`.
[[nodiscard]] BasicPolygons<executor_memory> gather_polygons(Executor& executor,
                                                             const detail::Outlines& outlines,
                                                             const Assembly& assembly,
                                                             std::size_t first, std::size_t last);

/// The same, for bands that lie between two of the levels.
[[nodiscard]] BasicBands<executor_memory> gather_bands(Executor& executor,
                                                       const detail::Outlines& outlines,
                                                       const Assembly& assembly,
                                                       const double* levels, std::size_t first,
                                                       std::size_t last);

/// Assembles the bands, and gathers those from `first` on in batches of about so many vertices.
void bands_in_batches(Executor& executor, const detail::Outlines& outlines, const double* levels,
                      std::size_t first, std::size_t batch_vertices,
                      const detail::BandSink<BasicBands<executor_memory>>& deliver);

}  // namespace transect::TRANSECT_EXECUTOR
