#include "transect/walls.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "api/lengths.hpp"
#include "api/search.hpp"
#include "cpu/queries.hpp"
#include "transect/rules/ray.hpp"

namespace transect {
namespace {

using detail::Built;
using detail::IndexState;
using detail::Wanted;

template <class T, Memory Where>
std::shared_ptr<IndexState<T>> index_walls(const Context& context,
                                           const BasicSegments<T, Where>& segments) {
  detail::require_indexable(segments.size(), "walls");
  const auto checked_copy = [&](const detail::QuerySteps<T, Where>& steps) {
    detail::require_valid(steps, segments, "wall");
    return detail::IndexedShapes<T, Where>{.items =
                                               steps.packed(segments.columns(), segments.size())};
  };
  if constexpr (Where == Memory::host) {
    return std::make_shared<IndexState<T>>(
        context, segments.size(), checked_copy(*cpu::query_steps<T>(context.state().workers())),
        Where);
  } else {
    return std::make_shared<IndexState<T>>(
        context, checked_copy(*context.state().use_gpu().query_steps(T{})));
  }
}

template <class T>
void cast_in_chunks(detail::ContextState& state, const detail::Index<T, Memory::device>& index,
                    const rules::RayBatch<T>& whole) {
  std::vector inputs{detail::host_column(Segments<T>(whole.rays, whole.size))};
  if (whole.start != nullptr) inputs.push_back({sizeof *whole.start, whole.start});
  if (whole.ignore != nullptr) inputs.push_back({sizeof *whole.ignore, whole.ignore});
  const bool first_hit = whole.hits != nullptr;
  state.bus().run_in_chunks(
      whole.size, inputs, first_hit ? static_cast<void*>(whole.hits) : whole.blocked,
      first_hit ? sizeof *whole.hits : 1, [&](detail::Gpu& gpu, const detail::Chunk& chunk) {
        gpu.query_steps(T{})->cast(
            index, {chunk.segments<T>(0), chunk.size,
                    whole.start != nullptr ? static_cast<const T*>(chunk.inputs[1]) : nullptr,
                    whole.ignore != nullptr ? static_cast<const std::int32_t*>(chunk.inputs.back())
                                            : nullptr,
                    first_hit ? static_cast<RayHit<T>*>(chunk.out) : nullptr,
                    static_cast<std::uint8_t*>(chunk.out)});
      });
}

// NOLINTBEGIN(readability-non-const-parameter): it cannot see that the batch writes to `blocked`.
template <class T, Memory Where>
void cast(IndexState<T>& state, const BasicSegments<T, Where>& rays,
          const RayOptions<T, Where>& options, RayHit<T>* hits, std::uint8_t* blocked) {
  const auto if_given = [&](const auto& array, const char* what) {
    if (array.size() != 0) detail::require_length(rays.size(), array.size(), what);
    return array.size() != 0 ? array.data() : nullptr;
  };
  const rules::RayBatch<T> batch{rays.columns(),
                                 rays.size(),
                                 if_given(options.start, "start parameters"),
                                 if_given(options.ignore, "walls to ignore"),
                                 hits,
                                 blocked};
  detail::require_valid(*state.template at_home<Where>().steps, rays, "ray", batch.start);
  state.template run<Where>(
      rays.size(), static_cast<double>(rays.size() * (sizeof(Segment<T>) + sizeof(RayHit<T>))),
      [&]<Memory Side>(const Built<T, Side>& built) {
        if constexpr (Side == Where) {
          built.steps->cast(built.index, batch);
        } else {
          cast_in_chunks(state.context().state(), built.index, batch);
        }
      });
}
// NOLINTEND(readability-non-const-parameter)

/// In as few blocks of rows as fit the card. One block keeps a matrix's symmetry.
template <class T>
void see_in_blocks(const Context& context, const Built<T, Memory::device>& built,
                   const detail::VisibilityBatch<T>& whole, std::size_t row_words) {
  const DeviceBuffer<Point<T>> columns =
      upload(context, std::span(whole.columns, whole.column_count));
  const std::size_t per_block = std::clamp<std::size_t>(
      8 * built.steps->pairs_per_pass() / (row_words + 2), 1, whole.row_count);
  DeviceBuffer<std::uint64_t> words(context, per_block * row_words);
  for (std::size_t first = 0; first < whole.row_count; first += per_block) {
    const std::size_t count = std::min(per_block, whole.row_count - first);
    const bool square = whole.rows == whole.columns && count == whole.column_count && first == 0;
    const DeviceBuffer<Point<T>> rows =
        upload(context, std::span(whole.rows + first, square ? 0 : count));
    built.steps->visibility_matrix(built.index, {square ? columns.data() : rows.data(), count,
                                                 columns.data(), whole.column_count, words.data()});
    detail::copy_to_host(context, whole.words + first * row_words, words.data(),
                         count * row_words * sizeof(std::uint64_t));
  }
}

detail::SearchOptions search_options(Wanted wanted, RelationMask relations, bool self) {
  if (relations.contains(Relation::disjoint) || relations.contains(Relation::invalid)) {
    throw InvalidInput(
        "a join finds pairs that meet, so it cannot select disjoint or invalid ones");
  }
  return {wanted, relations, self};
}

template <class T, Memory Where>
MatchesWith<Intersection<T>, Where> join_with(IndexState<T>& state,
                                              const BasicSegments<T, Where>& segments,
                                              const JoinOptions& options, bool self) {
  const Wanted wanted = options.intersections ? Wanted::records : Wanted::pairs;
  auto found = detail::search(state, segments, "segment",
                              search_options(wanted, options.relations, self), options.page);
  return {{std::move(found.pairs), found.queries}, std::move(found.intersections)};
}

}  // namespace

template <class T, Memory Where>
Walls<T, Where>::Walls(const Context& context, const Batch& segments)
    : state_(index_walls(context, segments)) {}

template <class T, Memory Where>
std::size_t Walls<T, Where>::size() const {
  return state_->size();
}

template <class T, Memory Where>
void Walls<T, Where>::raycast(const Batch& rays, SpanIn<Where, RayHit<T>> out,
                              const RayOptions<T, Where>& options) const {
  detail::require_length(rays.size(), out.size(), "places for results");
  cast<T, Where>(*state_, rays, options, out.data(), nullptr);
}

template <class T, Memory Where>
void Walls<T, Where>::any_hit(const Batch& rays, SpanIn<Where, std::uint8_t> out,
                              const RayOptions<T, Where>& options) const {
  detail::require_length(rays.size(), out.size(), "places for results");
  cast<T, Where>(*state_, rays, options, nullptr, out.data());
}

template <class T, Memory Where>
BitMatrix<Where> Walls<T, Where>::visibility(Points points) const {
  return visibility(points, points);
}

template <class T, Memory Where>
BitMatrix<Where> Walls<T, Where>::visibility(Points rows, Points columns) const {
  const double entries = static_cast<double>(rows.size()) * static_cast<double>(columns.size());
  if (entries > 0x1p38) {
    throw InvalidInput("a visibility matrix has up to 2^38 entries, not " +
                       std::to_string(rows.size()) + " x " + std::to_string(columns.size()) +
                       "; take it in blocks of rows");
  }
  const auto& steps = *state_->template at_home<Where>().steps;
  detail::require_valid(steps, detail::as_segments<Where>(rows.data(), rows.size()), "point");
  detail::require_valid(steps, detail::as_segments<Where>(columns.data(), columns.size()),
                        "column point");
  BitMatrix<Where> matrix{rows.size(), columns.size(), {}};
  if (entries == 0) return matrix;
  matrix.words =
      allocate<Where, std::uint64_t>(state_->context(), rows.size() * matrix.row_words());
  const detail::VisibilityBatch<T> batch{rows.data(), rows.size(), columns.data(), columns.size(),
                                         matrix.words.data()};
  state_->template run<Where>(
      rows.size() * columns.size(), entries / 8, [&]<Memory Side>(const Built<T, Side>& built) {
        if constexpr (Side == Where) {
          built.steps->visibility_matrix(built.index, batch);
        } else {
          see_in_blocks(state_->context(), built, batch, matrix.row_words());
        }
      });
  return matrix;
}

template <class T, Memory Where>
MatchesWith<Intersection<T>, Where> Walls<T, Where>::join(const Batch& segments,
                                                          const JoinOptions& options) const {
  return join_with(*state_, segments, options, false);
}

template <class T, Memory Where>
MatchesWith<Intersection<T>, Where> Walls<T, Where>::self_join(const JoinOptions& options) const {
  return join_with(*state_, Batch(state_->template at_home<Where>().index.items), options, true);
}

template <class T, Memory Where>
std::uint64_t Walls<T, Where>::count(const Batch& segments, RelationMask relations) const {
  return search(*state_, segments, "segment", search_options(Wanted::count, relations, false))
      .count;
}

template <class T, Memory Where>
std::uint64_t Walls<T, Where>::self_count(RelationMask relations) const {
  const Batch walls(state_->template at_home<Where>().index.items);
  return search(*state_, walls, "wall", search_options(Wanted::count, relations, true)).count;
}

template class Walls<float>;
template class Walls<double>;
template class Walls<float, Memory::device>;
template class Walls<double, Memory::device>;

}  // namespace transect
