#include "backend/raster_input.hpp"

#include <algorithm>
#include <string>

#include "backend/context_state.hpp"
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

[[noreturn]] void refuse_shape(std::int64_t rows, std::int64_t columns, const std::string& cause) {
  throw InvalidInput("a raster of " + std::to_string(rows) + " rows and " +
                     std::to_string(columns) + " columns " + cause);
}

const std::byte* row_address(const Raster& raster, std::int64_t row) {
  return std::visit(
      [&](const auto* data) {
        return reinterpret_cast<const std::byte*>(data + row * row_stride(raster));
      },
      raster.samples);
}

}  // namespace

void check_size(std::int64_t rows, std::int64_t columns) {
  if (std::min(rows, columns) < 0) refuse_shape(rows, columns, "has a negative size");
  if (std::max(rows, columns) > max_raster_side) {
    refuse_shape(rows, columns,
                 "is past the limit of " + std::to_string(max_raster_side) + " each way");
  }
}

template <Memory Where>
rules::AnySampleGrid checked_samples(const BasicRaster<Where>& raster) {
  const auto refuse = [&](const std::string& cause) {
    refuse_shape(raster.rows, raster.columns, cause);
  };
  check_size(raster.rows, raster.columns);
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

template <Memory Where>
BasicRaster<Where> as_one(const BasicRasterStack<Where>& stack) {
  BasicRaster<Where> tall = stack.first;
  if (stack.count < 0 || stack.count > max_raster_side / std::max<std::int64_t>(tall.rows, 1)) {
    throw InvalidInput("a stack cannot have " + std::to_string(stack.count) + " rasters of " +
                       std::to_string(tall.rows) + " rows; the limit is " +
                       std::to_string(max_raster_side) + " rows in all");
  }
  tall.rows *= stack.count;
  return tall;
}

template Raster as_one(const RasterStack&);
template DeviceRaster as_one(const DeviceRasterStack&);

std::size_t sample_size(const Samples& samples) {
  return std::visit([](const auto* data) { return sizeof *data; }, samples);
}

Samples samples_at(const Samples& type, const void* address) {
  return std::visit(
      [&]<class Sample>(const Sample*) -> Samples { return static_cast<const Sample*>(address); },
      type);
}

Raster rows_of(const Raster& raster, std::size_t first, std::size_t count) {
  Raster rows = raster;
  rows.samples = samples_at(raster.samples, row_address(raster, static_cast<std::int64_t>(first)));
  rows.rows = static_cast<std::int64_t>(count);
  return rows;
}

void pack_rows(const Raster& raster, void* out) {
  const std::size_t row_bytes = raster.columns * sample_size(raster.samples);
  for (std::int64_t row = 0; row < raster.rows; ++row) {
    std::copy_n(row_address(raster, row), row_bytes,
                static_cast<std::byte*>(out) + row * row_bytes);
  }
}

UploadedRaster::UploadedRaster(const Context& context, const Raster& raster)
    : memory(context, raster.rows * raster.columns * sample_size(raster.samples)),
      view{samples_at(raster.samples, memory.data()),
           raster.rows,
           raster.columns,
           0,
           raster.nodata,
           raster.transform,
           raster.grid} {
  const std::size_t row_bytes = raster.columns * sample_size(raster.samples);
  const auto pack = [&](std::size_t first, std::size_t count, void* out) {
    for (std::size_t done = 0; done < count;) {
      const auto row = static_cast<std::int64_t>((first + done) / row_bytes);
      const std::size_t within = (first + done) % row_bytes;
      const std::size_t some = std::min(count - done, row_bytes - within);
      std::copy_n(row_address(raster, row) + within, some, static_cast<std::byte*>(out) + done);
      done += some;
    }
  };
  const bool is_packed = row_stride(raster) == raster.columns;
  context.state().bus().upload(
      memory.data(), {1, is_packed ? row_address(raster, 0) : nullptr, pack}, memory.size());
}

}  // namespace transect::detail
