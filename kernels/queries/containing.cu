// The polygons that hold each point are counted, and the last is kept. Only a point with more than
// one goes through the tree again.
#include "kernels/index/tree_order.hpp"
#include "kernels/queries/containing.hpp"
#include "kernels/queries/matches.hpp"
#include "kernels/queries/point_group.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

/// Calls `visit(i, polygon)` for each polygon that holds point i of the group.
template <class Visit>
TRANSECT_STEP void visit_holders(const PointGroup& group, const rules::Cover* covers,
                                 const Visit& visit) {
  for (int i = 0; i < group.size(); ++i) {
    for (std::uint32_t at = group.leaf(i).cover; at != rules::no_cover; at = covers[at].next) {
      visit(i, covers[at].polygon);
    }
  }
  group.visit_borders([&](int i, std::uint32_t polygon) {
    visit(i, polygon);
    return true;
  });
}

struct Tally {
  std::uint32_t count;
  std::uint32_t last;
};

}  // namespace

std::optional<Holders> list_holders(Executor& executor, const rules::LocationTree& regions,
                                    const Point<double>* points, std::size_t size,
                                    std::size_t most) {
  const Scratch<std::uint32_t> order_array = query_order(executor, points, size);
  const std::uint32_t* order = order_array.data();
  const rules::Cover* covers = regions.covers;
  Scratch<Tally> tally_array = scratch<Tally>(executor, size);
  Tally* tallies = tally_array.data();
  Report report(executor, 2);
  std::uint64_t* any_shared = report.slot(0);
  std::uint64_t* any_unsorted = report.slot(1);
  for_each_group(executor, regions, points, order, size,
                 [=] TRANSECT_STEP(const PointGroup& group) {
                   Tally own[PointGroup::most];
                   for (int i = 0; i < group.size(); ++i) own[i] = {0, 0};
                   visit_holders(group, covers, [&](int i, std::uint32_t polygon) {
                     if (own[i].count > 0) atomic_min(any_shared, 0);
                     if (polygon < own[i].last) atomic_min(any_unsorted, 0);
                     own[i] = {own[i].count + 1, polygon};
                   });
                   for (int i = 0; i < group.size(); ++i) tallies[group.number(i)] = own[i];
                 });
  const auto numbers = number<std::uint64_t>(
      executor, size, [=] TRANSECT_STEP(std::size_t i) { return tallies[i].count; });
  const auto [total, shared, unsorted] =
      fetch_all(executor, total_of(numbers), any_shared, any_unsorted);
  if (total > most) return std::nullopt;

  Holders holders{scratch<Match>(executor, total), unsorted == Report::none};
  Match* pairs = holders.pairs.data();
  const std::uint64_t* starts = numbers.data();
  for_each(executor, size, [=] TRANSECT_STEP(std::size_t i) {
    if (tallies[i].count == 1) pairs[starts[i]] = {static_cast<std::uint32_t>(i), tallies[i].last};
  });
  if (shared == Report::none) return holders;

  const Selection again(executor, size,
                        [=] TRANSECT_STEP(std::size_t i) { return tallies[order[i]].count > 1; });
  const std::uint32_t* places = again.places();
  const auto own_order =
      tabulate<std::uint32_t>(executor, fetch(executor, again.count()),
                              [=] TRANSECT_STEP(std::size_t i) { return order[places[i]]; });
  for_each_group(executor, regions, points, own_order.data(), own_order.size(),
                 [=] TRANSECT_STEP(const PointGroup& group) {
                   Match* next[PointGroup::most];
                   for (int i = 0; i < group.size(); ++i) next[i] = pairs + starts[group.number(i)];
                   visit_holders(group, covers, [&](int i, std::uint32_t polygon) {
                     *next[i]++ = {group.number(i), polygon};
                   });
                 });
  return holders;
}

PassResult<> answer(Executor& executor, const detail::PolygonsContaining<executor_memory>& query) {
  const detail::Pass& pass = query.pass;
  auto holders = list_holders(executor, query.regions, query.points, pass.size, pass.most_pairs);
  if (!holders) return std::nullopt;
  Scratch<Match>& pairs = holders->pairs;
  if (!holders->is_sorted) {
    sort_items(executor, pairs.data(), pairs.size(), pass.size, query.polygons);
  }
  return take_matches(executor, pass, {pairs.data(), pairs.size(), 0},
                      tabulate<std::uint64_t>(executor, pairs.size() + 1,
                                              [] TRANSECT_STEP(std::size_t i) { return i; }));
}

}  // namespace transect::TRANSECT_EXECUTOR
