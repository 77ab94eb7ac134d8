#include "kernels/gpu/aligned_access.hpp"
#include "kernels/gpu/device.hpp"
#include "kernels/primitives/numbering.hpp"
#include "kernels/queries/query_steps.hpp"
#include "kernels/queries/walks.hpp"
#include "transect/rules/ray.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

/// Calls `found(item)` for each item from `least` upwards that a query may meet, for as long as
/// that returns true. A walk with times narrower than T may give up, and then returns false.
template <class Time, class T, class Found>
TRANSECT_RULE bool find_items(const Tree<T>& tree, const Segment<T>& query, std::size_t least,
                              const Found& found) {
  rules::Walk<T, tree_width, Time> walk;
  rules::TraversalStack<tree_width> stack;
  walk.begin({query, 0}, stack);
  return walk_through(tree, query, walk,
                      [&](std::uint32_t item) { return item < least || found(item); });
}

/// The same, with float32 times first, calling `found(number, item)`. A walk that is redone starts
/// again from number 0. Returns how many there are.
template <class T, class Found>
TRANSECT_RULE std::uint32_t find_all_items(const Tree<T>& tree, const Segment<T>& query,
                                           std::size_t least, const Found& found) {
  std::uint32_t count = 0;
  const auto take = [&](std::uint32_t item) { return found(count++, item); };
  if (find_items<float>(tree, query, least, take)) return count;
  count = 0;
  find_items<T>(tree, query, least, take);
  return count;
}

/// The walk that counts a query's candidates keeps so many. Only one with more is walked again.
constexpr std::uint32_t kept_items = 8;
/// A thread sorts so many of its own. If any query has more, all candidates are sorted together.
constexpr std::uint32_t most_sorted_alone = 32;
/// A walk reports its progress every so many items, to stop once the pass has too many.
constexpr std::uint32_t items_per_report = 256;

TRANSECT_RULE void sort_alone(Match* pairs, std::uint32_t count) {
  for (std::uint32_t i = 1; i < count; ++i) {
    const std::uint32_t item = pairs[i].item;
    std::uint32_t place = i;
    for (; place > 0 && pairs[place - 1].item > item; --place) {
      pairs[place].item = pairs[place - 1].item;
    }
    pairs[place].item = item;
  }
}

}  // namespace

struct WalkTotals {
  std::uint32_t reports;
  std::uint32_t long_lists;
};

template <class T>
void cast_rays(Executor& executor, const Tree<T>& tree, const rules::RayBatch<T>& batch) {
  const SegmentReader<T> rays(batch.rays);
  // The exact level has a kernel of its own, or its registers would be taken from every ray.
  for_each(executor, batch.size, [=] TRANSECT_STEP(std::size_t i) {
    rules::cast_alone<rules::Effort::compensated>(tree, batch, i, rays[i]);
  });
  for_each<80>(executor, batch.size, [=] TRANSECT_STEP(std::size_t i) {
    if (batch.is_left_open(i)) rules::cast_alone<rules::Effort::exact>(tree, batch, i, rays[i]);
  });
}

template <class T>
std::optional<Scratch<Match>> list_candidates(Executor& executor, const Tree<T>& tree,
                                              const detail::Pass<T>& pass, bool self,
                                              const std::uint32_t* order) {
  const SegmentReader<T> queries(pass.queries);
  const std::size_t after_first = std::size_t{pass.first} + 1;
  const std::size_t size = pass.size;
  const std::size_t most = size > 1 ? pass.most_pairs : ~std::size_t{0};
  auto start_array = scratch<std::uint32_t>(executor, size + 1);
  auto kept_array = scratch<std::uint32_t>(executor, size * kept_items);
  Scratch<WalkTotals> total_array = filled(executor, 1, WalkTotals{});
  std::uint32_t* starts = start_array.data();
  std::uint32_t* first_items = kept_array.data();
  WalkTotals* totals = total_array.data();
  for_each(executor, size, [=] TRANSECT_STEP(std::size_t thread) {
    const std::size_t i = order[thread];
    starts[i] = find_all_items(
        tree, queries[i], self ? after_first + i : 0, [&](std::uint32_t k, std::uint32_t item) {
          if (k < kept_items) first_items[k * size + thread] = item;
          if (k == most_sorted_alone) atomic_add(&totals->long_lists, 1);
          return (k + 1) % items_per_report != 0 ||
                 std::size_t{items_per_report} * atomic_add(&totals->reports, 1) <= most;
        });
  });
  number_in_place(executor, start_array);
  const auto [total, walked] = fetch_all(executor, total_of(start_array), totals);
  if (total > most) return std::nullopt;

  auto candidates = scratch<Match>(executor, total);
  Match* pairs = candidates.data();
  for_each(executor, size, [=] TRANSECT_STEP(std::size_t thread) {
    const std::uint32_t i = order[thread];
    const std::uint32_t count = starts[i + 1] - starts[i];
    Match* own = pairs + starts[i];
    if (count <= kept_items) {
      for (std::uint32_t k = 0; k < count; ++k) own[k] = {i, first_items[k * size + thread]};
    } else {
      find_all_items(tree, queries[i], self ? after_first + i : 0,
                     [&](std::uint32_t k, std::uint32_t item) {
                       // A walk that will be redone may find more than was counted.
                       if (k < count) own[k] = {i, item};
                       return true;
                     });
    }
    if (count <= most_sorted_alone) sort_alone(own, count);
  });
  if (walked.long_lists > 0) sort_items(executor, pairs, total, size, 2 * rules::item_limit - 1);
  return candidates;
}

template void cast_rays(Executor&, const Tree<float>&, const rules::RayBatch<float>&);
template void cast_rays(Executor&, const Tree<double>&, const rules::RayBatch<double>&);
template std::optional<Scratch<Match>> list_candidates(Executor&, const Tree<float>&,
                                                       const detail::Pass<float>&, bool,
                                                       const std::uint32_t*);
template std::optional<Scratch<Match>> list_candidates(Executor&, const Tree<double>&,
                                                       const detail::Pass<double>&, bool,
                                                       const std::uint32_t*);

std::unique_ptr<detail::QuerySteps<float, Memory::device>> Device::query_steps(float /*kind*/) {
  return query_steps_on<float>(*this);
}

std::unique_ptr<detail::QuerySteps<double, Memory::device>> Device::query_steps(double /*kind*/) {
  return query_steps_on<double>(*this);
}

}  // namespace transect::TRANSECT_EXECUTOR
