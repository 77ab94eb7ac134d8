#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>

#include <algorithm>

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

nb::list trace_function(const Context& context, nb::handle function, std::array<double, 4> bounds,
                        std::array<double, 2> cell, int refine, int subdivide, int tile,
                        std::optional<std::array<std::int32_t, 2>> only_tile, bool on_device) {
  TraceOptions options{
      {bounds[0], bounds[1], bounds[2], bounds[3]}, {cell[0], cell[1]}, refine, subdivide, tile};
  if (only_tile) options.only_tile = TileIndex{(*only_tile)[0], (*only_tile)[1]};
  const Callback callback{context, function};
  const IsoFunction f = nb::isinstance<Expression>(function)
                            ? IsoFunction(nb::cast<const Expression&>(function))
                            : IsoFunction(&callback, evaluate_callback);
  if (on_device) {
    return arrays_of(context, call<Memory::device>(context, many_items, [&] {
                       return trace_on_device(context, f, options);
                     }));
  }
  return arrays_of(context, call(context, many_items, [&] { return trace(context, f, options); }));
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
