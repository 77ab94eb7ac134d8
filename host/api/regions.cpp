#include "transect/regions.hpp"

#include "backend/label_input.hpp"
#include "stream/labelling.hpp"

namespace transect {
namespace {

template <Memory Where>
Stacked<BasicRegions, Where> placed_regions(const Context& context,
                                            const BasicLabelStack<Where>& stack) {
  const BasicLabelImage<Where>& image = stack.first;
  return stream::regions_of(context, stack,
                            detail::checked_placement(image.transform, image.rows, image.columns));
}

}  // namespace

Regions regions(const Context& context, const LabelImage& image) {
  return placed_regions(context, LabelStack(image, 1));
}

StackRegions regions(const Context& context, const LabelStack& stack) {
  return placed_regions(context, stack);
}

DeviceRegions regions(const Context& context, const DeviceLabelImage& image) {
  return placed_regions(context, DeviceLabelStack(image, 1));
}

DeviceStackRegions regions(const Context& context, const DeviceLabelStack& stack) {
  return placed_regions(context, stack);
}

void regions(const Context& context, const LabelSource& source,
             const std::function<void(const Regions&)>& sink, const StreamOptions& options) {
  stream::regions_in_windows(context, source, options, sink);
}

}  // namespace transect
