#include "cpu/queries.hpp"

#include "kernels/queries/queries.hpp"

namespace transect::cpu {

std::shared_ptr<detail::QuerySteps<Memory::host>> query_steps(const Workers& workers) {
  struct Owner {
    steps::Executor executor;
    std::unique_ptr<detail::QuerySteps<Memory::host>> queries;

    explicit Owner(const Workers& threads)
        : executor{threads}, queries(steps::query_steps_on(executor)) {}
  };
  const auto owner = std::make_shared<Owner>(workers);
  return {owner, owner->queries.get()};
}

}  // namespace transect::cpu
