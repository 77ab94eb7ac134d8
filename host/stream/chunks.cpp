#include "stream/chunks.hpp"

#include <algorithm>
#include <string>

#include "backend/context_state.hpp"
#include "backend/raster_input.hpp"
#include "cpu/contours.hpp"
#include "cpu/raster.hpp"
#include "cpu/stitcher.hpp"
#include "stream/packing.hpp"
#include "stream/patch.hpp"

namespace transect::stream {
namespace {

/// The open shapes of a chunk.
struct Held {
  Patch patch;
  Buffer<Source> sources;
  Buffer<std::uint32_t> first_source;  ///< Of each shape, then their end.

  static void for_members(auto& held, const auto& value, const auto& array) {
    Patch::for_members(held.patch, value, array);
    array(held.sources);
    array(held.first_source);
  }
};

template <Memory Where>
Frame checked_frame(const BasicRaster<Where>& chunk, const ChunkPlace& place) {
  detail::check_size(place.raster_rows, place.raster_columns);
  if (std::min(chunk.rows, chunk.columns) < 2 ||
      std::min(place.first_row, place.first_column) < 0 ||
      place.first_row > place.raster_rows - chunk.rows ||
      place.first_column > place.raster_columns - chunk.columns) {
    throw InvalidInput("the chunk at row " + std::to_string(place.first_row) + ", column " +
                       std::to_string(place.first_column) +
                       " has no cell, or reaches beyond its raster");
  }
  const auto narrow = [](std::int64_t value) { return static_cast<std::int32_t>(value); };
  return {narrow(place.first_row),    narrow(place.first_row + chunk.rows - 1),
          narrow(place.first_column), narrow(place.first_column + chunk.columns - 1),
          narrow(place.raster_rows),  narrow(place.raster_columns)};
}

/// The ways to give a patch its chunk's contours and their pivots.
class ChunkContourer {
 public:
  ChunkContourer(const Context& context, const detail::ContourPlan& plan, const Frame& frame,
                 Patch& patch)
      : context_(context),
        plan_(plan),
        patch_(patch),
        seams_{frame.first_row, frame.last_row + 1 < frame.raster_rows, frame.first_column,
               frame.last_column + 1 < frame.raster_columns},
        extras_(patch.shapes == detail::Shapes::bands ? detail::Extras::edges_and_border
                                                      : detail::Extras::edges) {}

  void run(const DeviceRaster& chunk) {
    detail::Gpu& gpu = context_.state().use_gpu();
    const detail::DevicePlan plan(context_, plan_);
    const detail::DeviceContours lines = gpu.contours(plan.field(chunk, seams_), extras_);
    patch_.pivots = download(context_, gpu.pivots(plan.field(chunk), lines));
    patch_.contours = download(context_, lines);
  }

  void run(const Raster& chunk) {
    context_.state().run_host_job(
        detail::contouring_cost(patch_.shapes, chunk, plan_), [&] { run_on_cpu(chunk); },
        [&] { run(detail::UploadedRaster(context_, chunk).view); });
  }

 private:
  void run_on_cpu(const Raster& chunk) {
    const auto field = [&](detail::Seams seams) {
      return cpu::make_field(plan_.field(chunk, seams), context_.instruction_set());
    };
    patch_.contours =
        cpu::contours(context_.state().workers(), *field(seams_), plan_.levels(), extras_);
    const std::unique_ptr<cpu::Field> alone = field({});
    patch_.pivots = Buffer<rules::GridPoint>(patch_.contours.size());
    for (std::size_t line = 0; line < patch_.contours.size(); ++line) {
      const std::span<const rules::GridEdge> edges = patch_.edges_of(line);
      patch_.pivots[line] =
          rules::pivot_of(*alone, edges.data(), edges.size(), patch_.contours.level_index[line]);
    }
  }

