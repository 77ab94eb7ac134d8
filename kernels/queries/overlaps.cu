// Two shapes have a common point if two of their edges meet. Otherwise each path is wholly inside
// or outside the other shape, and its first vertex tells which. Pairs of chains settle the first
// question, and the second too where a polygon is one chain; location trees settle the rest.
#include <schedules.hpp>
#include <vector>

#include "kernels/index/tree_order.hpp"
#include "kernels/queries/containing.hpp"
#include "kernels/queries/matches.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

using ShapeJoin = detail::JoinShapes<executor_memory>;

struct ChainProbes {
  rules::Chains chains;
  std::size_t first;
  double small;

  TRANSECT_RULE rules::ChainProbe operator[](std::size_t i) const {
    return {chains[first + i], small};
  }
};

/// Pairs of a query and a polygon, in no order and with repeats.
class Witnesses {
 public:
  explicit Witnesses(std::size_t most) : most_(most) {}

  [[nodiscard]] std::size_t room() const { return most_ - size_; }

  /// False if there are then too many.
  bool add(Scratch<Match> pairs) {
    size_ += pairs.size();
    parts_.push_back(std::move(pairs));
    return size_ <= most_;
  }

  [[nodiscard]] Scratch<Match> sorted(Executor& executor, std::size_t queries,
                                      std::size_t polygons) const {
    const int item_bits = bits_for(polygons);
    Scratch<SortKey> array = scratch<SortKey>(executor, size_);
    SortKey* out = array.data();
    for (const Scratch<Match>& part : parts_) {
      const Match* pairs = part.data();
      for_each(executor, part.size(), [=] TRANSECT_STEP(std::size_t i) {
        out[i] = {std::uint64_t{pairs[i].query} << item_bits | pairs[i].item, 0};
      });
      out += part.size();
    }
    if (size_ > 0) sort(executor, array, {bits_for(queries) + item_bits});
    const SortKey* keys = array.data();
    return tabulate<Match>(executor, size_, [=] TRANSECT_STEP(std::size_t i) {
      return Match{static_cast<std::uint32_t>(keys[i].major >> item_bits),
                   static_cast<std::uint32_t>(keys[i].major) & ((1U << item_bits) - 1)};
    });
  }

 private:
  std::vector<Scratch<Match>> parts_;
  std::size_t size_ = 0;
  std::size_t most_;
};

/// The shapes of the pairs of chains that overlap, without most repeats.
Scratch<Match> overlapping(Executor& executor, rules::Chains queries, rules::Chains index,
                           Pairs candidates) {
  constexpr int lanes = executor_memory == Memory::host ? 4 : 2;
  constexpr std::uint32_t apart = ~std::uint32_t{0};
  const auto array = tabulate<Match>(executor, candidates.size, [=] TRANSECT_STEP(std::size_t i) {
    // An index's chains lie anywhere in memory. Each load here needs the one before.
    constexpr std::size_t ahead = 8;
    if (executor_memory == Memory::host && i + 2 * ahead < candidates.size) {
      prefetch(index.chains[candidates.data[i + 2 * ahead].item]);
      prefetch(index.boxes[candidates.data[i + 2 * ahead].item]);
      const rules::Chain next = index.chains[candidates.data[i + ahead].item];
      for (std::uint32_t at = next.first; at <= next.last; at += 4) prefetch(index.vertices[at]);
    }
    const std::uint32_t own = candidates.first + candidates.data[i].query;
    const std::uint32_t other = candidates.data[i].item;
    return Match{queries.chains[own].shape, rules::chains_overlap<lanes>(queries[own], index[other])
                                                ? index.chains[other].shape
                                                : apart};
  });
  const Match* pairs = array.data();
  const Selection kept_pairs(executor, candidates.size, [=] TRANSECT_STEP(std::size_t i) {
    return pairs[i].item != apart &&
           (i == 0 || pairs[i].item != pairs[i - 1].item || pairs[i].query != pairs[i - 1].query);
  });
  const std::uint32_t* places = kept_pairs.places();
  return tabulate<Match>(executor, fetch(executor, kept_pairs.count()),
                         [=] TRANSECT_STEP(std::size_t i) { return pairs[places[i]]; });
}

