#pragma once

#include "polygon/kept_vertices.hpp"
#include "runtime/workers.hpp"
#include "transect/smooth.hpp"

// Smoothing in two steps, with a mark for each of `paths.vertices()` between them.
namespace transect::polygon {

/// The mark of a vertex that may be rounded, but not dropped.
inline constexpr std::uint8_t loose_pin = 2;

/// Decides which corners are rounded, and how widely. The marks come with the pinned ones set.
/// This is a `MarkPaths`, for all the paths together.
void mark_corners(const Workers& workers, const Paths& paths, double tolerance,
                  std::span<std::uint8_t> marks);

/// The paths with those corners rounded. Rings are closed. `zm` is empty, or has an entry for each
/// of `paths.coords`.
[[nodiscard]] MeasuredLines rounded_paths(const Workers& workers, const Paths& paths,
                                          double tolerance, std::span<const std::uint8_t> marks,
                                          Path zm = {});

}  // namespace transect::polygon
