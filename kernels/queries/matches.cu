#include "kernels/queries/matches.hpp"

namespace transect::TRANSECT_EXECUTOR {

PassEnd end_of_pass(Executor& executor, const detail::Pass& pass, Pairs candidates,
                    const Scratch<std::uint64_t>& numbers) {
  const std::uint64_t total = fetch(executor, total_of(numbers));
  if (total <= pass.room) return {pass.size, total};
  const std::uint64_t* starts = numbers.data();
  const auto end = tabulate<PassEnd>(executor, 1, [=] TRANSECT_STEP(std::size_t) {
    const std::uint32_t overflowing =
        candidates.data[owner_of(starts, candidates.size, pass.room)].query;
    const std::uint32_t queries = overflowing == 0 && pass.opens_page ? 1 : overflowing;
    return PassEnd{queries, starts[first_not(0, candidates.size, [&](std::size_t i) {
                     return candidates.data[i].query < queries;
                   })]};
  });
  return fetch(executor, end.data());
}

Result<Match> list_matches(Executor& executor, const detail::Pass& pass, Pairs candidates,
                           const std::uint64_t* starts, std::size_t count,
                           rules::Duplicates duplicates, std::size_t items) {
  const std::uint32_t first_query = pass.first;
  Result<Match> array = result<Match>(executor, count);
  Match* pairs = array.data();
  if (duplicates.members == nullptr) {
    for_each(executor, candidates.size, [=] TRANSECT_STEP(std::size_t i) {
      if (starts[i] == starts[i + 1] || starts[i] >= count) return;
      const auto [query, item] = candidates.data[i];
      pairs[starts[i]] = {first_query + query, item};
    });
    return array;
  }
  for_each_run(executor, starts, candidates.size, count,
               [=] TRANSECT_STEP(std::size_t owner, std::size_t first, std::size_t last) {
                 const auto [query, item] = candidates.data[owner];
                 for (std::size_t i = first; i < last; ++i) {
                   // A self join takes the last of the duplicates.
                   const std::size_t duplicate = duplicates.count(item) - (starts[owner + 1] - i);
                   pairs[i] = {first_query + query, duplicates.member(item, duplicate)};
                 }
               });
  sort_items(executor, pairs, count, first_query + pass.size, items);
  return array;
}

}  // namespace transect::TRANSECT_EXECUTOR
