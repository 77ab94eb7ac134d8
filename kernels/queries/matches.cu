// From the tree's candidates to matches. The candidates of a pass are gathered into a row-by-row
// batch, so that the exact rules run on them as they do on any other.
#include "kernels/index/tree_order.hpp"
#include "kernels/primitives/numbering.hpp"
#include "kernels/queries/matches.hpp"
#include "kernels/queries/walks.hpp"
#include "transect/rules/batch.hpp"
#include "transect/rules/winding.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

using detail::Indexed;
using detail::Pass;
using detail::SearchOptions;
using detail::Wanted;

/// Pairs whose queries are numbered from `first`.
struct Pairs {
  const Match* data;
  std::size_t size;
  std::uint32_t first;
};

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

Scratch<std::uint32_t> items_of(Executor& executor, Pairs pairs) {
  return tabulate<std::uint32_t>(executor, pairs.size,
                                 [=] TRANSECT_STEP(std::size_t i) { return pairs.data[i].item; });
}

template <class T>
SegmentColumns<T> columns_of(const Scratch<Segment<T>>& segments) {
  return Segments<T>(std::span(segments.data(), segments.size())).columns();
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

/// `Record` is `Relation` or `Intersection<T>`.
template <class Record, class T>
Result<Record> meet_walls(Executor& executor, const Index<T>& index, const Pass<T>& pass,
                          Pairs all) {
  return run_on_pairs<Record>(
      executor, pass.queries, all, [&](Pairs pairs, SegmentColumns<T> queries, Record* out) {
        const Scratch<Segment<T>> walls = walls_of(executor, tree_of(index), pairs);
        executor.run(rules::PairBatch<T, Record>{queries, columns_of(walls), out, pairs.size});
      });
}

template <class T>
Result<Clip<T>> clip_polygons(Executor& executor, const Index<T>& index, const Pass<T>& pass,
                              Pairs all) {
  const rules::ConvexEdges<T> polygons{index.edges.data(), index.edge_numbers.data(),
                                       index.edge_offsets.data(),
                                       static_cast<std::uint32_t>(index.items.size())};
  return run_on_pairs<Clip<T>>(
      executor, pass.queries, all, [&](Pairs pairs, SegmentColumns<T> queries, Clip<T>* out) {
        const Scratch<std::uint32_t> which = items_of(executor, pairs);
        executor.run(rules::ClipBatch<T>{queries, polygons, which.data(), out, pairs.size});
      });
}

// Each of these numbers the matches that each candidate gives.

template <class T>
Scratch<std::uint64_t> number_wall_matches(Executor& executor, const Index<T>& index,
                                           const SearchOptions& options, const Pass<T>& pass,
                                           Pairs candidates) {
  const Result<Relation> array = meet_walls<Relation>(executor, index, pass, candidates);
  const Relation* relations = array.data();
  const rules::Duplicates duplicates = tree_of(index).duplicates;
  const std::uint32_t first = pass.first;
  return number<std::uint64_t>(executor, candidates.size, [=] TRANSECT_STEP(std::size_t i) {
    const Match pair = candidates.data[i];
    const Match before = candidates.data[i - (i > 0 ? 1 : 0)];
    const bool again = (i > 0) & (before.query == pair.query) & (before.item == pair.item);
    std::size_t count = duplicates.count(pair.item);
    if (count > 1 && options.self) {
      count -= first_not(0, count, [&](std::size_t duplicate) {
        return duplicates.member(pair.item, duplicate) <= first + pair.query;
      });
    }
    return count * static_cast<std::size_t>(options.relations.contains(relations[i]) & !again);
  });
}

template <class T>
Scratch<std::uint64_t> number_clip_matches(Executor& executor, const Index<T>& index,
                                           const Pass<T>& pass, Pairs candidates) {
  const Result<Clip<T>> array = clip_polygons(executor, index, pass, candidates);
  const Clip<T>* clips = array.data();
  return number<std::uint64_t>(executor, candidates.size, [=] TRANSECT_STEP(std::size_t i) {
    return clips[i].status == ClipStatus::hit;
  });
}

/// A polygon's first ring among a point's candidates speaks for them all.
Scratch<std::uint64_t> number_ring_matches(Executor& executor, const Index<double>& index,
                                           const Pass<double>& pass, Pairs candidates) {
  const rules::ChainedRings rings{index.vertices.data(),
                                  static_cast<std::int64_t>(index.vertices.size()),
                                  index.chain_boxes.data()};
  const std::int64_t* offsets = index.ring_offsets.data();
  const SegmentColumns<double> points = pass.queries;
  const Match* pairs = candidates.data;
  const auto array =
      tabulate<rules::Enclosure>(executor, candidates.size, [=] TRANSECT_STEP(std::size_t i) {
        const std::uint32_t ring = pairs[i].item;
        return rings.enclosure(offsets[ring], offsets[ring + 1], points[pairs[i].query].start);
      });

  const rules::Enclosure* enclosures = array.data();
  const std::uint32_t* polygons = index.ring_polygons.data();
  const bool even_odd = index.fill == Fill::even_odd;
  return number<std::uint64_t>(executor, candidates.size, [=] TRANSECT_STEP(std::size_t i) {
    const auto belongs = [&](std::size_t other) {
      return pairs[other].query == pairs[i].query &&
             polygons[pairs[other].item] == polygons[pairs[i].item];
    };
    if (i > 0 && belongs(i - 1)) return false;
    int winding = 0;
    for (std::size_t ring = i; ring < candidates.size && belongs(ring); ++ring) {
      if (enclosures[ring].on_ring) return true;
      winding += enclosures[ring].winding;
    }
    return rules::is_filled(winding, even_odd);
  });
}

template <class T>
Scratch<std::uint64_t> number_matches(Executor& executor, const Index<T>& index,
                                      const SearchOptions& options, const Pass<T>& pass,
                                      Pairs candidates) {
  if constexpr (std::is_same_v<T, double>) {
    if (index.kind == Indexed::rings) return number_ring_matches(executor, index, pass, candidates);
  }
  return index.kind == Indexed::walls
             ? number_wall_matches(executor, index, options, pass, candidates)
             : number_clip_matches(executor, index, pass, candidates);
}

struct PageEnd {
  std::size_t queries;
  std::uint64_t matches;
};

/// For a pass with more matches than room.
PageEnd end_of_page(Executor& executor, Pairs candidates, const std::uint64_t* starts,
                    std::size_t room, bool opens_page) {
  const auto end = tabulate<PageEnd>(executor, 1, [=] TRANSECT_STEP(std::size_t) {
    const std::uint32_t overflowing =
        candidates.data[owner_of(starts, candidates.size, room)].query;
    const std::uint32_t queries = overflowing == 0 && opens_page ? 1 : overflowing;
    return PageEnd{queries, starts[first_not(0, candidates.size, [&](std::size_t i) {
                     return candidates.data[i].query < queries;
                   })]};
  });
  return fetch(executor, end.data());
}

/// The first `count` matches. A ring stands for its polygon.
template <class T>
Result<Match> list_matches(Executor& executor, const Index<T>& index, const Pass<T>& pass,
                           Pairs candidates, const std::uint64_t* starts, std::size_t count) {
  const std::uint32_t first_query = pass.first;
  const rules::Duplicates duplicates = tree_of(index).duplicates;
  const std::uint32_t* polygons = index.ring_polygons.data();
  Result<Match> array = result<Match>(executor, count);
  Match* pairs = array.data();
  if (duplicates.members == nullptr) {
    for_each(executor, candidates.size, [=] TRANSECT_STEP(std::size_t i) {
      if (starts[i] == starts[i + 1] || starts[i] >= count) return;
      const auto [query, item] = candidates.data[i];
      pairs[starts[i]] = {first_query + query, polygons != nullptr ? polygons[item] : item};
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
  sort_items(executor, pairs, count, first_query + pass.size, index.items.size());
  return array;
}

Result<std::int32_t> lowest_items(Executor& executor, Pairs pairs, std::size_t queries) {
  Result<std::int32_t> array = kept(filled(executor, queries, std::int32_t{-1}));
  std::int32_t* lowest = array.data();
  for_each(executor, pairs.size, [=] TRANSECT_STEP(std::size_t i) {
    const auto [query, item] = pairs.data[i];
    if (i > 0 && pairs.data[i - 1].query == query) return;
    lowest[query - pairs.first] = static_cast<std::int32_t>(item);
  });
  return array;
}

}  // namespace

template <class T>
std::optional<detail::Found<T, executor_memory>> find_matches(Executor& executor,
                                                              const Index<T>& index,
                                                              const SearchOptions& options,
                                                              const Pass<T>& pass) {
  const Tree<T> tree = tree_of(index);
  std::optional<Scratch<Match>> listed = Scratch<Match>();
  if (tree.root != rules::no_branch) {
    listed = list_candidates(executor, tree, pass, options.self,
                             query_order(executor, pass.queries, pass.size).data());
  }
  if (!listed) return std::nullopt;
  const Pairs candidates{listed->data(), listed->size(), 0};
  const auto numbers = number_matches(executor, index, options, pass, candidates);
  const std::uint64_t* starts = numbers.data();
  const std::uint64_t total = fetch(executor, total_of(numbers));
  const PageEnd end = total <= pass.room
                          ? PageEnd{pass.size, total}
                          : end_of_page(executor, candidates, starts, pass.room, pass.opens_page);

  detail::Found<T, executor_memory> found{end.queries, end.matches, candidates.size};
  if (options.wanted == Wanted::count) return found;
  found.pairs_held = rules::greater<std::size_t>(found.pairs_held, found.count);
  if (found.pairs_held > pass.most_pairs && pass.size > 1) return std::nullopt;
  found.pairs = list_matches(executor, index, pass, candidates, starts, found.count);
  const Pairs pairs{found.pairs.data(), found.pairs.size(), pass.first};
  if (options.wanted == Wanted::lowest_items) {
    found.lowest_items = lowest_items(executor, pairs, pass.size);
  } else if (options.wanted == Wanted::records && index.kind == Indexed::walls) {
    found.intersections = meet_walls<Intersection<T>>(executor, index, pass, pairs);
  } else if (options.wanted == Wanted::records) {
    found.clips = clip_polygons(executor, index, pass, pairs);
  }
  return found;
}

template std::optional<detail::Found<float, executor_memory>> find_matches(Executor&,
                                                                           const Index<float>&,
                                                                           const SearchOptions&,
                                                                           const Pass<float>&);
template std::optional<detail::Found<double, executor_memory>> find_matches(Executor&,
                                                                            const Index<double>&,
                                                                            const SearchOptions&,
                                                                            const Pass<double>&);

}  // namespace transect::TRANSECT_EXECUTOR
