#pragma once

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>

#include <cstring>
#include <utility>

#include "array.hpp"
#include "transect/levels.hpp"
#include "transect/raster.hpp"

// Rasters cross as the tuple of transect/_rasters.py.
namespace transect::python {

using Six = std::array<double, 6>;

template <>
inline constexpr Scalar scalar_of<const Half>{'f', 2};

/// The array's address, as one of the types in a variant. Booleans are bytes.
template <class Addresses, std::size_t Alternative = 0>
Addresses typed_address(const Array& array) {
  if constexpr (Alternative == std::variant_size_v<Addresses>) {
    Array::require(false);
    return {};
  } else {
    using Address = std::variant_alternative_t<Alternative, Addresses>;
    const Scalar scalar = array.scalar == scalar_of<bool> ? scalar_of<std::uint8_t> : array.scalar;
    if (scalar == scalar_of<std::remove_pointer_t<Address>>)
      return static_cast<Address>(array.data);
    return typed_address<Addresses, Alternative + 1>(array);
  }
}

/// Whether each row is contiguous, and each raster of a stack starts where the last one ends.
inline bool has_raster_layout(const Array& array) {
  if (array.dimensions < 2) return false;
  const int row_axis = array.dimensions - 2;
  const std::int64_t rows = array.shape[row_axis];
  const std::int64_t columns = array.shape[row_axis + 1];
  const std::int64_t stride = array.strides[row_axis];
  if (array.is_contiguous()) return true;
  return array.strides[row_axis + 1] == 1 && std::abs(stride) >= columns &&
         (row_axis == 0 || array.strides[0] == rows * stride);
}

/// A raster or label image with the array's address and layout. Of a stack, the first.
template <class View, class Addresses>
View grid_view(const Array& array, Memory memory) {
  Array::require(array.memory == memory && has_raster_layout(array));
  const int row_axis = array.dimensions - 2;
  return {typed_address<Addresses>(array), array.shape[row_axis], array.shape[row_axis + 1],
          array.is_contiguous() ? 0 : array.strides[row_axis]};
}

inline GeoTransform transform_of(nb::handle six) {
  if (six.is_none()) return {};
  const auto t = nb::cast<Six>(six);
  return {t[0], t[1], t[2], t[3], t[4], t[5]};
}

/// From the `Grid` of transect/_grids.py, whose arrays cover the raster's rows and columns.
template <Memory Where>
void place(BasicRaster<Where>& raster, nb::handle grid) {
  const auto coordinate = [&](nb::handle values) -> Coordinate {
    if (values.is_none()) return {};
    const Array array(values);
    Array::require(array.memory == Memory::host && array.scalar == scalar_of<double> &&
                   array.dimensions == 2 && array.shape[0] == raster.rows &&
                   array.shape[1] == raster.columns);
    return {static_cast<const double*>(array.data), array.strides[0], array.strides[1]};
  };
  const auto parts = nb::cast<nb::tuple>(grid);
  raster.transform = transform_of(item(parts, 0));
  raster.grid = {coordinate(item(parts, 1)), coordinate(item(parts, 2)),
                 nb::cast<double>(item(parts, 3)), nb::cast<bool>(item(parts, 4))};
}

/// From (samples, nodata, grid). Of a stack, this is the first raster. A stream's samples stand for
/// a number of `rows`.
template <Memory Where>
BasicRaster<Where> raster_of(const nb::tuple& parts, std::optional<std::int64_t> rows = {}) {
  auto raster = grid_view<BasicRaster<Where>, Samples>(Array(parts[0]), Where);
  raster.rows = rows.value_or(raster.rows);
  raster.nodata = nb::cast<std::optional<double>>(parts[1]);
  place(raster, parts[2]);
  return raster;
}

/// Calls `read(first, count)`, which gives rows of the width and type that `no_rows` has.
inline auto reader_of(nb::handle read, const Array& no_rows) {
  return [read, scalar = no_rows.scalar, columns = no_rows.shape[1]](
             std::int64_t first, std::int64_t count, void* samples) {
    const nb::gil_scoped_acquire gil;
    // Copied here, so that Python never holds the library's memory.
    const nb::object block = read(first, count);
    const Array array(block);
    Array::require(array.memory == Memory::host && array.scalar == scalar &&
                   array.is_contiguous() && std::cmp_equal(array.size(), count * columns));
    std::memcpy(samples, array.data, array.size() * scalar.size);
  };
}

/// A raster without samples.
inline Raster shape_of(std::int64_t rows, std::int64_t columns, nb::handle grid) {
  Raster shape{.rows = rows, .columns = columns};
  place(shape, grid);
  return shape;
}

inline nb::object range_or_none(const std::optional<ValueRange>& range) {
  return range ? nb::object(nb::make_tuple(range->min, range->max)) : nb::none();
}

}  // namespace transect::python
