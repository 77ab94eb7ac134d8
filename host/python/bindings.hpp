#pragma once

#include <nanobind/nanobind.h>

// The parts of `transect._core`. The build writes their signatures to _core.pyi.
namespace transect::python {

void bind_bake(nanobind::module_& core);
void bind_booleans(nanobind::module_& core);
void bind_chunks(nanobind::module_& core);
void bind_context(nanobind::module_& core);
void bind_contours(nanobind::module_& core);
void bind_device(nanobind::module_& core);
void bind_polygons(nanobind::module_& core);
void bind_queries(nanobind::module_& core);
void bind_segments(nanobind::module_& core);
void bind_smoothing(nanobind::module_& core);
void bind_streaming(nanobind::module_& core);
void bind_trace(nanobind::module_& core);

}  // namespace transect::python
