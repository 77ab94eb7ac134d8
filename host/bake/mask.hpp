#pragma once

#include <cstdint>

#include "runtime/workers.hpp"
#include "transect/bake.hpp"
#include "transect/raster.hpp"

namespace transect::sprite {

/// How solid each pixel of an image is, with the outermost pixels repeated once around it.
///
/// Values are stretched on either side of the threshold to put it in the middle of their range. So
/// a hard edge is traced along the pixels' own edge, whatever the threshold. An image of one
/// channel that has only 0 and 1 is taken as 0 and 255.
class Mask {
 public:
  static constexpr double level = 127.5;

  /// The image is checked and not empty. The threshold is from 1 to 255.
  Mask(const Workers& workers, const Image& image, Channel channel, int threshold);

  /// With samples at the pixels' centres.
  [[nodiscard]] Raster raster() const;
  /// Whether one or three of the four pixels about a grid point are solid.
  [[nodiscard]] bool has_corner_at(std::int64_t x, std::int64_t y) const;
  /// Whether just two of them are, which share only that point.
  [[nodiscard]] bool has_saddle_at(std::int64_t x, std::int64_t y) const;
  /// Interpolated between the pixels' centres, and 0 beyond the image.
  [[nodiscard]] double value_at(Point<double> point) const;

 private:
  std::int64_t rows_;
  std::int64_t columns_;
  Buffer<std::uint8_t> samples_;
};

}  // namespace transect::sprite
