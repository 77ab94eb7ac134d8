#pragma once

#include "backend/contours.hpp"
#include "kernels/contours/chains.hpp"
#include "kernels/primitives/numbering.hpp"

namespace transect::TRANSECT_EXECUTOR {

/// The rings of all bands, as loops of nodes. Node 2i is line i, which bounds the band above its
/// level; node 2i + 1 is the same line backwards, which bounds the band below. The other nodes are
/// the border's arcs, side by side.
struct Rings {
  struct Arc {
    std::int32_t band;
    std::uint32_t side;
    std::uint32_t ends_at_corner;
  };

  Scratch<std::uint64_t> first_arc;  ///< Of each side.
  Scratch<Arc> arcs;
  Scratch<Link> links;  ///< Of each node.
  Scratch<std::uint32_t> ring_of_highest;
  std::uint32_t count;
  Selection wanted;  ///< The highest node of each ring of a wanted band.
  std::uint32_t wanted_count;
};

/// What steps read of the rings.
struct RingView {
  detail::Outlines outlines;
  const std::uint64_t* first_arc;
  const Rings::Arc* arcs;
  const Link* links;
  const std::uint32_t* ring_of_highest;

  RingView(const detail::Outlines& of, const Rings& rings)
      : outlines(of),
        first_arc(rings.first_arc.data()),
        arcs(rings.arcs.data()),
        links(rings.links.data()),
        ring_of_highest(rings.ring_of_highest.data()) {}

  [[nodiscard]] TRANSECT_RULE std::size_t line_nodes() const { return 2 * outlines.line_count; }
  [[nodiscard]] TRANSECT_RULE std::uint32_t ring(std::size_t node) const {
    return ring_of_highest[links[node].highest];
  }
  [[nodiscard]] TRANSECT_RULE std::int32_t band(std::size_t node) const {
    if (node >= line_nodes()) return arcs[node - line_nodes()].band;
    return outlines.level_index[node / 2] + (node % 2 == 0 ? 1 : 0);
  }
};

/// The slots of the `Report` that the steps on rings share.
enum RingFinding : std::uint8_t { samples_changed, ring_pinched, ring_finding_count };

/// Closes the open lines along the border. No ring touches itself.
[[nodiscard]] Rings close_rings(Executor& executor, const detail::Outlines& outlines,
                                Report& report);

/// For each ring of a wanted band, the shell of its polygon; a shell has itself.
[[nodiscard]] Scratch<std::uint32_t> find_shells(Executor& executor, const RingView& view,
                                                 const Rings& rings, Report& report);

}  // namespace transect::TRANSECT_EXECUTOR
