#include <nanobind/stl/array.h>

#include "bindings.hpp"
#include "call.hpp"
#include "rasters.hpp"
#include "shapes.hpp"
#include "stream/chunks.hpp"
#include "transect/levels.hpp"

namespace transect::python {
namespace {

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

nb::object range_of(const Context& context, const nb::tuple& parts) {
  const Array array(parts[0]);
  const auto range_in = [&]<Memory Where>(BasicRaster<Where> raster) {
    if (array.dimensions == 3) raster.rows *= array.shape[0];
    return call<Where>(context, array.size(), [&] { return value_range(context, raster); });
  };
  return range_or_none(array.memory == Memory::host ? range_in(raster_of<Memory::host>(parts))
                                                    : range_in(raster_of<Memory::device>(parts)));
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
  bind_chunks(core);
}

}  // namespace transect::python
