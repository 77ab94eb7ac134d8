#pragma once

#include "polygon/arcs.hpp"
#include "runtime/workers.hpp"

namespace transect::polygon {

/// Marks the vertices to keep. No kept vertex then lies on a shortcut, or between it and the
/// stretch that it replaces, which preserves the topology: Saalfeld, "Topologically consistent line
/// simplification with the Douglas-Peucker algorithm".
void choose_shortcuts(const Workers& workers, Arcs& arcs, double tolerance);

}  // namespace transect::polygon
