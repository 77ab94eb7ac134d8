#include "stream/labelling.hpp"

#include <algorithm>

#include "backend/context_state.hpp"
#include "backend/label_input.hpp"
#include "backend/raster_input.hpp"
#include "cpu/regions.hpp"
#include "stream/outlet.hpp"
#include "stream/packing.hpp"
#include "stream/region_parts.hpp"
#include "stream/row_blocks.hpp"

namespace transect::stream {
namespace {

/// The most that a pixel takes while its window is worked on: a region of its own, whose five
/// vertices are traced, placed and on their way out, with the records of a ring and a polygon.
constexpr std::size_t most_bytes_per_pixel = 512;

/// Makes whole regions of consecutive windows.
class RegionJoiner {
 public:
  explicit RegionJoiner(const rules::CornerPlacement& placement) : placement_(placement) {}

  /// Returns the regions that end in this window.
  Regions add(CutRegions window) {
    std::vector<RegionPart> ended;
    if (window.ends.frame.first_row == 0) {
      ends_ = std::move(window.ends);
      open_ = std::move(window.parts);
    } else {
      JoinedEnds both = joined(ends_, window.ends);
      std::vector<RegionPart> still_open(both.open.pivots.size());
      for (int side = 0; side < 2; ++side) {
        std::vector<RegionPart>& parts = side == 0 ? open_ : window.parts;
        for (std::size_t i = 0; i < parts.size(); ++i) {
          const Outcome outcome = both.outcomes[side][i];
          (outcome < 0 ? ended.emplace_back() : still_open[outcome]).absorb(std::move(parts[i]));
        }
      }
      ends_ = std::move(both.open);
      open_ = std::move(still_open);
    }
    return std::get<Regions>(
        whole_regions(window.traced, window.whole, std::move(ended), placement_).shapes);
  }

 private:
  rules::CornerPlacement placement_;
  OpenEnds ends_;
  std::vector<RegionPart> open_;
};

struct PackedParts {
  rules::CornerPlacement placement;
  /// For each part: its label, the sizes of its two lists, and those lists.
  Buffer<std::uint64_t> words;

