#include <unordered_map>

#include "polygon/box_about.hpp"
#include "polygon/indexed_region.hpp"
#include "polygon/operations.hpp"
#include "polygon/shape_rows.hpp"
#include "polygon/unite.hpp"

namespace transect::polygon {
namespace {

struct Scratch {
  explicit Scratch(const Workers& workers) : combiner(workers) {}

  /// The region of a polygon. It lasts until `valid` is used again.
  Rings region_of(const PolygonView& polygons, std::size_t i, PieceList& valid) {
    valid.clear();
    combiner.add(rings_of(polygons, i)).write(inside_of(polygons.fill), valid);
    return valid.list.rings();
  }

  Combiner combiner;
  PieceList first;
  PieceList second;
  RingList nearby;
};

bool keeps_within_first(Inside rule) { return rule == Inside::both || rule == Inside::first_only; }

}  // namespace

Pieces combine_with_region(const Workers& workers, const PolygonView& polygons,
                           const IndexedRegion& region, Inside rule) {
  const auto work = [&](Scratch& scratch, PieceList& pieces, std::size_t i) {
    const Path vertices = rings_of(polygons, i).vertices();
    if (vertices.empty()) return;
    const Box box = box_about(vertices);
    if (region.is_near(box)) {
      const Rings own = scratch.region_of(polygons, i, scratch.first);
      scratch.nearby.clear();
      region.append_within(box, scratch.nearby);
      scratch.combiner.add(own).add(scratch.nearby.rings(), second_weight).write(rule, pieces);
    } else if (region.holds(vertices[0], vertices[0]) == (rule == Inside::both)) {
      scratch.combiner.add(rings_of(polygons, i)).write(inside_of(polygons.fill), pieces);
    }
  };
  return concatenate(workers, make_pieces<Scratch>(workers, polygons, work));
}

Pieces combine(const Workers& workers, const PolygonView& a, const PolygonView& b, Inside rule) {
  const bool one_serves_all = b.size() != a.size();
  const ShapeRows one = one_serves_all ? valid_rows(workers, b) : ShapeRows();
  if (one_serves_all && keeps_within_first(rule)) {
    return combine_with_region(workers, a, IndexedRegion(one[0], &workers), rule);
  }
  const auto vertices = [&](std::size_t i) {
    return rings_of(a, i).vertices().size() + rings_of(b, one_serves_all ? 0 : i).vertices().size();
  };
  const auto work = [&](Scratch& scratch, PieceList& pieces, std::size_t i) {
    const Rings first = scratch.region_of(a, i, scratch.first);
    const Rings second = one_serves_all ? one[0] : scratch.region_of(b, i, scratch.second);
    scratch.combiner.add(first).add(second, second_weight).write(rule, pieces);
  };
  return concatenate(workers, make_pieces<Scratch>(workers, a.size(), vertices, "polygon", work));
}

Pieces dissolve(const Workers& workers, const PolygonView& polygons,
                std::span<const std::int64_t> groups) {
  const ShapeRows valid = valid_rows(workers, polygons);
  struct Group {
    std::int64_t first;
    std::size_t vertices = 0;
    std::vector<Rings> members{};
  };
  std::vector<Group> found;
  std::unordered_map<std::int64_t, std::size_t> place_of;
  for (std::int64_t i = 0; i < std::ssize(valid.rows()); ++i) {
    const std::size_t place =
        groups.empty() ? 0 : place_of.try_emplace(groups[i], found.size()).first->second;
    if (place == found.size()) found.push_back({i});
    found[place].vertices += valid[i].vertices().size();
    found[place].members.push_back(valid[i]);
  }
  Pieces pieces = concatenate(
      workers, make_pieces<Combiner>(
                   workers, found.size(), [&](std::size_t i) { return found[i].vertices; }, "group",
                   [&](Combiner& combiner, PieceList& list, std::size_t i) {
                     unite(combiner, found[i].members, Borders::shared, list);
                   }));
  for (std::int64_t& source : pieces.source) source = found[source].first;
  return pieces;
}

}  // namespace transect::polygon
