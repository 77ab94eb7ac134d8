#include "stream/chunks.hpp"

#include <algorithm>
#include <string>

#include "backend/context_state.hpp"
#include "backend/coordinate_table.hpp"
#include "backend/raster_input.hpp"
#include "cpu/contours.hpp"
#include "cpu/raster.hpp"
#include "cpu/stitcher.hpp"
#include "stream/lattice_values.hpp"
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

/// A lattice with the positions of one chunk.
struct LatticePart {
  detail::LatticeShape shape;
  rules::Positions positions;
  Buffer<double> x;
  Buffer<double> y;

  static void for_members(auto& part, const auto& value, const auto& array) {
    value(part.shape);
    value(part.positions);
    array(part.x);
    array(part.y);
  }
};

detail::Lattice unpacked_lattice(Bytes bytes) {
  const auto part = std::make_shared<LatticePart>(unpacked<LatticePart>(bytes));
  detail::Lattice lattice{part->shape, part->positions, part->x, part->y, part};
  if (part->x.empty()) return lattice;
  lattice.positions.x.values = part->x.data();
  lattice.positions.y.values = part->y.data();
  return lattice;
}

detail::Seams seams_of(const Frame& frame) {
  return {frame.first_row, frame.last_row + 1 < frame.raster_rows, frame.first_column,
          frame.last_column + 1 < frame.raster_columns};
}

/// The rectangle of the lattice that a chunk covers.
Frame frame_on(const detail::Lattice& lattice, const Frame& chunk) {
  const rules::Resampling part =
      lattice.resampling(chunk.last_row - chunk.first_row + 1,
                         chunk.last_column - chunk.first_column + 1, seams_of(chunk));
  return checked_frame(part.rows, part.columns,
                       {part.first_row, part.first_column, lattice.rows, lattice.columns});
}

/// The ways to give a patch its chunk's contours and their pivots.
class ChunkContourer {
 public:
  ChunkContourer(const Context& context, const detail::ContourPlan& plan, const Frame& frame,
                 Patch& patch)
      : context_(context),
        plan_(plan),
        patch_(patch),
        seams_(seams_of(frame)),
        extras_(patch.shapes == detail::Shapes::bands ? detail::Extras::edges_and_border
                                                      : detail::Extras::edges) {}

  void run(const DeviceRaster& chunk) {
    detail::Gpu& gpu = context_.state().use_gpu();
    const detail::DevicePlan plan(context_, plan_);
    const auto values = values_on(context_, plan, chunk, seams_);
    const detail::DeviceContours lines =
        gpu.contours(plan.field(values.raster, values.seams), extras_);
    patch_.pivots = download(context_, gpu.pivots(plan.field(values.raster), lines));
    patch_.contours = download(context_, lines);
  }

  void run(const Raster& chunk) {
    context_.state().run_host_job(
        detail::contouring_cost(patch_.shapes, chunk, plan_), [&] { run_on_cpu(chunk); },
        [&] { run(detail::UploadedRaster(context_, chunk).view); });
  }

 private:
  void run_on_cpu(const Raster& chunk) {
    const auto values = values_on(context_.state().workers(), plan_.lattice(), chunk, seams_);
    const auto field = [&](detail::Seams seams) {
      return cpu::make_field(plan_.field(values.raster, seams), context_.instruction_set());
    };
    patch_.contours =
        cpu::contours(context_.state().workers(), *field(values.seams), plan_.levels(), extras_);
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
  const Workers& workers = context.state().workers();
  WholeShapes whole = patch.shapes == detail::Shapes::lines
                          ? whole_lines(patch, frame, open)
                          : whole_bands(workers, patch, frame, open);
  std::visit([&](auto& shapes) { shapes = thinned(workers, patch.refined, std::move(shapes)); },
             whole.shapes);
  return whole;
}

}  // namespace

Frame checked_frame(std::int64_t rows, std::int64_t columns, const ChunkPlace& place) {
  detail::check_size(place.raster_rows, place.raster_columns);
  if (std::min(rows, columns) < 2 || std::min(place.first_row, place.first_column) < 0 ||
      place.first_row > place.raster_rows - rows ||
      place.first_column > place.raster_columns - columns) {
    throw InvalidInput("the chunk at row " + std::to_string(place.first_row) + ", column " +
                       std::to_string(place.first_column) +
                       " has no cell, or reaches beyond its raster");
  }
  const auto narrow = [](std::int64_t value) { return static_cast<std::int32_t>(value); };
  return {narrow(place.first_row),    narrow(place.first_row + rows - 1),
          narrow(place.first_column), narrow(place.first_column + columns - 1),
          narrow(place.raster_rows),  narrow(place.raster_columns)};
}

Buffer<std::byte> lattice_for_chunk(const detail::Lattice& whole, const ChunkPlace& place,
                                    std::int64_t rows, std::int64_t columns) {
  detail::Lattice lattice = whole;
  lattice.wraps = false;
  LatticePart part{lattice, {}, {}, {}};
  if (!lattice.positions.given()) return packed(part);
  const Frame frame = frame_on(lattice, checked_frame(rows, columns, place));
  part.positions = {{}, {}, frame.first_row, frame.first_column};
  const auto cut_out = [&](Coordinate all, Coordinate& some, Buffer<double>& values) {
    all.values += frame.first_row * all.per_row + frame.first_column * all.per_column;
    const detail::CoordinateTable table(
        all.per_row != 0 ? frame.last_row - frame.first_row + 1 : 1,
        all.per_column != 0 ? frame.last_column - frame.first_column + 1 : 1, all);
    some = {nullptr, table.view().per_row, table.view().per_column};
    values = buffer_of(table.values());
  };
  cut_out(lattice.positions.x, part.positions.x, part.x);
  cut_out(lattice.positions.y, part.positions.y, part.y);
  return packed(part);
}

template <Memory Where>
ContouredChunk contour_chunk(const Context& context, detail::Shapes shapes,
                             const BasicRaster<Where>& chunk, const ChunkPlace& place,
                             std::span<const double> levels, Bytes lattice) {
  const Frame in_raster = checked_frame(chunk.rows, chunk.columns, place);
  const detail::ContourPlan plan(
      shapes, levels, chunk.samples,
      lattice.empty()
          ? detail::even_lattice(place.raster_rows, place.raster_columns, chunk.transform)
          : unpacked_lattice(lattice));
  const Frame frame = frame_on(plan.lattice(), in_raster);
  Patch patch{shapes, plan.mirrored(), plan.refined(), buffer_of(plan.levels()),
              cpu::allocate_lines(0, 0, true)};
  if (!plan.gives_nothing()) {
    ChunkContourer(context, plan, in_raster, patch).run(chunk);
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
                                      const ChunkPlace&, std::span<const double>, Bytes);
template ContouredChunk contour_chunk(const Context&, detail::Shapes, const DeviceRaster&,
                                      const ChunkPlace&, std::span<const double>, Bytes);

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
