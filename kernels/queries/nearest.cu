#include "kernels/index/tree.hpp"
#include "kernels/index/tree_order.hpp"
#include "kernels/queries/queries.hpp"
#include "transect/rules/nearest.hpp"

namespace transect::TRANSECT_EXECUTOR {

template <class T>
void answer(Executor& executor, const detail::NearestWalls<T, executor_memory>& query) {
  const Tree<T> tree = tree_of(query.walls);
  const double limit = query.limit;
  const std::size_t per_pass = pairs_per_pass(executor);
  for (std::size_t first = 0; first < query.size; first += per_pass) {
    const std::size_t size = rules::lesser(per_pass, query.size - first);
    const Point<T>* points = query.points + first;
    NearestWall<T>* out = query.out + first;
    const Scratch<std::uint32_t> order_array = query_order(executor, points, size);
    const std::uint32_t* order = order_array.data();
    for_each<96>(executor, size, [=] TRANSECT_STEP(std::size_t thread) {
      out[order[thread]] = rules::nearest_wall(tree, points[order[thread]], limit);
    });
  }
}

template void answer(Executor&, const detail::NearestWalls<float, executor_memory>&);
template void answer(Executor&, const detail::NearestWalls<double, executor_memory>&);

}  // namespace transect::TRANSECT_EXECUTOR
