#pragma once

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>

#include "array.hpp"
#include "transect/levels.hpp"
#include "transect/raster.hpp"

// Rasters cross as the tuple of transect/_rasters.py.
namespace transect::python {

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

inline nb::object range_or_none(const std::optional<ValueRange>& range) {
  return range ? nb::object(nb::make_tuple(range->min, range->max)) : nb::none();
}

}  // namespace transect::python
