#include "transect/trace.hpp"

#include "api/trace_grid.hpp"
#include "backend/context_state.hpp"
#include "cpu/polygons.hpp"
#include "expression/evaluate.hpp"
#include "transect/expression.hpp"

namespace transect {
namespace {

void sample_expression(const void* object, InstructionSet instruction_set,
                       const rules::SamplePoints& points) {
  cpu::evaluate(static_cast<const Expression*>(object)->code(), instruction_set, points);
}

// NOLINTBEGIN(readability-non-const-parameter): it cannot see that `values` is written.
void evaluate_expression(const void* object, InstructionSet instruction_set, const double* x,
                         const double* y, std::size_t count, double* values) {
  sample_expression(object, instruction_set, {x, y, 0, count, values});
}
// NOLINTEND(readability-non-const-parameter)

}  // namespace

IsoFunction::IsoFunction(const Expression& expression)
    : object_(&expression),
      evaluate_(evaluate_expression),
      evaluate_grid_(sample_expression),
      expression_(&expression) {}

Region trace(const Context& context, const IsoFunction& f, const TraceOptions& options) {
  const rules::IsoGrid grid = detail::checked_grid(options);
  detail::ContextState& state = context.state();
  // Only the result crosses the bus, and it is small beside the grid.
  const double samples = static_cast<double>(grid.x.coarse.samples) * grid.y.coarse.samples;
  // A functor may point into host memory, and subdividing follows each line step by step.
  const bool suits_gpu = f.expression() != nullptr && options.subdivide == 0;
  return state.run_host_job(
      {suits_gpu ? samples * 8e-9 : 0, samples, 35},
      [&] { return cpu::trace(state.workers(), f, grid); },
      [&] { return download(context, state.use_gpu().trace(f, grid)); });
}

DeviceRegion trace_on_device(const Context& context, const IsoFunction& f,
                             const TraceOptions& options) {
  const rules::IsoGrid grid = detail::checked_grid(options);
  return context.state().use_gpu().trace(f, grid);
}

}  // namespace transect
