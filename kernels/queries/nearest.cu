#include <schedules.hpp>

#include "kernels/index/tree_order.hpp"
#include "kernels/queries/queries.hpp"
#include "transect/rules/nearest.hpp"

namespace transect::TRANSECT_EXECUTOR {

template <class T>
void answer(Executor& executor, const detail::NearestWalls<T, executor_memory>& query) {
  using Visitor = rules::Nearest<T, tree_width>;
  const std::size_t per_pass = pairs_per_pass(executor);
  for (std::size_t first = 0; first < query.size; first += per_pass) {
    const std::size_t size = rules::lesser(per_pass, query.size - first);
    const Point<T>* points = query.points + first;
    const Scratch<std::uint32_t> order = query_order(executor, points, size);
    visit_all<Visitor>(
        executor, tree_of(query.walls),
        typename Visitor::Batch{points, order.data(), size, query.limit, query.out + first});
  }
}

template void answer(Executor&, const detail::NearestWalls<float, executor_memory>&);
template void answer(Executor&, const detail::NearestWalls<double, executor_memory>&);

}  // namespace transect::TRANSECT_EXECUTOR
