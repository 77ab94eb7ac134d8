#include "transect/context.hpp"

#include <array>

#include "backend/context_state.hpp"
#include "transect/vectorised.hpp"

namespace transect {

Context::Context() : Context(ContextOptions{}) {}

Context::Context(const ContextOptions& options)
    : Context(std::make_shared<detail::ContextState>(options)) {}

Context::Context(std::shared_ptr<detail::ContextState> state) : state_(std::move(state)) {}

Context Context::cpu(int threads) {
  return Context(ContextOptions{.backend = Backend::cpu, .threads = threads});
}

Context Context::cuda(int device, CUstream_st* stream) {
  return Context(ContextOptions{.backend = Backend::cuda, .device = device, .stream = stream});
}

Backend Context::last_backend() const { return state_->last_backend(); }
int Context::threads() const { return state_->workers().threads(); }
InstructionSet Context::instruction_set() const { return state_->workers().instruction_set(); }
TransferTimes Context::transfer_times() const { return state_->transfer_times(); }
GpuCounts Context::take_gpu_counts() const { return state_->take_gpu_counts(); }
void Context::release_memory() const { state_->release_memory(); }

void Context::synchronize() const { state_->synchronize(); }

std::vector<InstructionSet> instruction_sets() {
  std::vector<InstructionSet> sets{InstructionSet::baseline, InstructionSet::avx2,
                                   InstructionSet::avx512};
  std::erase_if(sets, [](InstructionSet set) { return !cpu::supported(set); });
  return sets;
}

std::string_view version() { return TRANSECT_VERSION; }

std::string_view name(Backend backend) {
  return std::array{"auto", "cpu", "cuda"}.at(static_cast<std::size_t>(backend));
}

std::string_view name(InstructionSet instruction_set) {
  return std::array{"baseline", "avx2", "avx512"}.at(static_cast<std::size_t>(instruction_set));
}

}  // namespace transect
