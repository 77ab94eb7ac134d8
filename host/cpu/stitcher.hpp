#pragma once

#include <span>

#include "cpu/fragment.hpp"

namespace transect::cpu {

/// Joins the fragments of consecutive strips across their seams, and adds each whole line that is
/// not a dot to the strip of its last cell. Takes constant time for each fragment.
void stitch(std::span<Strip> strips);

/// Writes a line's vertices, and returns the end of them.
Point<double>* gather(const Line& line, Point<double>* out);

}  // namespace transect::cpu
