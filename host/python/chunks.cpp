#include "stream/chunks.hpp"

#include <nanobind/stl/array.h>

#include "bindings.hpp"
#include "call.hpp"
#include "rasters.hpp"
#include "shapes.hpp"

namespace transect::python {
namespace {

nb::tuple partition_of(const Context& context, stream::WholeShapes& whole) {
  return nb::make_tuple(
      std::visit([&](auto& shapes) { return arrays_of(context, std::move(shapes)); }, whole.shapes),
      to_python<std::uint64_t>(context, whole.keys));
}

stream::Bytes bytes_in(nb::handle array) { return Array(array).items<std::byte, std::uint8_t>(); }

}  // namespace

void bind_chunks(nb::module_& core) {
  core.def("contour_chunk", [](const Context& context, const nb::tuple& parts,
                               std::array<std::int64_t, 4> place, nb::handle level_array,
                               bool bands) {
    const std::span<const double> levels = Array(level_array).items<double>();
    const auto contour = [&](const auto& chunk) {
      return call(context, many_items, [&] {
        return stream::contour_chunk(context, bands ? detail::Shapes::bands : detail::Shapes::lines,
                                     chunk, {place[0], place[1], place[2], place[3]}, levels);
      });
    };
    stream::ContouredChunk result = Array(parts[0]).memory == Memory::host
                                        ? contour(raster_of<Memory::host>(parts))
                                        : contour(raster_of<Memory::device>(parts));
    return nb::make_tuple(partition_of(context, result.whole),
                          to_python<std::uint8_t>(context, result.held),
                          to_python<std::uint8_t>(context, result.ends));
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
           [](const Context& context, nb::handle held_array, const nb::tuple& joins) {
             const stream::Bytes held = bytes_in(held_array);
             std::vector<std::span<const stream::Outcome>> outcomes;
             for (const nb::handle array : joins)
               outcomes.push_back(Array(array).items<stream::Outcome>());
             auto own_fragments =
                 call(context, many_items, [&] { return stream::fragments_of(held, outcomes); });
             return to_python<std::uint8_t>(context, own_fragments);
           });
  core.def("stitch_fragments", [](const Context& context, const nb::tuple& arrays) {
    std::vector<stream::Bytes> fragments;
    for (const nb::handle array : arrays) fragments.push_back(bytes_in(array));
    auto whole =
        call(context, many_items, [&] { return stream::stitch_fragments(context, fragments); });
    return partition_of(context, whole);
  });
}

}  // namespace transect::python
