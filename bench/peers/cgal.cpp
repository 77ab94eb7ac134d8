#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/box_intersection_d.h>

#include "peers/item_rows.hpp"
#include "peers/peers.hpp"
#include "peers/query_peers.hpp"

namespace transect::bench {
namespace {

using Kernel = CGAL::Exact_predicates_inexact_constructions_kernel;
using Bounds = CGAL::Box_intersection_d::Box_with_handle_d<double, 2, const Segment<double>*>;

template <class T>
Kernel::Segment_2 converted(const Segment<T>& segment) {
  return {Kernel::Point_2(segment.start.x, segment.start.y),
          Kernel::Point_2(segment.end.x, segment.end.y)};
}

constexpr auto meet = [](const auto& ab, const auto& cd) -> bool {
  return CGAL::do_intersect(converted(ab), converted(cd));
};

std::vector<Bounds> bounds_of(const std::vector<Segment<double>>& segments) {
  std::vector<Bounds> boxes;
  boxes.reserve(segments.size());
  for (const auto& segment : segments) boxes.emplace_back(converted(segment).bbox(), &segment);
  return boxes;
}

}  // namespace

void add_cgal_rows() { add_exact_classify_rows("CGAL", 15, meet); }

std::vector<Match> join_with_cgal(const JoinInput<double>& input) {
  const bool self = input.queries.empty();
  std::vector<Bounds> walls = bounds_of(input.walls);
  std::vector<Bounds> queries = bounds_of(input.queries);
  std::vector<Match> pairs;
  const auto test = [&](const Bounds& query, const Bounds& wall) {
    if (!meet(*query.handle(), *wall.handle())) return;
    Match pair{
        static_cast<std::uint32_t>(query.handle() - (self ? input.walls : input.queries).data()),
        static_cast<std::uint32_t>(wall.handle() - input.walls.data())};
    if (self && pair.query > pair.item) std::swap(pair.query, pair.item);
    pairs.push_back(pair);
  };
  constexpr std::ptrdiff_t cutoff = 1000;  // Ranges of fewer boxes are scanned.
  if (self) {
    CGAL::box_self_intersection_d(walls.begin(), walls.end(), test, cutoff);
  } else {
    CGAL::box_intersection_d(queries.begin(), queries.end(), walls.begin(), walls.end(), test,
                             cutoff);
  }
  return pairs;
}

}  // namespace transect::bench
