#pragma once

#include "polygon/rings.hpp"

namespace transect::polygon {

/// Paths in groups, such that no box about a path meets that of a path in another group.
struct PathGroups {
  struct Group {
    Index first = none;
    std::size_t vertices = 0;
  };

  Array<Group> groups;  ///< The large ones come first.
  Array<Index> next;    ///< By path: the next of its group, in ascending order, or `none`.
};

/// Small groups are put together. The paths have under `vertex_limit` vertices, and are as few.
PathGroups group_paths(const Rings& paths);

}  // namespace transect::polygon
