#pragma once

#include "polygon/meetings.hpp"
#include "runtime/workers.hpp"

namespace transect::polygon {

/// The meetings among the vertices from `first` up to `last` and the edges that reach them. It has
/// every touch at those vertices and no other, and at least every crossing that is swept among them
/// or just before. A pair of edges that cross at another vertex may be listed too. No windings.
Meetings find_meetings_in_slab(const PlaneGraph& graph, Index first, Index last,
                               std::size_t enough = vertex_limit);

/// Those of the whole graph, a slab for each thread. The touches, and the set of edges that hold a
/// vertex or cross, are the same for any number of slabs. So is whether the result has more than
/// `enough` crossings, in which case the search has broken off.
Meetings find_meetings_in_slabs(const Workers& workers, const PlaneGraph& graph,
                                std::size_t enough);

}  // namespace transect::polygon
