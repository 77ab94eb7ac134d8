#pragma once

#include <optional>

#include "kernels/gpu/aligned_access.hpp"
#include "kernels/index/sort_items.hpp"
#include "kernels/index/tree.hpp"
#include "transect/rules/candidates.hpp"
#include "transect/rules/first_hit.hpp"

// A GPU takes many queries through a tree with a thread for each. See kernels/executor.hpp.
namespace transect::TRANSECT_EXECUTOR {

/// Calls `found(number, item)` for each candidate of a predicate, for as long as that returns true,
/// and returns their count. A walk that is redone in float64 starts again from number 0.
template <class T, class Predicate, class Found>
TRANSECT_RULE std::uint32_t find_items(const Tree<T>& tree, const Predicate& predicate,
                                       const Found& found) {
  std::uint32_t count = 0;
  const auto take = [&](std::uint32_t item, const auto& /*walk*/) {
    return item < predicate.lowest_item || found(count++, item);
  };
  if constexpr (sizeof(T) == 8 && rules::HasCoarseProbe<Predicate>) {
    std::uint32_t visits = 0;
    if (rules::fits_float32(predicate.segment)) {
      rules::query(tree, predicate.coarse_probe(), [&](std::uint32_t item, const auto& walk) {
        return ++visits <= rules::most_coarse_items && take(item, walk);
      });
      if (visits <= rules::most_coarse_items) return count;
      count = 0;
    }
  }
  rules::query(tree, predicate.probe(), take);
  return count;
}

/// The walk that counts a query's candidates keeps so many. Only one with more is walked again.
inline constexpr std::uint32_t kept_items = 8;
/// A thread sorts so many of its own. If any query has more, all candidates are sorted together.
inline constexpr std::uint32_t most_sorted_alone = 32;
/// A walk reports its progress every so many items, to stop once the pass has too many.
inline constexpr std::uint32_t items_per_report = 256;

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

struct WalkTotals {
  std::uint32_t reports;
  std::uint32_t long_lists;
};

template <class Visitor, class T, class Batch>
void visit_all(Executor& executor, const Tree<T>& tree, const Batch& batch) {
  for_each<96>(executor, batch.size, [=] TRANSECT_STEP(std::size_t i) {
    rules::visit_alone<Visitor>(tree, batch, i, batch[i]);
  });
}

template <class First, class Exact, class T, class Batch>
void find_first_hits_with(Executor& executor, const Tree<T>& tree, const Batch& batch) {
  const SegmentReader<T> rays(batch.rays);
  // The exact level has a kernel of its own, or its registers would be taken from every ray.
  for_each(executor, batch.size, [=] TRANSECT_STEP(std::size_t i) {
    rules::visit_alone<First>(tree, batch, i, rays[i]);
  });
  for_each<80>(executor, batch.size, [=] TRANSECT_STEP(std::size_t i) {
    if (batch.is_left_open(i)) rules::visit_alone<Exact>(tree, batch, i, rays[i]);
  });
}

template <template <class, int, rules::Effort> class Visitor, class T, class Batch>
void find_first_hits(Executor& executor, const Tree<T>& tree, const Batch& batch) {
  find_first_hits_with<Visitor<T, tree_width, rules::Effort::compensated>,
                       Visitor<T, tree_width, rules::Effort::exact>>(executor, tree, batch);
}

template <class T, class Predicates>
std::optional<Scratch<Match>> list_candidates(Executor& executor, const Tree<T>& tree,
                                              const detail::Pass& pass,
                                              const Scratch<std::uint32_t>& order_array,
                                              Predicates predicates) {
  if (tree.root == rules::no_branch) return Scratch<Match>();
  const std::uint32_t* order = order_array.data();
  const std::size_t size = pass.size;
  const std::size_t most = pass.most_pairs;
  auto start_array = scratch<std::uint32_t>(executor, size + 1);
  auto kept_array = scratch<std::uint32_t>(executor, size * kept_items);
  Scratch<WalkTotals> total_array = filled(executor, 1, WalkTotals{});
  std::uint32_t* starts = start_array.data();
  std::uint32_t* first_items = kept_array.data();
  WalkTotals* totals = total_array.data();
  for_each(executor, size, [=] TRANSECT_STEP(std::size_t thread) {
    const std::uint32_t i = order[thread];
    starts[i] = find_items(tree, predicates[i], [&](std::uint32_t k, std::uint32_t item) {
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
      find_items(tree, predicates[i], [&](std::uint32_t k, std::uint32_t item) {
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

}  // namespace transect::TRANSECT_EXECUTOR
