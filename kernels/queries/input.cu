// Checking shapes, and taking them into an index.
#include "kernels/index/tree.hpp"
#include "kernels/primitives/numbering.hpp"
#include "kernels/queries/queries.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

template <class IsValid>
std::optional<std::size_t> first_invalid(Executor& executor, std::size_t size, IsValid is_valid) {
  Report report(executor);
  std::uint64_t* slot = report.slot();
  for_each(executor, size, [=] TRANSECT_STEP(std::size_t i) {
    if (!is_valid(i)) atomic_min(slot, i);
  });
  const std::uint64_t first = fetch(executor, slot);
  return first != Report::none ? std::optional(first) : std::nullopt;
}

}  // namespace

template <class T>
std::optional<std::size_t> answer(Executor& executor,
                                  const detail::CheckSegments<T, executor_memory>& query) {
  return first_invalid(executor, query.size, [query] TRANSECT_STEP(std::size_t i) -> bool {
    const double start = query.start != nullptr ? query.start[i] : T{0};
    const double radius = query.radii != nullptr ? query.radii[i] : T{0};
    return rules::valid(query.segments[i]) & rules::is_valid_length(start) & (start <= 1) &
           rules::is_valid_length(radius);
  });
}

template <class T>
std::optional<std::size_t> answer(Executor& executor,
                                  const detail::CheckPoints<T, executor_memory>& query) {
  const Point<T>* points = query.points;
  return first_invalid(executor, query.size,
                       [=] TRANSECT_STEP(std::size_t i) { return rules::valid(points[i]); });
}

template <class T>
Result<Segment<T>> answer(Executor& executor,
                          const detail::PackSegments<T, executor_memory>& query) {
  const SegmentColumns<T> segments = query.segments;
  return kept(tabulate<Segment<T>>(executor, query.size,
                                   [=] TRANSECT_STEP(std::size_t i) { return segments[i]; }));
}

template <class T>
detail::TreeArrays<executor_memory> answer(Executor& executor,
                                           const detail::BuildTree<T, executor_memory>& query) {
  return build_tree(executor, query.items.data(), query.items.size(), query.leaves);
}

template std::optional<std::size_t> answer(Executor&,
                                           const detail::CheckSegments<float, executor_memory>&);
template std::optional<std::size_t> answer(Executor&,
                                           const detail::CheckSegments<double, executor_memory>&);
template std::optional<std::size_t> answer(Executor&,
                                           const detail::CheckPoints<float, executor_memory>&);
template std::optional<std::size_t> answer(Executor&,
                                           const detail::CheckPoints<double, executor_memory>&);
template Result<Segment<float>> answer(Executor&,
                                       const detail::PackSegments<float, executor_memory>&);
template Result<Segment<double>> answer(Executor&,
                                        const detail::PackSegments<double, executor_memory>&);
template detail::TreeArrays<executor_memory> answer(
    Executor&, const detail::BuildTree<float, executor_memory>&);
template detail::TreeArrays<executor_memory> answer(
    Executor&, const detail::BuildTree<double, executor_memory>&);

}  // namespace transect::TRANSECT_EXECUTOR
