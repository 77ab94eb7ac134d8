#include <schedules.hpp>

#include "kernels/index/tree_order.hpp"
#include "kernels/queries/matches.hpp"
#include "transect/rules/candidates.hpp"

namespace transect::TRANSECT_EXECUTOR {

template <class T>
PassResult<Intersection<T>> answer(Executor& executor,
                                   const detail::JoinWalls<T, executor_memory>& query) {
  const Tree<T> tree = tree_of(query.walls);
  const SegmentColumns<T> segments = query.segments;
  const detail::Pass& pass = query.pass;
  const auto listed =
      list_candidates(executor, tree, pass, query_order(executor, segments, pass.size),
                      rules::AlongSegments<T>{segments, query.self, pass.first});
  if (!listed) return std::nullopt;
  const Pairs candidates{listed->data(), listed->size(), 0};

  const Result<Relation> array = meet_walls<Relation>(executor, tree, segments, candidates);
  const Relation* relations = array.data();
  const RelationMask selected = query.relations;
  const auto starts = number_wall_matches(
      executor, tree.duplicates, pass, candidates, query.self,
      [=] TRANSECT_STEP(std::size_t i) { return selected.contains(relations[i]); });
  if (query.output == detail::JoinOutput::count) {
    return PassResult<Intersection<T>>(std::in_place, pass.size, fetch(executor, total_of(starts)),
                                       candidates.size);
  }
  auto found = take_matches<Intersection<T>>(executor, pass, candidates, starts, tree.duplicates,
                                             query.walls.items.size());
  if (found && query.output == detail::JoinOutput::intersections) {
    found->records = meet_walls<Intersection<T>>(
        executor, tree, segments, {found->pairs.data(), found->pairs.size(), pass.first});
  }
  return found;
}

template PassResult<Intersection<float>> answer(Executor&,
                                                const detail::JoinWalls<float, executor_memory>&);
template PassResult<Intersection<double>> answer(Executor&,
                                                 const detail::JoinWalls<double, executor_memory>&);

}  // namespace transect::TRANSECT_EXECUTOR
