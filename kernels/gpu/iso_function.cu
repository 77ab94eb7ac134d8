// Evaluates an iso function on the device, for the steps that trace it.
#include "backend/queued_upload.hpp"
#include "kernels/gpu/device.hpp"
#include "kernels/trace/trace.hpp"
#include "transect/expression.hpp"
#include "transect/rules/program.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

void sample_expression(Executor& executor, const rules::Instruction* code, int size,
                       rules::SamplePoints points) {
  for_each(executor, points.size, [=] TRANSECT_STEP(std::size_t i) {
    points.evaluate([&](double x, double y) { return rules::evaluate(code, size, x, y); }, i);
  });
}

}  // namespace

DeviceRegion Device::trace(const IsoFunction& f, const rules::IsoGrid& grid) {
  if (f.expression() == nullptr) {
    return trace_region(*this, [&](const rules::SamplePoints& points) { sample(f, points); }, grid);
  }
  const std::span<const rules::Instruction> code = f.expression()->code();
  const detail::QueuedUpload on_device(shared_from_this(), std::as_bytes(code));
  const auto sample_code = [&](const rules::SamplePoints& points) {
    sample_expression(*this, reinterpret_cast<const rules::Instruction*>(on_device.data()),
                      static_cast<int>(code.size()), points);
  };
  return trace_region(*this, sample_code, grid);
}

}  // namespace transect::TRANSECT_EXECUTOR
