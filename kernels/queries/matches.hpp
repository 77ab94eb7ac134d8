#pragma once

#include "kernels/index/sort_items.hpp"
#include "kernels/index/tree.hpp"
#include "kernels/queries/queries.hpp"

// From a tree's candidates to the matches of a pass. A query lists its candidates, numbers the
// matches that each gives by its exact rule, and takes those.
namespace transect::TRANSECT_EXECUTOR {

/// Pairs whose queries are numbered from `first`.
struct Pairs {
  const Match* data;
  std::size_t size;
  std::uint32_t first;
};

template <class T>
SegmentColumns<T> columns_of(const Scratch<Segment<T>>& segments) {
  return Segments<T>(std::span(segments.data(), segments.size())).columns();
}

template <class T>
Scratch<Segment<T>> queries_of(Executor& executor, SegmentColumns<T> queries, Pairs pairs) {
  return tabulate<Segment<T>>(executor, pairs.size, [=] TRANSECT_STEP(std::size_t i) {
    return queries[pairs.data[i].query - pairs.first];
  });
}

template <class T>
Scratch<Segment<T>> walls_of(Executor& executor, Tree<T> tree, Pairs pairs) {
  return tabulate<Segment<T>>(executor, pairs.size, [=] TRANSECT_STEP(std::size_t i) {
    return tree.items[tree.duplicates.member(pairs.data[i].item, 0)];
  });
}

/// A record for each pair, from `run(pairs, queries, out)` on as many at a time as suit the
/// executor.
template <class Record, class T, class Run>
Result<Record> run_on_pairs(Executor& executor, SegmentColumns<T> queries, Pairs all,
                            const Run& run) {
  Result<Record> records = result<Record>(executor, all.size);
  const std::size_t per_run = items_per_pass(executor) / 4;
  for (std::size_t first = 0; first < all.size; first += per_run) {
    const Pairs pairs{all.data + first, rules::lesser(per_run, all.size - first), all.first};
    run(pairs, columns_of(queries_of(executor, queries, pairs)), records.data() + first);
  }
  return records;
}

/// The rule of a `PairBatch` for each pair of a segment and a wall.
template <class Record, class T>
Result<Record> meet_walls(Executor& executor, const Tree<T>& tree, SegmentColumns<T> segments,
                          Pairs all) {
  return run_on_pairs<Record>(
      executor, segments, all, [&](Pairs pairs, SegmentColumns<T> queries, Record* out) {
        const Scratch<Segment<T>> walls = walls_of(executor, tree, pairs);
        executor.run(rules::PairBatch<T, Record>{queries, columns_of(walls), out, pairs.size});
      });
}

/// Numbers the matches of the candidates that `accepts(i)`. A long wall counts once, and a set of
/// duplicates for each of its walls; if `self`, only for those after the query.
template <class Accepts>
Scratch<std::uint64_t> number_wall_matches(Executor& executor, rules::Duplicates duplicates,
                                           const detail::Pass& pass, Pairs candidates, bool self,
                                           Accepts accepts) {
  const std::uint32_t first = pass.first;
  return number<std::uint64_t>(executor, candidates.size, [=] TRANSECT_STEP(std::size_t i) {
    const Match pair = candidates.data[i];
    const Match before = candidates.data[i - (i > 0 ? 1 : 0)];
    const bool again = (i > 0) & (before.query == pair.query) & (before.item == pair.item);
    std::size_t count = duplicates.count(pair.item);
    if (count > 1 && self) {
      count -= first_not(0, count, [&](std::size_t duplicate) {
        return duplicates.member(pair.item, duplicate) <= first + pair.query;
      });
    }
    return count * static_cast<std::size_t>(accepts(i) & !again);
  });
}

/// How many queries of a pass fit its room, and their matches, of which candidate i has those from
/// `numbers[i]` on. Waits.
struct PassEnd {
  std::size_t queries;
  std::uint64_t matches;
};
[[nodiscard]] PassEnd end_of_pass(Executor& executor, const detail::Pass& pass, Pairs candidates,
                                  const Scratch<std::uint64_t>& numbers);

/// The first `count` of those matches, among so many items.
[[nodiscard]] Result<Match> list_matches(Executor& executor, const detail::Pass& pass,
                                         Pairs candidates, const std::uint64_t* starts,
                                         std::size_t count, rules::Duplicates duplicates,
                                         std::size_t items);

/// Both of those: all that a pass gives but its records.
template <class Record = detail::NoRecord>
PassResult<Record> take_matches(Executor& executor, const detail::Pass& pass, Pairs candidates,
                                const Scratch<std::uint64_t>& starts,
                                rules::Duplicates duplicates = {}, std::size_t items = 0) {
  const PassEnd end = end_of_pass(executor, pass, candidates, starts);
  if (end.matches > pass.most_pairs) return std::nullopt;
  PassResult<Record> found(std::in_place, end.queries, end.matches,
                           rules::greater<std::size_t>(candidates.size, end.matches));
  found->pairs =
      list_matches(executor, pass, candidates, starts.data(), end.matches, duplicates, items);
  return found;
}

}  // namespace transect::TRANSECT_EXECUTOR
