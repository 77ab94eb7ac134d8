#pragma once

#include "stream/chunks.hpp"
#include "transect/rules/pixel_corner.hpp"

// `regions` on a host image as a whole, in windows of rows, and in the chunks of stream/chunks.hpp.
namespace transect::stream {

/// On the back end that the context picks.
[[nodiscard]] StackRegions regions_of(const Context& context, const LabelStack& stack,
                                      const rules::CornerPlacement& placement);
[[nodiscard]] DeviceStackRegions regions_of(const Context& context, const DeviceLabelStack& stack,
                                            const rules::CornerPlacement& placement);

void regions_in_windows(const Context& context, const LabelSource& source,
                        const StreamOptions& options, const std::function<void(Regions)>& sink);

// These take the places of `contour_chunk`, `fragments_of` and `stitch_fragments`.
template <Memory Where>
[[nodiscard]] ContouredChunk label_chunk(const Context& context,
                                         const BasicLabelImage<Where>& chunk,
                                         const ChunkPlace& place);
[[nodiscard]] Buffer<std::byte> region_fragments(
    Bytes held, std::span<const std::span<const Outcome>> outcomes);
[[nodiscard]] WholeShapes stitch_regions(std::span<const Bytes> fragments);

}  // namespace transect::stream
