#include "transect/booleans.hpp"

#include <string>

#include "backend/context_state.hpp"
#include "polygon/batch.hpp"
#include "polygon/indexed_region.hpp"
#include "polygon/operations.hpp"
#include "transect/polygon_index.hpp"

namespace transect {

using polygon::Inside;

namespace {

/// Says which of two batches a bad polygon is in.
void check_operand(const PolygonView& polygons, const char* name) {
  try {
    polygon::check(polygons);
  } catch (const InvalidInput& error) {
    throw InvalidInput(std::string("in ") + name + ", " + error.what());
  }
}

Pieces row_by_row(const Context& context, const PolygonView& a, const PolygonView& b, Inside rule) {
  if (b.size() != a.size() && b.size() != 1) {
    throw InvalidInput("a has " + std::to_string(a.size()) +
                       " polygons, so b needs as many, or one, not " + std::to_string(b.size()) +
                       "; overlay takes any two layers");
  }
  check_operand(a, "a");
  check_operand(b, "b");
  return polygon::combine(detail::workers_of(context), a, b, rule);
}

}  // namespace

Pieces intersection(const Context& context, const PolygonView& a, const PolygonView& b) {
  return row_by_row(context, a, b, Inside::both);
}

Pieces union_of(const Context& context, const PolygonView& a, const PolygonView& b) {
  return row_by_row(context, a, b, Inside::positive);
}

Pieces difference(const Context& context, const PolygonView& a, const PolygonView& b) {
  return row_by_row(context, a, b, Inside::first_only);
}

Pieces symmetric_difference(const Context& context, const PolygonView& a, const PolygonView& b) {
  return row_by_row(context, a, b, Inside::either_only);
}

OverlayPieces overlay(const Context& context, const PolygonView& a, const PolygonView& b,
                      Overlay how) {
  check_operand(a, "a");
  check_operand(b, "b");
  const Workers& workers = detail::workers_of(context);
  const Context on_cpu({Backend::cpu, workers.threads(), workers.instruction_set()});
  const Matches<> matches = PolygonIndex(on_cpu, b).join(a);
  Array<polygon::RowPair> pairs;
  for (const auto [query, item] : matches.pairs) pairs.push_back({query, item});
  return polygon::overlay(workers, a, b, pairs, how);
}

Pieces dissolve(const Context& context, const PolygonView& polygons,
                std::span<const std::int64_t> groups) {
  if (!groups.empty() && groups.size() != polygons.size()) {
    throw InvalidInput(std::to_string(polygons.size()) + " polygons need as many groups, not " +
                       std::to_string(groups.size()));
  }
  return polygon::dissolve(detail::workers_of(context), polygons, groups);
}

CropRegion::CropRegion(const Context& context, const PolygonView& polygons) {
  check_operand(polygons, "the region");
  const Pieces whole = dissolve(context, polygons);
  region_ = std::make_shared<polygon::IndexedRegion>(
      polygon::Rings{whole.coords, whole.ring_offsets}, &detail::workers_of(context));
}

Pieces CropRegion::crop(const Context& context, const PolygonView& polygons) const {
  return polygon::combine_with_region(detail::workers_of(context), polygons, *region_,
                                      Inside::both);
}

LinePieces CropRegion::crop(const Context& context, const LinesView& lines) const {
  return polygon::crop(detail::workers_of(context), {lines.coords, lines.offsets}, *region_);
}

}  // namespace transect
