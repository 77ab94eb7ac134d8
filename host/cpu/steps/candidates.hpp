#pragma once

#include <atomic>
#include <numeric>
#include <optional>
#include <vector>

#include "descent.hpp"

namespace transect::cpu::steps {

/// Takes one group of queries. Puts each one's number of candidates into `counts`, and returns the
/// candidates query by query.
template <class Group, class Predicates>
std::optional<Buffer<Match>> take_group(Group& descent, const Predicates& predicates,
                                        std::span<const std::uint32_t> queries, std::size_t most,
                                        std::uint32_t* counts) {
  for (std::size_t i = 0; i < queries.size(); ++i) descent.set_query(i, predicates[queries[i]]);
  if (!descent.run(queries.size(), most)) return std::nullopt;

  std::uint32_t places[Group::group_size];
  std::fill_n(places, queries.size(), 0);
  for (const Visit& visit : descent.items()) ++places[visit.query];
  for (std::size_t i = 0; i < queries.size(); ++i) counts[queries[i]] = places[i];
  std::exclusive_scan(places, places + queries.size(), places, 0U);
  Buffer<Match> pairs(descent.items().size());
  for (const Visit& visit : descent.items()) {
    pairs[places[visit.query]++] = {queries[visit.query], rules::index_of(visit.to)};
  }
  return pairs;
}

/// Most queries' items are in order already, so only those are sorted that show a fall.
inline void sort_each_query(std::span<Match> pairs) {
  for (std::size_t i = 1; i < pairs.size(); ++i) {
    const std::uint32_t query = pairs[i].query;
    if ((query != pairs[i - 1].query) | (pairs[i].item >= pairs[i - 1].item)) continue;
    std::size_t first = i - 1;
    while (first > 0 && pairs[first - 1].query == query) --first;
    while (i < pairs.size() && pairs[i].query == query) ++i;
    std::ranges::sort(pairs.subspan(first, i - first), {}, &Match::item);
  }
}

template <class T, class Predicates>
std::optional<Scratch<Match>> list_candidates(Executor& executor, const Tree<T>& tree,
                                              const detail::Pass& pass,
                                              const Scratch<std::uint32_t>& order,
                                              const Predicates& predicates) {
  using Group = Descent<T, decltype(predicates[0])>;
  if (tree.root == rules::no_branch) return Scratch<Match>();
  const Workers& workers = executor.workers;
  const std::size_t per_group =
      std::clamp<std::size_t>(pass.size / workers.threads(), 1, Group::group_size);
  const std::size_t most = pass.most_pairs;
  std::vector<Buffer<Match>> groups((pass.size + per_group - 1) / per_group);
  Buffer<std::uint32_t> starts(pass.size);
  std::atomic<std::size_t> total = 0;
  workers.for_ranges(groups.size(), 1, [&](std::size_t begin, std::size_t end) {
    vectorised(workers.instruction_set(), [&] {
      Group descent(tree);
      for (std::size_t group = begin; group < end && total <= most; ++group) {
        const std::size_t first = group * per_group;
        auto pairs = take_group(descent, predicates,
                                {order.data() + first, std::min(per_group, pass.size - first)},
                                most, starts.data());
        total += pairs ? pairs->size() : most + 1;
        if (pairs) groups[group] = std::move(*pairs);
      }
    });
  });
  if (total > most) return std::nullopt;

  prefix_sum(executor, starts.data(), pass.size);
  Scratch<Match> all = scratch<Match>(executor, total);
  workers.for_ranges(groups.size(), 16, [&](std::size_t begin, std::size_t end) {
    for (Buffer<Match>& group : std::span(groups).subspan(begin, end - begin)) {
      sort_each_query(group);
      for (const Match pair : group) all.data()[starts[pair.query]++] = pair;
    }
  });
  return all;
}

}  // namespace transect::cpu::steps
