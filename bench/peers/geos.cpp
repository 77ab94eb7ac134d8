#include <geos_c.h>

#include <memory>

#include "peers/item_rows.hpp"
#include "peers/peers.hpp"

namespace transect::bench {

void add_geos_rows() {
  const std::shared_ptr<GEOSContextHandle_HS> geos(GEOS_init_r(), GEOS_finish_r);
  add_exact_classify_rows("GEOS", 15, [geos](const auto& ab, const auto& cd) {
    Point<double> common{};
    return GEOSSegmentIntersection_r(geos.get(), ab.start.x, ab.start.y, ab.end.x, ab.end.y,
                                     cd.start.x, cd.start.y, cd.end.x, cd.end.y, &common.x,
                                     &common.y) == 1;
  });
}

}  // namespace transect::bench
