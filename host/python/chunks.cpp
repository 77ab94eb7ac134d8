#include "stream/chunks.hpp"

#include <nanobind/stl/array.h>

#include "api/grid.hpp"
#include "bindings.hpp"
#include "call.hpp"
#include "labels.hpp"
#include "rasters.hpp"
#include "shapes.hpp"
#include "stream/labelling.hpp"

namespace transect::python {
namespace {

/// The first row and column of a chunk, and the raster's rows and columns.
using ChunkCorner = std::array<std::int64_t, 4>;

stream::ChunkPlace chunk_place(const ChunkCorner& place) {
  return {place[0], place[1], place[2], place[3]};
}

nb::tuple partition_of(const Context& context, stream::WholeShapes& whole) {
  return nb::make_tuple(
      std::visit([&](auto& shapes) { return arrays_of(context, std::move(shapes)); }, whole.shapes),
      to_python<std::uint64_t>(context, whole.keys));
}

nb::tuple chunk_parts(const Context& context, stream::ContouredChunk chunk) {
  return nb::make_tuple(partition_of(context, chunk.whole),
                        to_python<std::uint8_t>(context, chunk.held),
                        to_python<std::uint8_t>(context, chunk.ends));
}

stream::Bytes bytes_in(nb::handle array) { return Array(array).items<std::byte, std::uint8_t>(); }

void bind_lattice(nb::module_& core) {
  nb::class_<detail::Lattice>(core, "Lattice")
      .def(
          "__init__",
          [](detail::Lattice* lattice, const Context& context, const nb::tuple& parts,
             std::int64_t rows, nb::handle read) {
            // As for a stream, `parts` holds a raster of no rows.
            const RasterSource source{raster_of<Memory::host>(parts, rows),
                                      reader_of(read, Array(parts[0]))};
            new (lattice) detail::Lattice(call(
                context, many_items, [&] { return detail::checked_lattice(context, source); }));
          },
          nb::keep_alive<1, 3>())
      .def_prop_ro("wraps", [](const detail::Lattice& lattice) { return lattice.wraps; })
      .def("for_chunk", [](const detail::Lattice& lattice, const Context& context,
                           const ChunkCorner& place, std::int64_t rows, std::int64_t columns) {
        Buffer<std::byte> part =
            stream::lattice_for_chunk(lattice, chunk_place(place), rows, columns);
        return to_python<std::uint8_t>(context, part);
      });
}

}  // namespace

void bind_chunks(nb::module_& core) {
  bind_lattice(core);
  core.def(
      "contour_chunk", [](const Context& context, const nb::tuple& parts, const ChunkCorner& place,
                          nb::handle level_array, bool bands, nb::handle lattice_array) {
        const std::span<const double> levels = Array(level_array).items<double>();
        const stream::Bytes lattice = bytes_in(lattice_array);
        const auto contour = [&](const auto& chunk) {
          return chunk_parts(context, call(context, many_items, [&] {
                               return stream::contour_chunk(
                                   context, bands ? detail::Shapes::bands : detail::Shapes::lines,
                                   chunk, chunk_place(place), levels, lattice);
                             }));
        };
        return Array(parts[0]).memory == Memory::host ? contour(raster_of<Memory::host>(parts))
                                                      : contour(raster_of<Memory::device>(parts));
      });
  core.def("label_chunk", [](const Context& context, const nb::tuple& parts,
                             const ChunkCorner& place) {
    const auto trace = [&](const auto& chunk) {
      return chunk_parts(context, call(context, many_items, [&] {
                           return stream::label_chunk(context, chunk, chunk_place(place));
                         }));
    };
    return Array(parts[0]).memory == Memory::host ? trace(label_image_of<Memory::host>(parts))
                                                  : trace(label_image_of<Memory::device>(parts));
  });
  core.def("join_ends", [](const Context& context, nb::handle first, nb::handle second) {
    const std::array ends{bytes_in(first), bytes_in(second)};
    stream::Join join =
        call(context, many_items, [&] { return stream::join_ends(ends[0], ends[1]); });
    return nb::make_tuple(to_python<stream::Outcome>(context, join.outcomes[0]),
                          to_python<stream::Outcome>(context, join.outcomes[1]),
                          to_python<std::uint8_t>(context, join.ends));
  });
  core.def("fragments_of",
           [](const Context& context, nb::handle held_array, const nb::tuple& joins, bool regions) {
             const stream::Bytes held = bytes_in(held_array);
             std::vector<std::span<const stream::Outcome>> outcomes;
             for (const nb::handle array : joins)
               outcomes.push_back(Array(array).items<stream::Outcome>());
             auto own_fragments = call(context, many_items, [&] {
               return (regions ? stream::region_fragments : stream::fragments_of)(held, outcomes);
             });
             return to_python<std::uint8_t>(context, own_fragments);
           });
  core.def("stitch_fragments", [](const Context& context, const nb::tuple& arrays, bool regions) {
    std::vector<stream::Bytes> fragments;
    for (const nb::handle array : arrays) fragments.push_back(bytes_in(array));
    auto whole = call(context, many_items, [&] {
      return regions ? stream::stitch_regions(fragments)
                     : stream::stitch_fragments(context, fragments);
    });
    return partition_of(context, whole);
  });
}

}  // namespace transect::python
