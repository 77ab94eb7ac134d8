#include "kernels/index/tree.hpp"
#include "kernels/queries/point_matrix.hpp"
#include "kernels/queries/queries.hpp"
#include "transect/rules/obstacles.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

void find_blocked_paths(Executor& executor, rules::Obstacles<tree_width> obstacles,
                        SegmentColumns<double> paths, std::size_t size, std::uint8_t* blocked) {
  for_each<128>(executor, size, [=] TRANSECT_STEP(std::size_t i) {
    blocked[i] = obstacles.block(paths[i]) ? 1 : 0;
  });
}

}  // namespace

void answer(Executor& executor, const detail::ObstacleVisibility<executor_memory>& query) {
  const rules::Obstacles<tree_width> obstacles{tree_of(query.obstacles.boxes),
                                               query.obstacles.view(), query.regions};
  fill_matrix(executor, query.matrix,
              [&](const SegmentColumns<double>& paths, std::size_t size, std::uint8_t* blocked) {
                find_blocked_paths(executor, obstacles, paths, size, blocked);
              });
}

}  // namespace transect::TRANSECT_EXECUTOR
