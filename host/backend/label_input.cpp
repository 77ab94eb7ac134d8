#include "backend/label_input.hpp"

#include <cmath>
#include <limits>
#include <tuple>

#include "backend/lattice.hpp"
#include "backend/raster_input.hpp"

namespace transect::detail {

template <Memory Where>
BasicRaster<Where> as_raster(const BasicLabelImage<Where>& image) {
  const auto alike = []<class Sample>(const Sample* data) -> Samples {
    const void* address = data;
    if (sizeof(Sample) == 1) return static_cast<const std::uint8_t*>(address);
    if (sizeof(Sample) == 2) return static_cast<const std::int16_t*>(address);
    if (sizeof(Sample) == 4) return static_cast<const std::int32_t*>(address);
    return static_cast<const double*>(address);
  };
  return {std::visit(alike, image.labels), image.rows, image.columns, image.row_stride};
}

template <Memory Where>
rules::AnyLabelGrid checked_labels(const BasicLabelImage<Where>& image, std::int64_t count) {
  check_size(image.rows, image.columns);
  std::ignore = checked_samples(as_one(BasicRasterStack<Where>(as_raster(image), count)));
  return std::visit(
      [&]<class Sample>(const Sample* data) -> rules::AnyLabelGrid {
        using Label = typename rules::LabelGrid<Sample>::Label;
        using Limits = std::numeric_limits<Label>;
        const long double nodata = image.nodata.value_or(rules::undefined<long double>);
        const bool has_nodata = nodata >= Limits::lowest() && nodata <= Limits::max() &&
                                (!Limits::is_integer || nodata == std::floor(nodata));
        return rules::LabelGrid<Sample>{
            data,
            static_cast<std::int32_t>(image.rows),
            static_cast<std::int32_t>(image.columns),
            static_cast<std::int32_t>(count),
            image.row_stride == 0 ? image.columns : image.row_stride,
            has_nodata,
            has_nodata ? static_cast<Label>(nodata) : Limits::quiet_NaN()};
      },
      image.labels);
}

template Raster as_raster(const LabelImage&);
template DeviceRaster as_raster(const DeviceLabelImage&);
template rules::AnyLabelGrid checked_labels(const LabelImage&, std::int64_t);
template rules::AnyLabelGrid checked_labels(const DeviceLabelImage&, std::int64_t);

rules::CornerPlacement checked_placement(const GeoTransform& transform, std::int64_t rows,
                                         std::int64_t columns) {
  return {transform, even_lattice(rows, columns, transform).mirrored};
}

// A label image has about one vertex in fifty pixels.
Cost labelling_cost(const LabelImage& image, std::int64_t count) {
  const auto pixels = static_cast<double>(image.rows * image.columns * count);
  const double bytes = pixels * static_cast<double>(sample_size(as_raster(image).samples));
  const double vertices = pixels / 50;
  return {bytes * 0.1e-9 + vertices * 15e-9, bytes + vertices * sizeof(Point<double>), 30.0};
}

}  // namespace transect::detail