  const Context& context_;
  const detail::ContourPlan& plan_;
  Patch& patch_;
  detail::Seams seams_;
  detail::Extras extras_;
};

/// Moves a fresh chunk's contours to their place in the raster, all of them wanted.
void place_in_raster(Patch& patch, const Frame& frame) {
  detail::Contours& contours = patch.contours;
  const rules::GridPoint origin = rules::grid_point(frame.first_row, frame.first_column);
  for (rules::GridPoint& pivot : patch.pivots) pivot += pivot == rules::no_point ? 0 : origin;
  for (rules::GridEdge& edge : contours.edges) edge += 2 * origin;
  for (rules::BorderSide& side : contours.border) side.key += rules::border_key(origin, 0);
  const std::size_t sources = patch.line_sources() + contours.border.size();
  patch.wanted = buffer_of(std::vector<std::uint8_t>(sources, 1));
}

WholeShapes whole_lines(const Patch& patch, const Frame& frame, OpenShapes& open) {
  std::vector<std::size_t> whole;
  std::vector<OrderKey> keys;
  for (std::size_t line = 0; line < patch.contours.size(); ++line) {
    const std::span<const rules::GridEdge> edges = patch.edges_of(line);
    for (const rules::GridEdge end : {edges.front(), edges.back()}) {
      if (frame.on_seam(end)) open.add_end(end, patch.contours.level_index[line]);
    }
    if (open.has_end()) {
      open.finish(std::array{static_cast<Source>(2 * line)}, patch.pivots[line]);
      continue;
    }
    const rules::LineOrder order = patch.order_of(line);
    whole.push_back(line);
    keys.push_back({order.last_cell, static_cast<std::uint64_t>(order.level), order.first_edge, 0});
  }
  return {Lines(patch.copy_lines(whole, false)), buffer_of(keys)};
}

WholeShapes whole_shapes(const Context& context, const Patch& patch, const Frame& frame,
                         OpenShapes& open) {
  return patch.shapes == detail::Shapes::lines
             ? whole_lines(patch, frame, open)
             : whole_bands(context.state().workers(), patch, frame, open);
}

/// Follows an open shape of a chunk through its joins.
bool is_made_whole_by_last(std::span<const std::span<const Outcome>> joins, Outcome shape) {
  for (const std::span<const Outcome> outcomes : joins) {
    if (shape < 0) return false;
    if (shape >= std::ssize(outcomes)) throw InvalidInput("these are not the joins of that chunk");
    shape = outcomes[shape];
  }
  return shape == comes_out_whole;
}

}  // namespace

template <Memory Where>
ContouredChunk contour_chunk(const Context& context, detail::Shapes shapes,
                             const BasicRaster<Where>& chunk, const ChunkPlace& place,
                             std::span<const double> levels) {
  const Frame frame = checked_frame(chunk, place);
  BasicRaster<Where> whole = chunk;
  whole.rows = place.raster_rows;
  whole.columns = place.raster_columns;
  const detail::ContourPlan plan(shapes, levels, whole);
  Patch patch{shapes, plan.mirrored(), buffer_of(plan.levels()), cpu::allocate_lines(0, 0, true)};
  if (!plan.gives_nothing()) {
    ChunkContourer(context, plan, frame, patch).run(chunk);
    place_in_raster(patch, frame);
  }
  OpenShapes open;
  WholeShapes finished = whole_shapes(context, patch, frame, open);
  Patch rest = patch.part(open.sources);
  std::sort(open.ends.begin(), open.ends.end());
  return {std::move(finished),
          packed(Held{std::move(rest), buffer_of(open.sources), buffer_of(open.first_source)}),
          packed(OpenEnds{frame, buffer_of(open.ends), buffer_of(open.pivots)})};
}

template ContouredChunk contour_chunk(const Context&, detail::Shapes, const Raster&,
                                      const ChunkPlace&, std::span<const double>);
template ContouredChunk contour_chunk(const Context&, detail::Shapes, const DeviceRaster&,
                                      const ChunkPlace&, std::span<const double>);

Join join_ends(Bytes first, Bytes second) {
  JoinedEnds both = joined(unpacked<OpenEnds>(first), unpacked<OpenEnds>(second));
  return {packed(both.open), std::move(both.outcomes)};
}

Buffer<std::byte> fragments_of(Bytes held, std::span<const std::span<const Outcome>> outcomes) {
  const auto [patch, sources, first_source] = unpacked<Held>(held);
  std::vector<Source> chosen;
  for (Outcome shape = 0; shape + 1 < std::ssize(first_source); ++shape) {
    if (!is_made_whole_by_last(outcomes, shape)) continue;
    chosen.insert(chosen.end(), sources.begin() + first_source[shape],
                  sources.begin() + first_source[shape + 1]);
  }
  return packed(patch.part(chosen));
}

WholeShapes stitch_fragments(const Context& context, std::span<const Bytes> fragments) {
  const Patch patch = [&] {
    std::vector<Patch> parts(fragments.size());
    std::ranges::transform(fragments, parts.begin(), unpacked<Patch>);
    return joined(parts);
  }();
  constexpr Frame without_seams{};
  OpenShapes none;
  return whole_shapes(context, patch, without_seams, none);
}

}  // namespace transect::stream
