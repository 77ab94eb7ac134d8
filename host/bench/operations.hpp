#pragma once

#include <variant>

#include "bench/works.hpp"

// Transect's calls on each kind of input, in host or in device memory. Each allocates its result.
namespace transect::bench {

template <class T>
struct DevicePairInput {
  DeviceBuffer<Segment<T>> ab;
  DeviceBuffer<Segment<T>> cd;
};

template <class T>
struct DeviceClipInput {
  DeviceBuffer<Segment<T>> segments;
  DeviceConvexPolygons<T> polygons;
  DeviceBuffer<std::uint32_t> which;
};

struct DeviceLineInput {
  std::variant<DeviceBuffer<std::int16_t>, DeviceBuffer<float>> samples;
  std::int64_t rows;
  std::int64_t columns;
  std::vector<double> levels;

  [[nodiscard]] DeviceRaster raster() const {
    return {std::visit([](const auto& buffer) { return Samples(buffer.data()); }, samples), rows,
            columns};
  }
};

template <class T>
DevicePairInput<T> to_device(const Context& context, const PairInput<T>& input) {
  return {upload(context, input.ab), upload(context, input.cd)};
}

template <class T>
DeviceClipInput<T> to_device(const Context& context, const ClipInput<T>& input) {
  return {upload(context, input.segments), {context, input.polygons}, upload(context, input.which)};
}

inline DeviceLineInput to_device(const Context& context, const LineInput& input) {
  const auto copy = [&](const auto& grid) {
    return DeviceLineInput{upload(context, grid.samples), grid.rows, grid.columns, input.levels};
  };
  return std::visit(copy, input.grid);
}

/// An iso function has no data to copy; this asks for its result to stay on the device.
struct DeviceTraceInput : TraceInput {};

inline DeviceTraceInput to_device(const Context& /*context*/, const TraceInput& input) {
  return {input};
}

/// A record for each segment, in the memory where the segments are.
template <class Record, class T>
Buffer<Record> records_for(const Context& /*context*/, const std::vector<Segment<T>>& segments) {
  return Buffer<Record>(segments.size());
}

template <class Record, class T>
DeviceBuffer<Record> records_for(const Context& context, const DeviceBuffer<Segment<T>>& segments) {
  return {context, segments.size()};
}

inline constexpr auto run_classify = [](const Context& context, const auto& input) {
  auto out = records_for<Relation>(context, input.ab);
  classify(context, input.ab, input.cd, out);
  return out;
};

inline constexpr auto run_intersect = []<template <class> class Input, class T>(
                                          const Context& context, const Input<T>& input) {
  auto out = records_for<Intersection<T>>(context, input.ab);
  intersect(context, input.ab, input.cd, out);
  return out;
};

inline constexpr auto run_clip = []<template <class> class Input, class T>(const Context& context,
                                                                           const Input<T>& input) {
  auto out = records_for<Clip<T>>(context, input.segments);
  if (input.polygons.size() == 1) {
    clip(context, input.segments, input.polygons, out);
  } else {
    clip(context, input.segments, input.polygons, input.which, out);
  }
  return out;
};

inline constexpr auto run_isolines = [](const Context& context, const auto& input) {
  return isolines(context, input.raster(), input.levels);
};

inline constexpr auto run_isobands = [](const Context& context, const auto& input) {
  return isobands(context, input.raster(), input.levels);
};

inline constexpr auto run_trace = []<class Input>(const Context& context, const Input& input) {
  if constexpr (std::is_same_v<Input, DeviceTraceInput>) {
    return trace_on_device(context, input.f, input.options);
  } else {
    return trace(context, input.f, input.options);
  }
};

}  // namespace transect::bench
