#pragma once

#include "rasters.hpp"
#include "shapes.hpp"
#include "transect/regions.hpp"

// Label images cross as the tuple of transect/_regions.py.
namespace transect::python {

/// From (labels, nodata, transform). Of a stack, this is the first image.
template <Memory Where>
BasicLabelImage<Where> label_image_of(const nb::tuple& parts) {
  Array array(parts[0]);
  // Only the equality of labels counts, and the package gives them their type back.
  if (array.scalar == scalar_of<std::uint64_t>) array.scalar = scalar_of<std::int64_t>;
  auto image = grid_view<BasicLabelImage<Where>, Labels>(array, Where);
  if (nb::isinstance<nb::int_>(parts[1])) {
    image.nodata = nb::cast<std::int64_t>(parts[1]);
  } else if (!parts[1].is_none()) {
    image.nodata = nb::cast<double>(parts[1]);
  }
  image.transform = transform_of(parts[2]);
  return image;
}

template <Memory Where>
nb::list arrays_of(const Context& context, BasicRegions<Where> regions) {
  const nb::object label = to_python<std::int64_t>(context, regions.label);
  nb::list arrays = arrays_of(context, BasicPolygons<Where>(std::move(regions)));
  arrays.append(label);
  return arrays;
}

template <Memory Where>
nb::list arrays_of(const Context& context, Stacked<BasicRegions, Where> stack) {
  const nb::object offsets = to_python<std::int64_t>(context, stack.raster_offsets);
  nb::list arrays = arrays_of(context, BasicRegions<Where>(std::move(stack)));
  arrays.append(offsets);
  return arrays;
}

}  // namespace transect::python
