#include <schedules.hpp>

#include "kernels/index/tree_order.hpp"
#include "kernels/queries/matches.hpp"
#include "transect/rules/candidates.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

/// A polygon's first ring among a point's candidates speaks for them all.
Scratch<std::uint64_t> number_ring_matches(Executor& executor,
                                           const detail::PolygonsContaining<executor_memory>& query,
                                           Pairs candidates) {
  const rules::ChainedRings rings = query.rings;
  const std::int64_t* offsets = query.ring_offsets;
  const Point<double>* points = query.points;
  const Match* pairs = candidates.data;
  const auto array =
      tabulate<rules::Enclosure>(executor, candidates.size, [=] TRANSECT_STEP(std::size_t i) {
        const std::uint32_t ring = pairs[i].item;
        return rings.enclosure(offsets[ring], offsets[ring + 1], points[pairs[i].query]);
      });

  const rules::Enclosure* enclosures = array.data();
  const std::uint32_t* polygons = query.ring_polygons;
  const bool even_odd = query.fill == Fill::even_odd;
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

PassResult<std::int32_t> answer(Executor& executor,
                                const detail::PolygonsContaining<executor_memory>& query) {
  const detail::Pass& pass = query.pass;
  const auto listed = list_candidates(executor, tree_of(query.boxes), pass,
                                      query_order(executor, query.points, pass.size),
                                      rules::NearShapes<const Point<double>*>{query.points, 0});
  if (!listed) return std::nullopt;
  const Pairs candidates{listed->data(), listed->size(), 0};
  auto found = take_matches<std::int32_t>(executor, pass, candidates,
                                          number_ring_matches(executor, query, candidates));
  if (!found) return found;
  Match* pairs = found->pairs.data();
  const std::uint32_t* polygons = query.ring_polygons;
  for_each(executor, found->pairs.size(),
           [=] TRANSECT_STEP(std::size_t i) { pairs[i].item = polygons[pairs[i].item]; });
  if (query.lowest_only) {
    found->records = lowest_items(executor, {pairs, found->pairs.size(), pass.first}, pass.size);
    found->pairs = {};
  }
  return found;
}

}  // namespace transect::TRANSECT_EXECUTOR
