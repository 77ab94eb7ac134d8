#include "bake/bake.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "transect/error.hpp"

namespace transect {
namespace {

void require(bool holds, const char* rule) {
  if (!holds) throw InvalidInput(rule);
}

void check_for_baking(const BakeOptions& options) {
  const auto within = [](Point<double> p, double limit) {
    return std::abs(p.x) <= limit && std::abs(p.y) <= limit;
  };
  require(options.threshold > 0 && options.threshold <= 255,
          "the threshold must be from 1 to 255, or a fraction between 0 and 1");
  require(options.tolerance >= 0, "the tolerance must be 0 or more");
  require(options.max_vertices == 0 || options.max_vertices >= 3,
          "a piece needs at least 3 vertices");
  require(options.min_island >= 0, "the smallest island must be 0 or more");
  require(options.min_thickness.value_or(0) >= 0, "the least thickness must be 0 or more");
  // Beyond these, rounding could bend a piece or leave the range of coordinates.
  require(options.scale >= 1e-9 && options.scale <= 1e9, "the scale must be from 1e-9 to 1e9");
  require(within(options.origin, 1e6), "the origin must be within a million pixels");
  require(within(options.anchor, 10), "the anchor is a fraction of the image, from -10 to 10");
}

void check_for_baking(const Image& image, std::size_t number, Channel channel) {
  const auto require_of_image = [&](bool holds, const char* fault) {
    if (!holds) throw InvalidInput("image " + std::to_string(number) + ' ' + fault);
  };
  require_of_image(image.channels >= 1 && image.channels <= 4, "must have 1 to 4 channels");
  require_of_image(image.channels != 3 || channel != Channel::alpha,
                   "has no alpha channel; bake its dark or its light pixels");
  require_of_image(image.rows >= 0 && image.columns >= 0, "has a negative size");
  require_of_image(std::max(image.rows, image.columns) <= max_image_side &&
                       image.rows * image.columns <= max_image_pixels,
                   "is past the limit of 2^20 pixels each way and 2^30 in all");
  require_of_image(image.pixels != nullptr || image.rows * image.columns == 0, "has no pixels");
  const std::int64_t row_bytes = image.columns * image.channels;
  require_of_image(
      image.row_stride == 0 || image.row_stride >= row_bytes || image.row_stride <= -row_bytes,
      "has a row stride that is shorter than a row");
}

}  // namespace

Baked bake(const Context& context, std::span<const Image> images, const BakeOptions& options) {
  check_for_baking(options);
  for (std::size_t i = 0; i < images.size(); ++i) check_for_baking(images[i], i, options.channel);
  return sprite::bake_images(context, images, options);
}

}  // namespace transect
