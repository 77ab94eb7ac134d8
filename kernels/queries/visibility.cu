#include "kernels/queries/point_matrix.hpp"
#include "kernels/queries/queries.hpp"

namespace transect::TRANSECT_EXECUTOR {

template <class T>
void answer(Executor& executor, const detail::WallVisibility<T, executor_memory>& query) {
  fill_matrix(
      executor, query.matrix, [&](const SegmentColumns<T>& rays, std::size_t size, auto blocked) {
        if (query.radius == 0) {
          answer(executor, detail::CastRays<T, executor_memory>{
                               query.walls, {rays, size, nullptr, nullptr, nullptr, blocked}});
        } else {
          answer(executor,
                 detail::SweepDiscs<T, executor_memory>{
                     query.walls, {rays, size, nullptr, nullptr, nullptr, blocked, query.radius}});
        }
      });
}

template void answer(Executor&, const detail::WallVisibility<float, executor_memory>&);
template void answer(Executor&, const detail::WallVisibility<double, executor_memory>&);

}  // namespace transect::TRANSECT_EXECUTOR
