#include "transect/bake.hpp"

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>

#include <vector>

#include "bindings.hpp"
#include "call.hpp"
#include "shapes.hpp"

namespace transect::python {
namespace {

/// Each array has shape (rows, columns, channels).
nb::tuple bake_images(const Context& context, const nb::tuple& arrays, int channel,
                      double threshold, double tolerance, int max_vertices, double min_island,
                      std::optional<double> min_thickness, double scale,
                      std::array<double, 2> origin, std::array<double, 2> anchor, bool y_up) {
  std::vector<Image> images;
  for (const nb::handle object : arrays) {
    const Array array(object);
    images.push_back({array.items<std::uint8_t>().data(), array.shape[0], array.shape[1],
                      static_cast<int>(array.shape[2])});
  }
  const BakeOptions options{.channel = static_cast<Channel>(channel),
                            .threshold = threshold,
                            .tolerance = tolerance,
                            .max_vertices = max_vertices,
                            .min_island = min_island,
                            .min_thickness = min_thickness,
                            .scale = scale,
                            .origin = {origin[0], origin[1]},
                            .anchor = {anchor[0], anchor[1]},
                            .y_up = y_up};
  Baked baked = call(context, many_items, [&] { return bake(context, images, options); });
  return nb::make_tuple(to_python<std::uint8_t>(context, baked.bodies),
                        arrays_of(context, std::move(baked.outlines)),
                        arrays_of(context, std::move(baked.pieces)));
}

}  // namespace

void bind_bake(nb::module_& core) { core.def("bake", &bake_images); }

}  // namespace transect::python
