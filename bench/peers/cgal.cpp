#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>

#include "peers/item_rows.hpp"
#include "peers/peers.hpp"

namespace transect::bench {

void add_cgal_rows() {
  using Kernel = CGAL::Exact_predicates_inexact_constructions_kernel;
  const auto convert = [](const auto& segment) {
    return Kernel::Segment_2(Kernel::Point_2(segment.start.x, segment.start.y),
                             Kernel::Point_2(segment.end.x, segment.end.y));
  };
  add_exact_classify_rows("CGAL", 15, [convert](const auto& ab, const auto& cd) {
    return CGAL::do_intersect(convert(ab), convert(cd));
  });
}

}  // namespace transect::bench
