#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>

#include "bindings.hpp"
#include "call.hpp"
#include "labels.hpp"
#include "rasters.hpp"
#include "shapes.hpp"
#include "transect/finish.hpp"
#include "transect/stream.hpp"

namespace transect::python {
namespace {

StreamOptions options_of(std::size_t memory, const std::string& spill_folder, nb::handle progress) {
  if (progress.is_none()) return {memory, spill_folder};
  return {memory, spill_folder, [progress](double done) {
            const nb::gil_scoped_acquire gil;
            progress(done);
          }};
}

/// A source and options whose Python functions take the GIL. It must not outlive those.
struct Streaming {
  /// `parts` holds a raster of no rows, for its width and type.
  Streaming(const nb::tuple& parts, std::int64_t rows, nb::handle read, std::int64_t block_rows,
            std::size_t memory, const std::string& spill_folder, nb::handle progress)
      : source{raster_of<Memory::host>(parts, rows), reader_of(read, Array(parts[0])), block_rows},
        options(options_of(memory, spill_folder, progress)) {}

  RasterSource source;
  StreamOptions options;
};

/// The arguments are as for `Streaming`.
void stream_regions(const Context& context, nb::handle sink, const nb::tuple& parts,
                    std::int64_t rows, nb::handle read, std::int64_t block_rows, std::size_t memory,
                    const std::string& spill_folder, nb::handle progress) {
  LabelSource source{label_image_of<Memory::host>(parts), reader_of(read, Array(parts[0])),
                     block_rows};
  source.shape.rows = rows;
  const auto deliver = [&](const Regions& some) {
    Regions copy{copy_of(some), buffer_of(some.label)};
    const nb::gil_scoped_acquire gil;
    sink(arrays_of(context, std::move(copy)));
  };
  const StreamOptions options = options_of(memory, spill_folder, progress);
  without_gil([&] { regions(context, source, deliver, options); });
}

void stream_contours(
    const Context& context, const Streaming& streaming, nb::handle level_array, bool bands,
    nb::handle sink,
    const std::tuple<double, std::int64_t, std::optional<double>, std::optional<double>>& steps) {
  FinishOptions finish;
  std::tie(finish.min_area, finish.tile, finish.simplify, finish.smooth) = steps;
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
    if (bands)
      return isobands(context, streaming.source, levels, finish, deliver_bands, streaming.options);
    isolines(context, streaming.source, levels, finish, deliver_lines, streaming.options);
  });
}

}  // namespace

void bind_streaming(nb::module_& core) {
  nb::class_<Streaming>(core, "Streaming")
      .def(nb::init<const nb::tuple&, std::int64_t, nb::handle, std::int64_t, std::size_t,
                    const std::string&, nb::handle>(),
           nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
           nb::keep_alive<1, 2>(), nb::keep_alive<1, 4>(), nb::keep_alive<1, 8>());
  core.def("stream_contours", &stream_contours);
  core.def("stream_regions", &stream_regions, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
           nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  core.def("stream_value_range", [](const Context& context, const Streaming& streaming) {
    return range_or_none(call(context, many_items, [&] {
      return value_range(context, streaming.source, streaming.options);
    }));
  });
}

}  // namespace transect::python
