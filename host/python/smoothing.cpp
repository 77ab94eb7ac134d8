#include "bindings.hpp"
#include "call.hpp"
#include "shapes.hpp"
#include "transect/smooth.hpp"

namespace transect::python {
namespace {

template <class T>
std::span<const T> optional_items(nb::handle array) {
  return array.is_none() ? std::span<const T>() : Array(array).items<T>();
}

/// For the two arrays of lines or the three of polygons. A region's own call is used if there are
/// tiles.
nb::list smooth_shapes(const Context& context, const nb::tuple& arrays, nb::handle tile_array,
                       double tolerance, nb::handle pinned, nb::handle map) {
  const SmoothOptions options{optional_items<std::uint8_t>(pinned),
                              optional_items<std::int64_t>(map)};
  const auto smoothed = [&](const auto& shapes) {
    return call(context, shapes.coords.size(),
                [&] { return smooth(context, shapes, tolerance, options); });
  };
  if (!tile_array.is_none()) {
    const Region region{copy_of(polygon_view(arrays)),
                        buffer_of(Array(tile_array).items<TileIndex, std::int32_t>())};
    return arrays_of<Polygons>(context, smoothed(region));
  }
  if (arrays.size() == 3) return arrays_of(context, smoothed(polygon_view(arrays)));
  Polylines lines = smoothed(LinesView(Array(item(arrays, 0)).items<Point<double>, double>(),
                                       Array(item(arrays, 1)).items<std::int64_t>()));
  nb::list result;
  result.append(to_python<double>(context, lines.coords));
  result.append(to_python<std::int64_t>(context, lines.offsets));
  return result;
}

}  // namespace

void bind_smoothing(nb::module_& core) {
  const nb::arg given;
  const auto optional = nb::arg().none();
  core.def("smooth", &smooth_shapes, given, given, optional, given, optional, optional);
}

}  // namespace transect::python
