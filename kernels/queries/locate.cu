#include "kernels/index/tree_order.hpp"
#include "kernels/queries/point_group.hpp"
#include "kernels/queries/queries.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

void locate_pass(Executor& executor, const rules::LocationTree& regions,
                 const Point<double>* points, std::size_t size, std::int32_t* out) {
  const Scratch<std::uint32_t> order = query_order(executor, points, size);
  for_each_group(executor, regions, points, order.data(), size,
                 [=] TRANSECT_STEP(const PointGroup& group) {
                   std::uint32_t lowest[PointGroup::most];
                   for (int i = 0; i < group.size(); ++i) lowest[i] = group.leaf(i).lowest_cover;
                   group.visit_borders([&](int i, std::uint32_t polygon) {
                     lowest[i] = rules::lesser(lowest[i], polygon);
                     return false;
                   });
                   for (int i = 0; i < group.size(); ++i) {
                     out[group.number(i)] = static_cast<std::int32_t>(lowest[i]);
                   }
                 });
}

}  // namespace

void answer(Executor& executor, const detail::LocatePoints<executor_memory>& query) {
  const std::size_t per_pass = pairs_per_pass(executor);
  for (std::size_t first = 0; first < query.size; first += per_pass) {
    locate_pass(executor, query.regions, query.points + first,
                rules::lesser(per_pass, query.size - first), query.out + first);
  }
}

}  // namespace transect::TRANSECT_EXECUTOR
