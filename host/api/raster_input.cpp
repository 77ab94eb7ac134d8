#include "api/raster_input.hpp"

#include <algorithm>
#include <string>

#include "transect/error.hpp"

namespace transect::detail {
namespace {

template <class Sample>
rules::Value<Sample> nodata_value(std::optional<double> nodata) {
  using Value = rules::Value<Sample>;
  if (!nodata) return rules::undefined<Value>;
  const auto rounded = static_cast<Value>(*nodata);
  return std::is_integral_v<Sample> && rounded != *nodata ? rules::undefined<Value> : rounded;
}

template <Memory Where>
std::int64_t row_stride(const BasicRaster<Where>& raster) {
  return raster.row_stride == 0 ? raster.columns : raster.row_stride;
}

}  // namespace

template <Memory Where>
rules::AnySampleGrid checked_samples(const BasicRaster<Where>& raster) {
  const auto refuse = [&](const std::string& cause) {
    throw InvalidInput("a raster of " + std::to_string(raster.rows) + " rows and " +
                       std::to_string(raster.columns) + " columns " + cause);
  };
  if (std::min(raster.rows, raster.columns) < 0) refuse("has a negative size");
  if (std::max(raster.rows, raster.columns) > max_raster_side) {
    refuse("is past the limit of " + std::to_string(max_raster_side) + " each way");
  }
  const std::int64_t stride = row_stride(raster);
  if (-raster.columns < stride && stride < raster.columns) {
    refuse("cannot have a row stride of " + std::to_string(stride));
  }
  return std::visit(
      [&]<class Sample>(const Sample* data) -> rules::AnySampleGrid {
        if (data == nullptr && raster.rows * raster.columns > 0) refuse("has no samples");
        return rules::SampleGrid<Sample>{data, static_cast<std::int32_t>(raster.rows),
                                         static_cast<std::int32_t>(raster.columns), stride,
                                         nodata_value<Sample>(raster.nodata)};
      },
      raster.samples);
}

template rules::AnySampleGrid checked_samples(const Raster&);
template rules::AnySampleGrid checked_samples(const DeviceRaster&);

std::size_t sample_size(const Samples& samples) {
  return std::visit([](const auto* data) { return sizeof *data; }, samples);
}

UploadedRaster::UploadedRaster(const Context& context, const Raster& raster)
    : memory(context, raster.rows * raster.columns * sample_size(raster.samples)),
      view{{}, raster.rows, raster.columns, 0, raster.nodata, raster.transform} {
  const auto copy = [&]<class Sample>(const Sample* data) {
    auto* on_device = reinterpret_cast<Sample*>(memory.data());
    view.samples = on_device;
    const std::int64_t stride = row_stride(raster);
    if (stride == raster.columns) return copy_to_device(context, on_device, data, memory.size());

    // Rows that lie apart are packed first, some megabytes at a time.
    const std::int64_t height = std::min(raster.rows, 1 + (1 << 22) / raster.columns);
    Buffer<Sample> packed(height * raster.columns);
    for (std::int64_t first = 0; first < raster.rows; first += height) {
      const std::int64_t count = std::min(height, raster.rows - first);
      for (std::int64_t row = 0; row < count; ++row) {
        std::copy_n(data + (first + row) * stride, raster.columns, &packed[row * raster.columns]);
      }
      copy_to_device(context, on_device + first * raster.columns, packed.data(),
                     count * raster.columns * sizeof(Sample));
    }
  };
  std::visit(copy, raster.samples);
}

}  // namespace transect::detail
