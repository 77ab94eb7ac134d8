#include <nanobind/stl/array.h>

#include "bindings.hpp"
#include "call.hpp"
#include "labels.hpp"
#include "rasters.hpp"
#include "shapes.hpp"
#include "transect/error.hpp"
#include "transect/finish.hpp"
#include "transect/levels.hpp"

namespace transect::python {
namespace {

template <Memory Where>
nb::list contour_in(const Context& context, const nb::tuple& parts, std::span<const double> levels,
                    bool bands, const FinishOptions& finish) {
  const Array array(parts[0]);
  const BasicRaster<Where> raster = raster_of<Where>(parts);
  const auto contour = [&](const auto& input, const auto&... steps) {
    const std::size_t items = array.size() * levels.size();
    if (bands) {
      return arrays_of(context, call<Where>(context, items, [&] {
                         return isobands(context, input, levels, steps...);
                       }));
    }
    return arrays_of(context, call<Where>(context, items, [&] {
                       return isolines(context, input, levels, steps...);
                     }));
  };
  const auto contour_all = [&](const auto&... steps) {
    return array.dimensions == 2
               ? contour(raster, steps...)
               : contour(BasicRasterStack<Where>(raster, array.shape[0]), steps...);
  };
  if constexpr (Where == Memory::host) {
    return contour_all(finish);
  } else {
    if (finish.min_area != 0 || finish.tile != 0) {
      throw InvalidInput("min_area and tile take a raster in host memory");
    }
    return contour_all();
  }
}

nb::list contour(const Context& context, const nb::tuple& parts, nb::handle level_array, bool bands,
                 double min_area, std::int64_t tile) {
  const std::span<const double> levels = Array(level_array).items<double>();
  const FinishOptions finish{.min_area = min_area, .tile = tile};
  return Array(parts[0]).memory == Memory::host
             ? contour_in<Memory::host>(context, parts, levels, bands, finish)
             : contour_in<Memory::device>(context, parts, levels, bands, finish);
}

template <Memory Where>
nb::list regions_in(const Context& context, const nb::tuple& parts) {
  const Array array(parts[0]);
  const BasicLabelImage<Where> image = label_image_of<Where>(parts);
  const auto trace = [&](const auto& input) {
    return arrays_of(context,
                     call<Where>(context, array.size(), [&] { return regions(context, input); }));
  };
  return array.dimensions == 2 ? trace(image)
                               : trace(BasicLabelStack<Where>(image, array.shape[0]));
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

}  // namespace

void bind_contours(nb::module_& core) {
  core.def("contour", &contour);
  core.def("regions", [](const Context& context, const nb::tuple& parts) {
    return Array(parts[0]).memory == Memory::host ? regions_in<Memory::host>(context, parts)
                                                  : regions_in<Memory::device>(context, parts);
  });
  core.def("goes_round", [](std::int64_t rows, std::int64_t columns, nb::handle grid) {
    return goes_round(shape_of(rows, columns, grid));
  });
  core.def("value_range", &range_of);
  core.def("has_raster_layout", [](nb::handle array) { return has_raster_layout(Array(array)); });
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
}

}  // namespace transect::python
