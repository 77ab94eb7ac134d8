#include "cli/output/tile_zooms.hpp"

#include <algorithm>
#include <cmath>

#include "cli/gdal/reprojection.hpp"
#include "cli/run/messages.hpp"

namespace transect::cli {

void fit_zooms(Destination& destination, const Crs& crs, const Box& bounds, double cells) {
  constexpr double world = 40'075'016.686;  // The equator, in metres.
  constexpr double tile_pixels = 256;
  constexpr double deepest_zoom = 22;  // That GDAL writes.
  if (!destination.takes_zooms() || !crs) return;
  const auto image = Reprojection(crs, parse_crs("EPSG:3857")).image_of(bounds);
  if (!image) return;
  if (image->is_torn) {
    add_notice(destination.file()->name() +
               ": the map runs over the antimeridian, where tiles end; shapes that cross it will "
               "be drawn wrongly");
  }
  const double width = std::min(image->bounds.x1 - image->bounds.x0, world);
  const double height = std::min(image->bounds.y1 - image->bounds.y0, world);
  if (!(width * height > 0)) return;
  const double cell = std::sqrt(width * height / cells);
  const double most =
      std::clamp(std::ceil(std::log2(world / tile_pixels / cell)), 0.0, deepest_zoom);
  const double least =
      std::clamp(std::floor(std::log2(world / std::max(width, height))), 0.0, most);
  destination.suggest_zooms(static_cast<int>(least), static_cast<int>(most));
}

}  // namespace transect::cli
