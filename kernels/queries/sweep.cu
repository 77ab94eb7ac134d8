#include <schedules.hpp>

#include "kernels/queries/queries.hpp"
#include "transect/rules/sweep.hpp"

namespace transect::TRANSECT_EXECUTOR {

template <class T>
void answer(Executor& executor, const detail::SweepDiscs<T, executor_memory>& query) {
  find_first_hits<rules::Sweep>(executor, tree_of(query.walls), query.batch);
}

template void answer(Executor&, const detail::SweepDiscs<float, executor_memory>&);
template void answer(Executor&, const detail::SweepDiscs<double, executor_memory>&);

}  // namespace transect::TRANSECT_EXECUTOR
