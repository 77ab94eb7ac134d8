#pragma once

#include "polygon/arcs.hpp"
#include "runtime/workers.hpp"

// Which vertices a simplification keeps. `kept` has an entry for each of `paths.vertices()`, and
// comes with the pinned ones set.
namespace transect::polygon {

/// Takes each path alone. A ring is anchored at its first vertex.
void keep_plainly(const Workers& workers, const Paths& paths, double tolerance,
                  std::span<std::uint8_t> kept);

/// Keeps the topology of all the paths together.
void keep_topology(const Workers& workers, const Paths& paths, double tolerance,
                   std::span<std::uint8_t> kept);

/// The same among the paths that have one number in `map`, apart from all others.
void keep_topology_of_maps(const Workers& workers, const Paths& paths,
                           std::span<const std::int64_t> map, double tolerance,
                           std::span<std::uint8_t> kept);

/// The coordinates and offsets of the paths with only those vertices. Rings are closed.
[[nodiscard]] std::pair<Buffer<Vertex>, Buffer<std::int64_t>> kept_paths(
    const Paths& paths, std::span<const std::uint8_t> kept);

}  // namespace transect::polygon
