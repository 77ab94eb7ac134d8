#include "cli/gdal/reprojection.hpp"

#include <cpl_error.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "cli/feature.hpp"
#include "transect/error.hpp"

namespace transect::cli {

Reprojection::Reprojection(const Crs& from, const Crs& to) {
  const CPLErrorHandlerPusher quiet(CPLQuietErrorHandler);
  pattern_.reset(OCTNewCoordinateTransformation(from.get(), to.get()));
  if (!pattern_) {
    throw InvalidInput("there is no transformation from " + crs_name(from.get()) + " to " +
                       crs_name(to.get()));
  }
}

void Reprojection::operator()(std::span<Point<double>> points) const {
  const CPLErrorHandlerPusher quiet(CPLQuietErrorHandler);
  std::unique_lock lock(mutex_);
  if (idle_.empty()) idle_.emplace_back(OCTClone(pattern_.get()));
  Transformation own = std::move(idle_.back());
  idle_.pop_back();
  lock.unlock();
  if (!own) throw Error("GDAL could not copy a coordinate transformation");

  constexpr std::size_t chunk = 256;
  for (; !points.empty(); points = points.subspan(std::min(chunk, points.size()))) {
    const std::size_t count = std::min(chunk, points.size());
    double x[chunk];
    double y[chunk];
    int placed[chunk] = {};
    for (std::size_t i = 0; i < count; ++i) {
      x[i] = points[i].x;
      y[i] = points[i].y;
    }
    OCTTransformEx(own.get(), static_cast<int>(count), x, y, nullptr, placed);
    for (std::size_t i = 0; i < count; ++i) {
      points[i] = placed[i] != 0 ? Point<double>{x[i], y[i]} : Point<double>{HUGE_VAL, HUGE_VAL};
    }
  }
  lock.lock();
  idle_.push_back(std::move(own));
}

std::optional<Reprojection::Image> Reprojection::image_of(const Box& box) const {
  constexpr int side = 33;
  std::vector<Point<double>> grid;
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) {
      grid.push_back({std::lerp(box.x0, box.x1, column / (side - 1.0)),
                      std::lerp(box.y0, box.y1, row / (side - 1.0))});
    }
  }
  (*this)(grid);
  std::optional<Image> image;
  for (const Point<double>& p : grid) {
    if (!is_finite(p)) continue;
    const Box known = image ? image->bounds : Box{p.x, p.y, p.x, p.y};
    image = {{std::min(known.x0, p.x), std::min(known.y0, p.y), std::max(known.x1, p.x),
              std::max(known.y1, p.y)},
             false};
  }
  // A cell that spans a tear is turned over.
  bool turns[2] = {};
  for (int i = 0; i + side + 1 < side * side; ++i) {
    if (i % side == side - 1) continue;
    const Point<double> a = grid[i], b = grid[i + 1], c = grid[i + side + 1], d = grid[i + side];
    const double area = (c.x - a.x) * (d.y - b.y) - (c.y - a.y) * (d.x - b.x);
    if (std::isfinite(area) && area != 0) turns[area > 0 ? 1 : 0] = true;
  }
  if (image) image->is_torn = turns[0] && turns[1];
  return image;
}

}  // namespace transect::cli
