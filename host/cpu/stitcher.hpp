#pragma once

#include <functional>
#include <span>

#include "backend/contours.hpp"
#include "cpu/fragment.hpp"

namespace transect::cpu {

/// Joins a strip's fragments to those of the strip above, and reports each line or dot that is then
/// whole. Takes constant time for each fragment. An empty strip stands above the first and below
/// the last.
void stitch(Strip& above, Strip& strip, const std::function<void(const Line&)>& finished);

/// Room for lines, with their edges if asked for.
[[nodiscard]] detail::Contours allocate_lines(std::size_t lines, std::size_t vertices,
                                              bool with_edges);

/// Writes lines into that room, from a given line and vertex on.
void gather(std::span<const Line> lines, std::span<const double> levels, std::size_t line,
            std::size_t vertex, detail::Contours& out);

}  // namespace transect::cpu
