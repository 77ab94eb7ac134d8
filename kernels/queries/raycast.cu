#include <schedules.hpp>

#include "kernels/queries/queries.hpp"
#include "transect/rules/ray.hpp"

namespace transect::TRANSECT_EXECUTOR {

template <class T>
void answer(Executor& executor, const detail::CastRays<T, executor_memory>& query) {
  find_first_hits<rules::Cast>(executor, tree_of(query.walls), query.batch);
}

template void answer(Executor&, const detail::CastRays<float, executor_memory>&);
template void answer(Executor&, const detail::CastRays<double, executor_memory>&);

}  // namespace transect::TRANSECT_EXECUTOR
