#include "cli/commands/kept_vertices.hpp"

#include <algorithm>
#include <vector>

#include "transect/error.hpp"

namespace transect::cli {
namespace {

using Path = std::span<const Point<double>>;
using Places = std::vector<std::size_t>;

/// Where each kept vertex is in `all`, going round once from `start`; nothing if one is not found.
/// A repeat that `all` lacks takes the place of the vertex before it.
Places places_from(Path all, Path kept, std::size_t start) {
  Places places;
  std::size_t step = 0;
  const auto next = [&] { return (start + step) % all.size(); };
  for (std::size_t i = 0; i < kept.size(); ++i) {
    if (i > 0 && kept[i] == kept[i - 1] && (step == all.size() || all[next()] != kept[i])) {
      places.push_back(places.back());
      continue;
    }
    while (step < all.size() && all[next()] != kept[i]) ++step;
    if (step == all.size() && kept[i] != kept[0]) return {};
    places.push_back(next());
    step = std::min(step + 1, all.size());
  }
  return places;
}

/// The same for a whole line or ring, ascending but for a ring's end.
Places places_of(Path all, Path kept) {
  if (all.size() < 2 || kept.size() < 2) return Places(kept.size(), 0);
  const std::size_t last = all.size() - 1;
  // A ring may have been given another start, and may pass through that point more than once.
  for (std::size_t start = 0; start < last; ++start) {
    if (all[start] != kept[0]) continue;
    Places places = places_from(all.first(last), kept.first(kept.size() - 1), start);
    if (places.empty()) continue;
    std::ranges::sort(places);
    places.push_back(all[0] == all[last] && places[0] != 0 ? places[0] : last);
    return places;
  }
  throw Error("a simplified path has a vertex that its source lacks");
}

template <class T>
void keep_places(std::vector<T>& values, const Places& places) {
  if (values.empty()) return;
  std::vector<T> kept(places.size());
  std::ranges::transform(places, kept.begin(), [&](std::size_t place) { return values[place]; });
  values = std::move(kept);
}

}  // namespace

std::vector<std::uint8_t> starts_of_measures(const ShapeInput& input) {
  std::vector<std::uint8_t> pinned(input.measures.size());
  for (const std::int64_t start : input.ring_offsets) {
    if (start < std::ssize(pinned)) pinned[start] = 1;
  }
  return pinned;
}

void keep_vertices(ShapeInput& input, std::span<const Point<double>> coords,
                   std::span<const std::int64_t> offsets) {
  if (input.heights.empty() && input.measures.empty()) {
    input.coords.assign(coords.begin(), coords.end());
  } else {
    const Geometry all{GeometryKind::line, input.coords, input.ring_offsets};
    const Geometry kept{GeometryKind::line, coords, offsets};
    Places places;
    for (std::size_t i = 0; i < all.parts(); ++i) {
      for (const std::size_t place : places_of(all.part(i), kept.part(i))) {
        places.push_back(all.start_of(i) + place);
      }
    }
    keep_places(input.coords, places);
    keep_places(input.heights, places);
    keep_places(input.measures, places);
  }
  input.ring_offsets.assign(offsets.begin(), offsets.end());
}

}  // namespace transect::cli