  static void for_members(auto& parts, const auto& value, const auto& array) {
    value(parts.placement);
    array(parts.words);
  }
};

Buffer<std::byte> packed_parts(std::span<const RegionPart> parts,
                               const rules::CornerPlacement& placement) {
  std::vector<std::uint64_t> words;
  for (const RegionPart& part : parts) {
    words.insert(words.end(), {static_cast<std::uint64_t>(part.label), part.exits.size(),
                               part.seam_runs.size()});
    words.insert(words.end(), part.exits.begin(), part.exits.end());
    words.insert(words.end(), part.seam_runs.begin(), part.seam_runs.end());
  }
  return packed(PackedParts{placement, buffer_of(words)});
}

/// Adds to the parts, and gives their placement.
rules::CornerPlacement unpack_parts(Bytes bytes, std::vector<RegionPart>& parts) {
  const auto all = unpacked<PackedParts>(bytes);
  std::span<const std::uint64_t> words = all.words;
  const auto take = [&](std::size_t count) {
    require_packed(count <= words.size());
    const auto first = std::exchange(words, words.subspan(count)).begin();
    return std::vector<std::uint64_t>(first, words.begin());
  };
  while (!words.empty()) {
    const std::vector<std::uint64_t> head = take(3);
    parts.push_back({static_cast<std::int64_t>(head[0]), take(head[1]), take(head[2])});
  }
  return all.placement;
}

}  // namespace

DeviceStackRegions regions_of(const Context& context, const DeviceLabelStack& stack,
                              const rules::CornerPlacement& placement) {
  const rules::AnyLabelGrid labels = detail::checked_labels(stack.first, stack.count);
  return context.state().use_gpu().regions(labels, placement);
}

StackRegions regions_of(const Context& context, const LabelStack& stack,
                        const rules::CornerPlacement& placement) {
  const rules::AnyLabelGrid labels = detail::checked_labels(stack.first, stack.count);
  const auto on_cpu = [&] { return cpu::regions(context.state().workers(), labels, placement); };
  const auto on_gpu = [&] {
    if (stack.count * stack.first.rows * stack.first.columns == 0) return on_cpu();
    const detail::UploadedRaster uploaded(
        context, detail::as_one(RasterStack(detail::as_raster(stack.first), stack.count)));
    DeviceLabelStack on_card(detail::labels_in(uploaded.view, stack.first), stack.count);
    on_card.first.rows = stack.first.rows;
    return download(context, regions_of(context, on_card, placement));
  };
  return context.state().run_host_job(detail::labelling_cost(stack.first, stack.count), on_cpu,
                                      on_gpu);
}

void regions_in_windows(const Context& context, const LabelSource& source,
                        const StreamOptions& options, const std::function<void(Regions)>& sink) {
  const RasterSource rows{detail::as_raster(source.shape), source.read, source.block_rows};
  check(rows);
  const auto image_rows = static_cast<std::int32_t>(source.shape.rows);
  const auto columns = static_cast<std::int32_t>(source.shape.columns);
  RegionJoiner joiner(detail::checked_placement(source.shape.transform, image_rows, columns));
  const auto height = std::max<std::int64_t>(
      static_cast<std::int64_t>(options.memory / most_bytes_per_pixel / std::max(columns, 1)), 1);
  Outlet<Regions> outlet(sink, options);
  for_row_blocks(rows, options.memory, [&](const RowBlock& block) {
    for_row_windows(block, height, [&](const RowBlock& window) {
      const auto last_row = static_cast<std::int32_t>(window.first_row + window.raster.rows - 1);
      const Frame frame{window.first_row, last_row, 0, columns - 1, image_rows, columns};
      const LabelStack pixels(detail::labels_in(window.raster, source.shape), 1);
      outlet.send(
          joiner.add(cut_at_seams(regions_of(context, pixels, corner_numbers(frame)), frame)),
          (last_row + 1.0) / image_rows);
    });
  });
  outlet.finish();
}

template <Memory Where>
ContouredChunk label_chunk(const Context& context, const BasicLabelImage<Where>& chunk,
                           const ChunkPlace& place) {
  const Frame frame = checked_frame(chunk.rows, chunk.columns, place);
  const rules::CornerPlacement placement =
      detail::checked_placement(chunk.transform, place.raster_rows, place.raster_columns);
  const CutRegions cut = [&] {
    auto traced = regions_of(context, BasicLabelStack<Where>(chunk, 1), corner_numbers(frame));
    if constexpr (Where == Memory::host) {
      return cut_at_seams(std::move(traced), frame);
    } else {
      return cut_at_seams(download(context, traced), frame);
    }
  }();
  return {whole_regions(cut.traced, cut.whole, {}, placement), packed_parts(cut.parts, placement),
          packed(cut.ends)};
}

template ContouredChunk label_chunk(const Context&, const LabelImage&, const ChunkPlace&);
template ContouredChunk label_chunk(const Context&, const DeviceLabelImage&, const ChunkPlace&);

Buffer<std::byte> region_fragments(Bytes held, std::span<const std::span<const Outcome>> outcomes) {
  std::vector<RegionPart> parts;
  const rules::CornerPlacement placement = unpack_parts(held, parts);
  std::vector<RegionPart> chosen;
  for (Outcome shape = 0; shape < std::ssize(parts); ++shape) {
    if (is_made_whole_by_last(outcomes, shape)) chosen.push_back(std::move(parts[shape]));
  }
  return packed_parts(chosen, placement);
}

WholeShapes stitch_regions(std::span<const Bytes> fragments) {
  std::vector<RegionPart> parts;
  rules::CornerPlacement placement{};
  for (const Bytes some : fragments) placement = unpack_parts(some, parts);
  return whole_regions({}, {}, std::move(parts), placement);
}

}  // namespace transect::stream
