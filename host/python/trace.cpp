#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>

#include <algorithm>
#include <cmath>

#include "bindings.hpp"
#include "call.hpp"
#include "shapes.hpp"
#include "transect/expression.hpp"

namespace transect::python {
namespace {

struct Callback {
  const Context& context;
  nb::handle function;
};

void evaluate_callback(const void* object, InstructionSet /*instruction_set*/, const double* x,
                       const double* y, std::size_t count, double* values) {
  const auto& callback = *static_cast<const Callback*>(object);
  // Copies, because the function may keep its arguments.
  Buffer<double> xs = buffer_of(std::span(x, count));
  Buffer<double> ys = buffer_of(std::span(y, count));
  const nb::gil_scoped_acquire gil;
  const nb::object result = callback.function(to_python<double>(callback.context, xs),
                                              to_python<double>(callback.context, ys));
  const std::span<const double> given = Array(result).items<double>();
  Array::require(given.size() == count);
  std::ranges::copy(given, values);
}

/// Roughly. The options have yet to be checked.
std::size_t fine_cells(const TraceOptions& options) {
  const auto [x0, y0, x1, y1] = options.bounds;
  const double cells = ((x1 - x0) / options.cell.x + 1) * ((y1 - y0) / options.cell.y + 1);
  const double fine = std::ldexp(std::ldexp(cells, options.subdivide), options.subdivide);
  return fine >= 0 && fine < 0x1p32 ? static_cast<std::size_t>(fine) : many_items;
}

nb::list trace_function(const Context& context, nb::handle function, std::array<double, 4> bounds,
                        std::array<double, 2> cell, int refine, int subdivide, int tile,
                        std::optional<std::array<std::int32_t, 2>> only_tile, bool on_device) {
  TraceOptions options{
      {bounds[0], bounds[1], bounds[2], bounds[3]}, {cell[0], cell[1]}, refine, subdivide, tile};
  if (only_tile) options.only_tile = TileIndex{(*only_tile)[0], (*only_tile)[1]};
  const Callback callback{context, function};
  const Expression* expression = nullptr;
  const IsoFunction f = nb::try_cast(function, expression)
                            ? IsoFunction(*expression)
                            : IsoFunction(&callback, evaluate_callback);
  if (on_device) {
    return arrays_of(context, call<Memory::device>(context, many_items, [&] {
                       return trace_on_device(context, f, options);
                     }));
  }
  // Other threads could not call a Python function while this one held the GIL.
  const std::size_t items = expression != nullptr ? fine_cells(options) : many_items;
  return arrays_of(context, call(context, items, [&] { return trace(context, f, options); }));
}

nb::object evaluate_points(const Context& context, const Expression& expression, nb::handle x_array,
                           nb::handle y_array) {
  const std::span<const double> x = Array(x_array).items<double>();
  const std::span<const double> y = Array(y_array).items<double>();
  Array::require(x.size() == y.size());
  return row_by_row<double, double, Memory::host>(context, x.size(), [&](std::span<double> out) {
    IsoFunction(expression)
        .evaluate(context.instruction_set(), x.data(), y.data(), out.size(), out.data());
  });
}

}  // namespace

void bind_trace(nb::module_& core) {
  nb::class_<Expression>(core, "Expression").def(nb::init<std::string_view>());
  core.def("evaluate", &evaluate_points);
  core.def("trace", &trace_function);
}

}  // namespace transect::python
