#include "cli/commands/feature_classes.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "cli/batch_geometry.hpp"
#include "transect/decompose.hpp"

namespace transect::cli {
namespace {

template <class T>
std::span<const T> of_feature(const Buffer<T>& of_parts, const ShapeInput& input, std::size_t i) {
  return {of_parts.begin() + input.feature_parts[i], of_parts.begin() + input.feature_parts[i + 1]};
}

/// Each feature's bounding box, with its parts as holes. The library finds that self-crossing just
/// where parts cross or overlap. So that a part is one ring, its own holes are joined to its shell.
PolygonBuilder parts_as_holes(const Context& context, const ShapeInput& input,
                              std::span<const std::size_t> features) {
  PolygonBuilder holed;
  for (const std::size_t i : features) {
    const Geometry feature = input.feature(i);
    for (std::size_t k = 0; k < feature.members(); ++k) {
      const Geometry part = feature.member(k);
      if (part.parts() == 1) continue;
      holed.add(part.part(0));
      for (std::size_t hole = 1; hole < part.parts(); ++hole) holed.add_ring(part.part(hole));
    }
  }
  const Pieces joined = decompose_simple(context, holed, {.one_ring = true});
  const Buffer<Box> boxes = bounds(context, input.features());

  PolygonBuilder stencils;
  std::size_t piece = 0;
  std::int64_t holed_part = 0;
  for (const std::size_t i : features) {
    const auto [x0, y0, x1, y1] = boxes[i];
    stencils.add(std::array<Point<double>, 4>{{{x0, y0}, {x1, y0}, {x1, y1}, {x0, y1}}});
    const Geometry feature = input.feature(i);
    for (std::size_t k = 0; k < feature.members(); ++k) {
      if (feature.member(k).parts() == 1) {
        stencils.add_ring(feature.member(k).part(0));
        continue;
      }
      for (; piece < joined.size() && joined.source[piece] == holed_part; ++piece) {
        stencils.add_ring(geometry_at(joined, piece).part(0));
      }
      ++holed_part;
    }
  }
  return stencils;
}

/// `rings` classifies all the feature's rings as one polygon, which takes the other shells for
/// holes.
Classes of_several_parts(const Classes& rings, const Classes& crossing) {
  return {.degenerate = rings.degenerate,
          .triangle = false,
          .convex = false,
          .monotone = false,
          .concave = !crossing.self_crossing && !rings.degenerate,
          .simple = !crossing.self_crossing && rings.simple,
          .weakly_simple = !crossing.self_crossing,
          .self_crossing = crossing.self_crossing,
          .crossing = crossing.crossing};
}

}  // namespace

Buffer<Winding> feature_windings(const Context& context, const ShapeInput& input) {
  const Buffer<Winding> of_parts = windings(context, input.parts());
  Buffer<Winding> shared(input.size());
  for (std::size_t i = 0; i < input.size(); ++i) {
    const std::span own = of_feature(of_parts, input, i);
    const bool alike = !own.empty() && std::ranges::count(own, own[0]) == std::ssize(own);
    shared[i] = alike ? own[0] : Winding::none;
  }
  return shared;
}

Buffer<Classes> feature_classes(const Context& context, const ShapeInput& input) {
  Buffer<Classes> classes = classify(context, input.features());
  std::vector<std::size_t> several;
  for (std::size_t i = 0; i < input.size(); ++i) {
    if (input.feature(i).members() > 1) several.push_back(i);
  }
  if (several.empty()) return classes;

  const Buffer<Classes> of_parts = classify(context, input.parts());
  const Buffer<Classes> between_parts = classify(context, parts_as_holes(context, input, several));
  for (std::size_t k = 0; k < several.size(); ++k) {
    const std::span own = of_feature(of_parts, input, several[k]);
    const auto crossed = std::ranges::find(own, true, &Classes::self_crossing);
    classes[several[k]] =
        of_several_parts(classes[several[k]], crossed != own.end() ? *crossed : between_parts[k]);
  }
  return classes;
}

}  // namespace transect::cli
