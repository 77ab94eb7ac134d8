#include <schedules.hpp>

#include "kernels/index/tree_order.hpp"
#include "kernels/queries/matches.hpp"
#include "transect/rules/candidates.hpp"
#include "transect/rules/foot.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

template <class T>
Scratch<bool> are_within(Executor& executor, const Tree<T>& tree, const Point<T>* points,
                         Pairs pairs, double limit) {
  return tabulate<bool>(executor, pairs.size, [=] TRANSECT_STEP(std::size_t i) {
    const Segment<double> wall =
        rules::widened(tree.items[tree.duplicates.member(pairs.data[i].item, 0)]);
    const Point<double> point = rules::widened(points[pairs.data[i].query]);
    return rules::is_within(wall, point, rules::foot_on(wall, point).distance, limit);
  });
}

template <class T>
Scratch<bool> are_within(Executor& executor, const Tree<T>& tree, SegmentColumns<T> segments,
                         Pairs pairs, double limit) {
  const Result<T> array = meet_walls<T>(executor, tree, segments, pairs);
  const T* distances = array.data();
  return tabulate<bool>(executor, pairs.size, [=] TRANSECT_STEP(std::size_t i) {
    if (!rules::too_close_to_call(distances[i], limit)) return distances[i] <= limit;
    const auto [segment, item] = pairs.data[i];
    return rules::ends_within(rules::widened(segments[segment]),
                              rules::widened(tree.items[tree.duplicates.member(item, 0)]), limit);
  });
}

}  // namespace

template <class T, class Shapes>
PassResult<> answer(Executor& executor,
                    const detail::WallsWithin<T, Shapes, executor_memory>& query) {
  const Tree<T> tree = tree_of(query.walls);
  const detail::Pass& pass = query.pass;
  const auto listed =
      list_candidates(executor, tree, pass, query_order(executor, query.shapes, pass.size),
                      rules::NearShapes<Shapes>{query.shapes, query.distance});
  if (!listed) return std::nullopt;
  const Pairs candidates{listed->data(), listed->size(), 0};
  const Scratch<bool> array = are_within(executor, tree, query.shapes, candidates, query.distance);
  const bool* within = array.data();
  const auto starts = number_wall_matches(executor, tree.duplicates, pass, candidates, false,
                                          [=] TRANSECT_STEP(std::size_t i) { return within[i]; });
  return take_matches(executor, pass, candidates, starts, tree.duplicates,
                      query.walls.items.size());
}

template PassResult<> answer(Executor&, const detail::WallsNearPoints<float, executor_memory>&);
template PassResult<> answer(Executor&, const detail::WallsNearPoints<double, executor_memory>&);
template PassResult<> answer(Executor&, const detail::WallsNearSegments<float, executor_memory>&);
template PassResult<> answer(Executor&, const detail::WallsNearSegments<double, executor_memory>&);

}  // namespace transect::TRANSECT_EXECUTOR