/// Takes as many chains at a time as have room for their candidates, since one query may have any
/// number. False if there are too many witnesses.
bool add_overlapping_chains(Executor& executor, const ShapeJoin& join, Witnesses& witnesses) {
  const rules::Chains queries = join.queries.shapes.view();
  const std::size_t count = join.queries.shapes.chains.size();
  const std::size_t most = pairs_per_pass(executor);
  for (std::size_t first = 0, size = rules::greater<std::size_t>(most / 16, 1); first < count;) {
    size = rules::lesser(size, count - first);
    const auto boxes = Segments<double>(std::span(queries.boxes + first, size)).columns();
    const auto listed = list_candidates(executor, tree_of(join.index.shapes.boxes),
                                        {0, size, size > 1 ? most : ~std::size_t{0}, 0, false},
                                        query_order(executor, boxes, size),
                                        ChainProbes{queries, first, join.reach});
    if (!listed) {
      size = (size + 3) / 4;
      continue;
    }
    const Pairs candidates{listed->data(), listed->size(), static_cast<std::uint32_t>(first)};
    if (!witnesses.add(overlapping(executor, queries, join.index.shapes.view(), candidates))) {
      return false;
    }
    first += size;
    size = rules::clamped<std::size_t>(size * most / 2 / (listed->size() + 1), 1, most);
  }
  return true;
}

/// Adds the paths of one operand that start in a polygon of the other. False if there are too many.
bool add_held_paths(Executor& executor, const ShapeJoin::Operand& inner,
                    const ShapeJoin::Operand& outer, bool inner_is_query, Witnesses& witnesses) {
  const std::size_t count = inner.shapes.paths.size();
  if (!outer.regions || count == 0) return true;
  const rules::Chain* paths = inner.shapes.paths.data();
  const Point<double>* vertices = inner.shapes.vertices.data();
  const Box bounds = outer.regions->bounds;
  const Selection near(executor, count, [=] TRANSECT_STEP(std::size_t i) {
    return paths[i].first < paths[i].last &&
           rules::PlainPoint{vertices[paths[i].first]}.is_within(bounds);
  });
  const std::uint32_t* places = near.places();
  const auto starts = tabulate<Point<double>>(
      executor, fetch(executor, near.count()),
      [=] TRANSECT_STEP(std::size_t i) { return vertices[paths[places[i]].first]; });
  if (starts.size() == 0) return true;
  auto holders =
      list_holders(executor, *outer.regions, starts.data(), starts.size(), witnesses.room());
  if (!holders) return false;
  Match* pairs = holders->pairs.data();
  for_each(executor, holders->pairs.size(), [=] TRANSECT_STEP(std::size_t i) {
    const std::uint32_t shape = paths[places[pairs[i].query]].shape;
    pairs[i] = inner_is_query ? Match{shape, pairs[i].item} : Match{pairs[i].item, shape};
  });
  return witnesses.add(std::move(holders->pairs));
}

}  // namespace

PassResult<> answer(Executor& executor, const ShapeJoin& query) {
  const detail::Pass& pass = query.pass;
  // Repeats do not count against a page, so a small one may hold more of them.
  Witnesses witnesses(rules::greater(pass.most_pairs, pairs_per_pass(executor) / 64));
  if (!add_held_paths(executor, query.queries, query.index, true, witnesses) ||
      !add_held_paths(executor, query.index, query.queries, false, witnesses) ||
      !add_overlapping_chains(executor, query, witnesses)) {
    return std::nullopt;
  }
  const Scratch<Match> array = witnesses.sorted(executor, pass.size, query.index.count);
  const Match* pairs = array.data();
  auto found = take_matches(
      executor, pass, {pairs, array.size(), 0},
      number<std::uint64_t>(executor, array.size(), [=] TRANSECT_STEP(std::size_t i) {
        return i == 0 || pairs[i].item != pairs[i - 1].item || pairs[i].query != pairs[i - 1].query;
      }));
  if (found)
    found->pairs_held = rules::greater(found->pairs_held, query.queries.shapes.chains.size());
  return found;
}

}  // namespace transect::TRANSECT_EXECUTOR
