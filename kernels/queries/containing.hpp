#pragma once

#include <optional>

#include "kernels/executor.hpp"
#include "transect/rules/location_tree.hpp"
#include "transect/rules/records.hpp"

namespace transect::TRANSECT_EXECUTOR {

struct Holders {
  Scratch<Match> pairs;  ///< Of a point and a polygon that holds it, in the order of the points.
  bool is_sorted;        ///< Each point's polygons are in order too.
};

/// For at least one point. Nothing if there are more than `most` pairs. Waits.
[[nodiscard]] std::optional<Holders> list_holders(Executor& executor,
                                                  const rules::LocationTree& regions,
                                                  const Point<double>* points, std::size_t size,
                                                  std::size_t most);

}  // namespace transect::TRANSECT_EXECUTOR
