#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <cstring>

#include "bindings.hpp"
#include "call.hpp"
#include "shapes.hpp"
#include "stream/chunks.hpp"
#include "transect/stream.hpp"

namespace transect::python {
namespace {

using Six = std::array<double, 6>;

/// Nothing for a type that is not read in place.
template <std::size_t Alternative = 0>
std::optional<Samples> samples_of(const Array& array) {
  if constexpr (Alternative == std::variant_size_v<Samples>) {
    return std::nullopt;
  } else {
    using Address = std::variant_alternative_t<Alternative, Samples>;
    if (array.scalar == scalar_of<std::remove_pointer_t<Address>>) {
      return static_cast<Address>(array.data);
    }
    return samples_of<Alternative + 1>(array);
  }
}

/// Whether each row is contiguous, and each raster of a stack starts where the last one ends.
bool has_raster_layout(const Array& array) {
  if (array.dimensions < 2) return false;
  const int row_axis = array.dimensions - 2;
  const std::int64_t rows = array.shape[row_axis];
  const std::int64_t columns = array.shape[row_axis + 1];
  const std::int64_t stride = array.strides[row_axis];
  if (array.is_contiguous()) return true;
  return array.strides[row_axis + 1] == 1 && std::abs(stride) >= columns &&
         (row_axis == 0 || array.strides[0] == rows * stride);
}

/// Whether it is a host raster, or a stack, that can be read as it is.
bool is_plain_raster(nb::handle object) {
  if (!Array::is_plain(object)) return false;
  const Array array(object);
  return samples_of(array) && has_raster_layout(array);
}

/// A row of float64 as it is, or a list of Python floats as an array; otherwise None.
nb::object plain_levels(const Context& context, nb::handle levels) {
  if (Array::is_plain(levels)) {
    const Array array(levels);
    const bool fits = array.scalar == scalar_of<double> && array.dimensions == 1;
    return fits && array.is_contiguous() ? nb::borrow(levels) : nb::none();
  }
  if (!PyList_CheckExact(levels.ptr())) return nb::none();
  Buffer<double> numbers(nb::len(levels));
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    PyObject* level = PyList_GET_ITEM(levels.ptr(), i);
    if (!PyFloat_CheckExact(level)) return nb::none();
    numbers[i] = PyFloat_AS_DOUBLE(level);
  }
  return to_python<double>(context, numbers);
}

/// From (samples, nodata, transform). Of a stack, this is the first raster.
template <Memory Where>
BasicRaster<Where> raster_of(const nb::tuple& parts) {
  const Array array(parts[0]);
  Array::require(array.memory == Where && samples_of(array) && has_raster_layout(array));
  const int row_axis = array.dimensions - 2;
  BasicRaster<Where> raster{*samples_of(array), array.shape[row_axis], array.shape[row_axis + 1],
                            array.is_contiguous() ? 0 : array.strides[row_axis],
                            nb::cast<std::optional<double>>(parts[1])};
  if (!parts[2].is_none()) {
    const auto t = nb::cast<Six>(parts[2]);
    raster.transform = {t[0], t[1], t[2], t[3], t[4], t[5]};
  }
  return raster;
}

template <Memory Where>
nb::list contour_in(const Context& context, const nb::tuple& parts, std::span<const double> levels,
                    bool bands) {
  const Array array(parts[0]);
  const BasicRaster<Where> raster = raster_of<Where>(parts);
  const auto contour = [&](const auto& input) {
    const std::size_t items = array.size() * levels.size();
    if (bands) {
      return arrays_of(
          context, call<Where>(context, items, [&] { return isobands(context, input, levels); }));
    }
    return arrays_of(context,
                     call<Where>(context, items, [&] { return isolines(context, input, levels); }));
  };
  return array.dimensions == 2 ? contour(raster)
                               : contour(BasicRasterStack<Where>(raster, array.shape[0]));
}

nb::list contour(const Context& context, const nb::tuple& parts, nb::handle level_array,
                 bool bands) {
  const std::span<const double> levels = Array(level_array).items<double>();
  return Array(parts[0]).memory == Memory::host
             ? contour_in<Memory::host>(context, parts, levels, bands)
             : contour_in<Memory::device>(context, parts, levels, bands);
}

nb::object range_or_none(const std::optional<ValueRange>& range) {
  return range ? nb::object(nb::make_tuple(range->min, range->max)) : nb::none();
}

nb::object range_of(const Context& context, const nb::tuple& parts) {
  const Array array(parts[0]);
  const auto range_in = [&]<Memory Where>(BasicRaster<Where> raster) {
    if (array.dimensions == 3) raster.rows *= array.shape[0];
    return call<Where>(context, array.size(), [&] { return value_range(context, raster); });
  };
  return range_or_none(array.memory == Memory::host ? range_in(raster_of<Memory::host>(parts))
                                                    : range_in(raster_of<Memory::device>(parts)));
}

/// A source and options whose Python functions take the GIL. It must not outlive those.
struct Streaming {
  /// `parts` holds a raster of no rows, for its width and type.
  Streaming(const nb::tuple& parts, std::int64_t rows, nb::handle read, std::int64_t block_rows,
            std::size_t memory, const std::string& spill_folder, nb::handle progress)
      : source{raster_of<Memory::host>(parts), {}, block_rows}, options{memory, spill_folder} {
    source.shape.rows = rows;
    source.read = [read, scalar = Array(parts[0]).scalar, columns = source.shape.columns](
                      std::int64_t first, std::int64_t count, void* samples) {
      const nb::gil_scoped_acquire gil;
      // Copied here, so that Python never holds the library's memory.
      const nb::object block = read(first, count);
      const Array array(block);
      Array::require(array.memory == Memory::host && array.scalar == scalar &&
                     array.is_contiguous() && std::cmp_equal(array.size(), count * columns));
      std::memcpy(samples, array.data, array.size() * scalar.size);
    };
    if (progress.is_none()) return;
    options.progress = [progress](double done) {
      const nb::gil_scoped_acquire gil;
      progress(done);
    };
  }

