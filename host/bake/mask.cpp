#include "bake/mask.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <utility>

namespace transect::sprite {
namespace {

using Stretch = std::array<std::uint8_t, 256>;

Stretch stretch_about(int threshold) {
  Stretch table{};
  for (int value = 0; value < 256; ++value) {
    table[value] = static_cast<std::uint8_t>(
        value < threshold ? 127 * value / std::max(threshold - 1, 1)
                          : 255 - 127 * (255 - value) / std::max(255 - threshold, 1));
  }
  return table;
}

bool has_only_0_and_1(const Image& image, std::int64_t stride) {
  if (image.channels != 1) return false;
  for (std::int64_t row = 0; row < image.rows; ++row) {
    const std::uint8_t* pixels = image.pixels + row * stride;
    if (std::accumulate(pixels, pixels + image.columns, 0, std::bit_or()) > 1) return false;
  }
  return true;
}

template <int Channels>
void read_row(const std::uint8_t* pixel, std::int64_t count, Channel channel,
              const Stretch& stretch, std::uint8_t* out) {
  if (channel == Channel::alpha) {
    for (std::int64_t i = 0; i < count; ++i) out[i] = stretch[pixel[Channels * i + Channels - 1]];
    return;
  }
  for (std::int64_t i = 0; i < count; ++i, pixel += Channels) {
    unsigned value = pixel[0];
    if constexpr (Channels >= 3) {
      value = (299 * value + 587U * pixel[1] + 114U * pixel[2] + 500) / 1000;  // Rec. 601.
    }
    if (channel == Channel::dark) value = 255 - value;
    if constexpr (Channels % 2 == 0) value = (value * pixel[Channels - 1] + 127) / 255;
    out[i] = stretch[value];
  }
}

}  // namespace

Mask::Mask(const Workers& workers, const Image& image, Channel channel, int threshold)
    : rows_(image.rows + 2), columns_(image.columns + 2), samples_(rows_ * columns_) {
  constexpr std::array readers{read_row<1>, read_row<2>, read_row<3>, read_row<4>};
  const std::int64_t stride =
      image.row_stride != 0 ? image.row_stride : image.columns * image.channels;
  Stretch stretch = stretch_about(threshold);
  if (has_only_0_and_1(image, stride)) {
    stretch[1] = 255;
    stretch[254] = 0;  // The darkness of a 1.
  }
  constexpr std::size_t pixels_per_task = 1 << 16;
  workers.for_ranges(
      rows_, pixels_per_task / columns_ + 1, [&](std::size_t first, std::size_t last) {
        for (auto row = static_cast<std::int64_t>(first); std::cmp_less(row, last); ++row) {
          const std::int64_t source = std::clamp<std::int64_t>(row - 1, 0, image.rows - 1);
          std::uint8_t* out = samples_.data() + row * columns_;
          readers[image.channels - 1](image.pixels + source * stride, image.columns, channel,
                                      stretch, out + 1);
          out[0] = out[1];
          out[columns_ - 1] = out[columns_ - 2];
        }
      });
}

Raster Mask::raster() const {
  return {.samples = samples_.data(),
          .rows = rows_,
          .columns = columns_,
          .transform = {.x0 = -0.5, .y0 = -0.5}};
}

bool Mask::has_corner_at(std::int64_t x, std::int64_t y) const {
  const std::uint8_t* first = samples_.data() + y * columns_ + x;
  // The top bit says whether a sample is solid.
  return ((first[0] ^ first[1] ^ first[columns_] ^ first[columns_ + 1]) & 0x80) != 0;
}

bool Mask::has_saddle_at(std::int64_t x, std::int64_t y) const {
  const std::uint8_t* first = samples_.data() + y * columns_ + x;
  return !has_corner_at(x, y) && ((first[0] ^ first[1]) & (first[0] ^ first[columns_]) & 0x80) != 0;
}

double Mask::value_at(Point<double> point) const {
  if (!(point.x >= 0 && point.x <= static_cast<double>(columns_ - 2) && point.y >= 0 &&
        point.y <= static_cast<double>(rows_ - 2))) {
    return 0;
  }
  const Point<double> in_samples{point.x + 0.5, point.y + 0.5};
  const auto column = static_cast<std::int64_t>(in_samples.x);
  const auto row = static_cast<std::int64_t>(in_samples.y);
  const double across = in_samples.x - static_cast<double>(column);
  const double down = in_samples.y - static_cast<double>(row);
  const std::uint8_t* first = samples_.data() + row * columns_ + column;
  const auto along = [&](const std::uint8_t* pair) {
    return pair[0] + across * (pair[1] - pair[0]);
  };
  return along(first) + down * (along(first + columns_) - along(first));
}

}  // namespace transect::sprite
