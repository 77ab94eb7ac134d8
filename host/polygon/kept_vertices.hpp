#pragma once

#include "polygon/arcs.hpp"
#include "runtime/workers.hpp"

// Which vertices a simplification keeps. `kept` has an entry for each of `paths.vertices()`, and
// comes with the pinned ones set.
namespace transect::polygon {

/// The mark of a pinned vertex.
inline constexpr std::uint8_t pin = 1;

/// The tolerance, brought into the range of exact distances. Throws `InvalidInput` for one that is
/// negative or NaN.
double checked_tolerance(double tolerance);

/// Takes each path alone. A ring is anchored at its first vertex.
void keep_plainly(const Workers& workers, const Paths& paths, double tolerance,
                  std::span<std::uint8_t> kept);

/// Keeps the topology of all the paths together.
void keep_together(const Workers& workers, const Paths& paths, double tolerance,
                   std::span<std::uint8_t> kept);

/// A function such as that, whose paths stay within their boxes.
using MarkPaths = decltype(&keep_together);

/// Calls `mark` for each group of paths that lie near. If `map` has a number for each path, those
/// with different numbers are never in one group.
void mark_by_group(const Workers& workers, const Paths& paths, double tolerance,
                   std::span<std::uint8_t> marks, MarkPaths mark,
                   std::span<const std::int64_t> map = {});

/// The result of `keep_together`, sooner.
inline void keep_topology(const Workers& workers, const Paths& paths, double tolerance,
                          std::span<std::uint8_t> kept) {
  mark_by_group(workers, paths, tolerance, kept, keep_together);
}

/// The coordinates and offsets of the paths with only those vertices. Rings are closed.
[[nodiscard]] std::pair<Buffer<Vertex>, Buffer<std::int64_t>> kept_paths(
    const Paths& paths, std::span<const std::uint8_t> kept);

}  // namespace transect::polygon
