#include <nanobind/stl/string.h>

#include <cstring>

#include "bindings.hpp"
#include "call.hpp"
#include "rasters.hpp"
#include "shapes.hpp"
#include "transect/stream.hpp"

namespace transect::python {
namespace {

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
    deliver(Bands{copy_of(some), buffer_of(some.low), buffer_of(some.high)});
  };
  without_gil([&] {
    if (bands) return isobands(context, streaming.source, levels, deliver_bands, streaming.options);
    isolines(context, streaming.source, levels, deliver_lines, streaming.options);
  });
}

}  // namespace

void bind_streaming(nb::module_& core) {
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
}

}  // namespace transect::python
