#include "cpu/queries.hpp"

#include "kernels/queries/query_steps.hpp"

namespace transect::cpu {

template <class T>
std::shared_ptr<detail::QuerySteps<T, Memory::host>> query_steps(const Workers& workers) {
  struct Owner {
    steps::Executor executor;
    std::unique_ptr<detail::QuerySteps<T, Memory::host>> queries;

    explicit Owner(const Workers& threads)
        : executor{threads}, queries(steps::query_steps_on<T>(executor)) {}
  };
  const auto owner = std::make_shared<Owner>(workers);
  return {owner, owner->queries.get()};
}

template std::shared_ptr<detail::QuerySteps<float, Memory::host>> query_steps(const Workers&);
template std::shared_ptr<detail::QuerySteps<double, Memory::host>> query_steps(const Workers&);

}  // namespace transect::cpu
