#pragma once

#include "array.hpp"
#include "transect/lines_view.hpp"
#include "transect/polygon_view.hpp"
#include "transect/stack.hpp"
#include "transect/trace.hpp"

// Batches of shapes cross as their arrays, in the order of the Python classes' fields.
namespace transect::python {

/// From the three arrays of polygons.
template <Memory Where = Memory::host>
BasicPolygonView<Where> polygon_view(const nb::tuple& arrays) {
  return {Array(item(arrays, 0)).items<Point<double>, double, Where>(),
          Array(item(arrays, 1)).items<std::int64_t, std::int64_t, Where>(),
          Array(item(arrays, 2)).items<std::int64_t, std::int64_t, Where>()};
}

/// Calls `work(view)` for the two arrays of lines, or the three of polygons.
template <Memory Where = Memory::host, class Work>
auto visit_shapes(const nb::tuple& arrays, Fill fill, const Work& work) {
  if (arrays.size() == 3) return work(polygon_view<Where>(arrays).filled(fill));
  return work(
      BasicLinesView<Where>(Array(item(arrays, 0)).items<Point<double>, double, Where>(),
                            Array(item(arrays, 1)).items<std::int64_t, std::int64_t, Where>()));
}

inline Polygons copy_of(const PolygonView& view) {
  return {buffer_of(view.coords), buffer_of(view.ring_offsets), buffer_of(view.polygon_offsets)};
}

inline Fill fill_of(bool non_zero) { return non_zero ? Fill::non_zero : Fill::even_odd; }

/// Moves the arrays out of any batch of lines or polygons.
template <class Shapes>
nb::list arrays_of(const Context& context, Shapes shapes) {
  nb::list arrays;
  const auto add = [&]<class Number>(Number, auto& buffer) {
    arrays.append(to_python<Number>(context, buffer));
  };
  add(double{}, shapes.coords);
  if constexpr (requires { shapes.offsets; }) {
    add(std::int64_t{}, shapes.offsets);
  } else {
    add(std::int64_t{}, shapes.ring_offsets);
    add(std::int64_t{}, shapes.polygon_offsets);
  }
  if constexpr (requires { shapes.level; }) add(double{}, shapes.level);
  if constexpr (requires { shapes.low; }) {
    add(double{}, shapes.low);
    add(double{}, shapes.high);
  }
  if constexpr (requires { shapes.tile; }) add(std::int32_t{}, shapes.tile);
  if constexpr (requires { shapes.source; }) add(std::int64_t{}, shapes.source);
  if constexpr (requires { shapes.other; }) add(std::int64_t{}, shapes.other);
  if constexpr (requires { shapes.raster_offsets; }) add(std::int64_t{}, shapes.raster_offsets);
  return arrays;
}

}  // namespace transect::python
