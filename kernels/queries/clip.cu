#include <schedules.hpp>

#include "kernels/index/tree_order.hpp"
#include "kernels/queries/matches.hpp"
#include "transect/rules/candidates.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

Scratch<std::uint32_t> items_of(Executor& executor, Pairs pairs) {
  return tabulate<std::uint32_t>(executor, pairs.size,
                                 [=] TRANSECT_STEP(std::size_t i) { return pairs.data[i].item; });
}

template <class T>
Result<Clip<T>> clip_polygons(Executor& executor,
                              const detail::ClipToAll<T, executor_memory>& query, Pairs all) {
  return run_on_pairs<Clip<T>>(
      executor, query.segments, all, [&](Pairs pairs, SegmentColumns<T> queries, Clip<T>* out) {
        const Scratch<std::uint32_t> which = items_of(executor, pairs);
        executor.run(rules::ClipBatch<T>{queries, query.polygons, which.data(), out, pairs.size});
      });
}

}  // namespace

template <class T>
PassResult<Clip<T>> answer(Executor& executor, const detail::ClipToAll<T, executor_memory>& query) {
  const detail::Pass& pass = query.pass;
  const auto listed = list_candidates(executor, tree_of(query.boxes), pass,
                                      query_order(executor, query.segments, pass.size),
                                      rules::AlongSegments<T>{query.segments});
  if (!listed) return std::nullopt;
  const Pairs candidates{listed->data(), listed->size(), 0};
  const Result<Clip<T>> array = clip_polygons(executor, query, candidates);
  const Clip<T>* clips = array.data();
  const auto starts = number<std::uint64_t>(
      executor, candidates.size,
      [=] TRANSECT_STEP(std::size_t i) { return clips[i].status == ClipStatus::hit; });
  auto found = take_matches<Clip<T>>(executor, pass, candidates, starts);
  if (found)
    found->records =
        clip_polygons(executor, query, {found->pairs.data(), found->pairs.size(), pass.first});
  return found;
}

template PassResult<Clip<float>> answer(Executor&,
                                        const detail::ClipToAll<float, executor_memory>&);
template PassResult<Clip<double>> answer(Executor&,
                                         const detail::ClipToAll<double, executor_memory>&);

}  // namespace transect::TRANSECT_EXECUTOR