  RasterSource source;
  StreamOptions options;
};

void stream_contours(const Context& context, const Streaming& streaming, nb::handle level_array,
                     bool bands, nb::handle sink) {
  const std::span<const double> levels = Array(level_array).items<double>();
  const auto deliver = [&](auto batch) {
    const nb::gil_scoped_acquire gil;
    sink(arrays_of(context, std::move(batch)));
  };
  const auto deliver_lines = [&](const Lines& lines) {
    deliver(Lines{buffer_of(lines.coords), buffer_of(lines.offsets), buffer_of(lines.level)});
  };
  const auto deliver_bands = [&](const Bands& some) {
    deliver(Bands{
        {buffer_of(some.coords), buffer_of(some.ring_offsets), buffer_of(some.polygon_offsets)},
        buffer_of(some.low),
        buffer_of(some.high)});
  };
  without_gil([&] {
    if (bands) return isobands(context, streaming.source, levels, deliver_bands, streaming.options);
    isolines(context, streaming.source, levels, deliver_lines, streaming.options);
  });
}

nb::tuple partition_of(const Context& context, stream::WholeShapes& whole) {
  return nb::make_tuple(
      std::visit([&](auto& shapes) { return arrays_of(context, std::move(shapes)); }, whole.shapes),
      to_python<std::uint64_t>(context, whole.keys));
}

stream::Bytes bytes_in(nb::handle array) { return Array(array).items<std::byte, std::uint8_t>(); }

void bind_chunks(nb::module_& core) {
  core.def("contour_chunk", [](const Context& context, const nb::tuple& parts,
                               std::array<std::int64_t, 4> place, nb::handle level_array,
                               bool bands) {
    const Raster chunk = raster_of<Memory::host>(parts);
    const std::span<const double> levels = Array(level_array).items<double>();
    stream::ContouredChunk result = call(context, many_items, [&] {
      return stream::contour_chunk(context, bands ? detail::Shapes::bands : detail::Shapes::lines,
                                   chunk, {place[0], place[1], place[2], place[3]}, levels);
    });
    return nb::make_tuple(partition_of(context, result.whole),
                          to_python<std::uint8_t>(context, result.held),
                          to_python<std::uint8_t>(context, result.ends));
  });
  core.def("join_ends", [](const Context& context, nb::handle first, nb::handle second) {
    const std::array ends{bytes_in(first), bytes_in(second)};
    stream::Join join =
        call(context, many_items, [&] { return stream::join_ends(ends[0], ends[1]); });
    return nb::make_tuple(to_python<stream::Fate>(context, join.fates[0]),
                          to_python<stream::Fate>(context, join.fates[1]),
                          to_python<std::uint8_t>(context, join.ends));
  });
  core.def("parcel_of", [](const Context& context, nb::handle held_array, const nb::tuple& joins) {
    const stream::Bytes held = bytes_in(held_array);
    std::vector<std::span<const stream::Fate>> fates;
    for (const nb::handle array : joins) fates.push_back(Array(array).items<stream::Fate>());
    auto parcel = call(context, many_items, [&] { return stream::parcel_of(held, fates); });
    return to_python<std::uint8_t>(context, parcel);
  });
  core.def("stitch_parcels", [](const Context& context, const nb::tuple& arrays) {
    std::vector<stream::Bytes> parcels;
    for (const nb::handle array : arrays) parcels.push_back(bytes_in(array));
    auto whole =
        call(context, many_items, [&] { return stream::stitch_parcels(context, parcels); });
    return partition_of(context, whole);
  });
}

}  // namespace

void bind_contours(nb::module_& core) {
  core.def("has_raster_layout", [](nb::handle array) { return has_raster_layout(Array(array)); });
  core.def("is_plain_raster", &is_plain_raster, nb::arg().none());
  core.def("plain_levels", &plain_levels, nb::arg(), nb::arg().none());
  core.def("contour", &contour);
  core.def("value_range", &range_of);
  core.def("transform_from_gdal", [](const Six& gdal) {
    const GeoTransform t = GeoTransform::from_gdal(gdal.data());
    return Six{t.x0, t.x_per_column, t.x_per_row, t.y0, t.y_per_column, t.y_per_row};
  });
  core.def("levels_at_interval", [](const Context& context, double low, double high,
                                    double interval, double offset, bool bands) {
    Buffer<double> levels = buffer_of(
        (bands ? band_levels_at_interval : levels_at_interval)({low, high}, interval, offset));
    return to_python<double>(context, levels);
  });

  nb::class_<Streaming>(core, "Streaming")
      .def(nb::init<const nb::tuple&, std::int64_t, nb::handle, std::int64_t, std::size_t,
                    const std::string&, nb::handle>(),
           nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
           nb::keep_alive<1, 4>(), nb::keep_alive<1, 8>());
  core.def("stream_contours", &stream_contours);
  core.def("stream_value_range", [](const Context& context, const Streaming& streaming) {
    return range_or_none(call(context, many_items, [&] {
      return value_range(context, streaming.source, streaming.options);
    }));
  });
  bind_chunks(core);
}

}  // namespace transect::python
