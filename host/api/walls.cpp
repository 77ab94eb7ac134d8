#include "transect/walls.hpp"

#include <vector>

#include "api/index_state.hpp"
#include "api/lengths.hpp"
#include "api/paging.hpp"
#include "api/point_matrix.hpp"
#include "api/point_records.hpp"

namespace transect {
namespace {

using detail::Index;
using detail::IndexState;
using detail::JoinOutput;

template <class T, class Hit>
void first_hits_in_chunks(detail::Bus& bus, const Index<T, Memory::device>& walls,
                          const rules::RayBatch<T, Hit>& whole) {
  std::vector inputs{detail::host_column(Segments<T>(whole.rays, whole.size))};
  const auto send = [&](const auto* array) {
    if (array != nullptr) inputs.push_back({sizeof *array, array});
  };
  send(whole.start);
  send(whole.ignore);
  send(whole.radii);
  const bool first_hit = whole.hits != nullptr;
  bus.run_in_chunks(
      whole.size, inputs, first_hit ? static_cast<void*>(whole.hits) : whole.blocked,
      first_hit ? sizeof(Hit) : 1, [&](detail::Gpu& gpu, const detail::Chunk& chunk) {
        std::size_t input = 0;
        const auto sent = [&]<class Item>(const Item* array) {
          return array != nullptr ? static_cast<const Item*>(chunk.inputs[++input]) : nullptr;
        };
        gpu.query_steps()->answer(detail::FirstHits<T, Hit, Memory::device>{
            walls,
            {chunk.segments<T>(0), chunk.size, sent(whole.start), sent(whole.ignore),
             first_hit ? static_cast<Hit*>(chunk.out) : nullptr,
             static_cast<std::uint8_t*>(chunk.out), whole.radius, sent(whole.radii)}});
      });
}

/// `batch` has only its outputs and radii so far.
template <class T, class Hit, Memory Where>
void first_hits(IndexState<T>& state, const BasicSegments<T, Where>& rays,
                const RayOptions<T, Where>& options, std::size_t outputs,
                rules::RayBatch<T, Hit> batch) {
  detail::require_length(rays.size(), outputs, "places for results");
  const auto if_given = [&](const auto& array, const char* what) {
    if (array.size() != 0) detail::require_length(rays.size(), array.size(), what);
    return array.size() != 0 ? array.data() : nullptr;
  };
  batch.rays = rays.columns();
  batch.size = rays.size();
  batch.start = if_given(options.start, "start parameters");
  batch.ignore = if_given(options.ignore, "walls to ignore");
  const detail::CheckSegments<T, Where> check{batch.rays, batch.size, batch.start, batch.radii};
  if (const auto invalid = state.template steps<Where>().answer(check)) {
    detail::refuse_invalid(
        "ray", *invalid,
        std::string(batch.start != nullptr ? ", or a start that is neither 0 nor within 2^-200..1"
                                           : "") +
            (batch.radii != nullptr ? ", or a radius that is neither 0 nor at least 2^-200" : ""));
  }
  state.template run<Where>(
      rays.size(), static_cast<double>(rays.size() * (sizeof(Segment<T>) + sizeof(Hit))),
      [&]<Memory Side>(const Index<T, Side>& walls) {
        if constexpr (Side == Where) {
          state.template steps<Side>().answer(detail::FirstHits<T, Hit, Side>{walls, batch});
        } else {
          first_hits_in_chunks(state.context().state().bus(), walls, batch);
        }
      });
}

template <class T, Memory Where>
detail::Found<Where, Intersection<T>> join_walls(IndexState<T>& state,
                                                 const BasicSegments<T, Where>& segments, bool self,
                                                 RelationMask relations, JoinOutput output,
                                                 const Page& page = {}) {
  if (relations.contains(Relation::disjoint) || relations.contains(Relation::invalid)) {
    throw InvalidInput(
        "a join finds pairs that meet, so it cannot select disjoint or invalid ones");
  }
  return detail::search<Where>(
      state, segments.columns(), segments.size(), self ? nullptr : "segment", page,
      [&]<Memory Side>(const Index<T, Side>& walls, const SegmentColumns<T>& own,
                       const detail::Pass& pass) {
        return detail::JoinWalls<T, Side>{walls, own, pass, relations, self, output};
      });
}

template <class T, Memory Where>
MatchesWith<Intersection<T>, Where> join_page(IndexState<T>& state,
                                              const BasicSegments<T, Where>& segments, bool self,
                                              const JoinOptions& options) {
  const JoinOutput output = options.intersections ? JoinOutput::intersections : JoinOutput::pairs;
  auto found = join_walls(state, segments, self, options.relations, output, options.page);
  return {{std::move(found.pairs), found.queries}, std::move(found.records)};
}

template <Memory Where, class T, class Shapes>
Matches<Where> walls_within(IndexState<T>& state, Shapes shapes, std::size_t count,
                            const char* name, double distance, const Page& page) {
  const double limit = detail::checked_length(distance, "distance");
  auto found = detail::search<Where>(
      state, shapes, count, name, page,
      [&]<Memory Side>(const Index<T, Side>& walls, Shapes own, const detail::Pass& pass) {
        return detail::WallsWithin<T, Shapes, Side>{walls, own, pass, limit};
      });
  return {std::move(found.pairs), found.queries};
}

}  // namespace

template <class T, Memory Where>
Walls<T, Where>::Walls(const Context& context, const Batch& segments)
    : state_(std::make_shared<IndexState<T>>(context, segments)) {}

template <class T, Memory Where>
std::size_t Walls<T, Where>::size() const {
  return state_->size();
}

template <class T, Memory Where>
void Walls<T, Where>::raycast(const Batch& rays, SpanIn<Where, RayHit<T>> out,
                              const RayOptions<T, Where>& options) const {
  first_hits<T, RayHit<T>>(*state_, rays, options, out.size(), {.hits = out.data()});
}

template <class T, Memory Where>
void Walls<T, Where>::any_hit(const Batch& rays, SpanIn<Where, std::uint8_t> out,
                              const RayOptions<T, Where>& options) const {
  first_hits<T, RayHit<T>>(*state_, rays, options, out.size(), {.blocked = out.data()});
}

template <class T, Memory Where>
void Walls<T, Where>::sweep(const Batch& rays, double radius, SpanIn<Where, SweepHit<T>> out,
                            const RayOptions<T, Where>& options) const {
  first_hits<T, SweepHit<T>>(
      *state_, rays, options, out.size(),
      {.hits = out.data(), .radius = detail::checked_length(radius, "radius")});
}

template <class T, Memory Where>
void Walls<T, Where>::sweep(const Batch& rays, SpanIn<Where, const T> radii,
                            SpanIn<Where, SweepHit<T>> out,
                            const RayOptions<T, Where>& options) const {
  detail::require_length(rays.size(), radii.size(), "radii");
  first_hits<T, SweepHit<T>>(*state_, rays, options, out.size(),
                             {.hits = out.data(), .radii = radii.data()});
}

template <class T, Memory Where>
BitMatrix<Where> Walls<T, Where>::visibility(Points points, double radius) const {
  return visibility(points, points, radius);
}

template <class T, Memory Where>
BitMatrix<Where> Walls<T, Where>::visibility(Points rows, Points columns, double radius) const {
  radius = detail::checked_length(radius, "radius");
  BitMatrix<Where> matrix = detail::matrix_for<Where>(*state_, rows, columns);
  const detail::PointMatrix<T> whole{rows.data(), rows.size(), columns.data(), columns.size(),
                                     matrix.words.data()};
  state_->template run<Where>(
      rows.size() * columns.size(), 8 * static_cast<double>(matrix.words.size()),
      [&]<Memory Side>(const Index<T, Side>& walls) {
        detail::fill_matrix<Where, Side>(*state_, whole, [&](const detail::PointMatrix<T>& part) {
          return detail::WallVisibility<T, Side>{walls, part, radius};
        });
      });
  return matrix;
}

template <class T, Memory Where>
void Walls<T, Where>::nearest(Points points, SpanIn<Where, NearestWall<T>> out,
                              double max_distance) const {
  const double limit = detail::checked_length(max_distance, "maximum distance");
  detail::require_length(points.size(), out.size(), "places for results", "points");
  state_->template require_valid<Where>(points.data(), points.size(), "point");
  // A point takes about as long as two rays.
  state_->template run<Where>(
      2 * points.size(),
      static_cast<double>(points.size() * (sizeof(Point<T>) + sizeof(NearestWall<T>))),
      [&]<Memory Side>(const Index<T, Side>& walls) {
        detail::fill_records<Where, Side>(
            *state_, points.data(), points.size(), out.data(),
            [&](const Point<T>* own, std::size_t size, NearestWall<T>* found) {
              return detail::NearestWalls<T, Side>{walls, own, size, limit, found};
            });
      });
}

template <class T, Memory Where>
Matches<Where> Walls<T, Where>::within(Points points, double distance, const Page& page) const {
  return walls_within<Where>(*state_, points.data(), points.size(), "point", distance, page);
}

template <class T, Memory Where>
Matches<Where> Walls<T, Where>::within(const Batch& segments, double distance,
                                       const Page& page) const {
  return walls_within<Where>(*state_, segments.columns(), segments.size(), "segment", distance,
                             page);
}

template <class T, Memory Where>
MatchesWith<Intersection<T>, Where> Walls<T, Where>::join(const Batch& segments,
                                                          const JoinOptions& options) const {
  return join_page(*state_, segments, false, options);
}

template <class T, Memory Where>
MatchesWith<Intersection<T>, Where> Walls<T, Where>::self_join(const JoinOptions& options) const {
  return join_page(*state_, Batch(state_->template items<Where>()), true, options);
}

template <class T, Memory Where>
std::uint64_t Walls<T, Where>::count(const Batch& segments, RelationMask relations) const {
  return join_walls(*state_, segments, false, relations, JoinOutput::count).count;
}

template <class T, Memory Where>
std::uint64_t Walls<T, Where>::self_count(RelationMask relations) const {
  return join_walls(*state_, Batch(state_->template items<Where>()), true, relations,
                    JoinOutput::count)
      .count;
}

template class Walls<float>;
template class Walls<double>;
template class Walls<float, Memory::device>;
template class Walls<double, Memory::device>;

}  // namespace transect
