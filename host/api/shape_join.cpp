#include "api/shape_join.hpp"

#include "api/paging.hpp"
#include "polygon/location_tree.hpp"

namespace transect::detail {
namespace {

/// The shapes are in the memory `Where`.
template <Memory Where, Memory Side>
ChainedShapes<Side> chains_on(PolygonIndexState& index, FlatShapes shapes) {
  const auto make = [&] {
    return index.steps<Side>().answer(MakeChains<Side>{shapes, index.reach()});
  };
  if constexpr (Where == Side) {
    return make();
  } else {
    if (shapes.paths == 0) return {};
    const auto move_to_card = [&](auto*& array, std::size_t size) {
      auto copy = upload(index.context(), std::span(array, array != nullptr ? size : 0));
      if (array != nullptr) array = copy.data();
      return copy;
    };
    const auto coords = move_to_card(shapes.coords, shapes.coord_count);
    const auto paths = move_to_card(shapes.path_offsets, shapes.paths + 1);
    const auto polygons = move_to_card(shapes.polygon_offsets, shapes.shapes + 1);
    return make();
  }
}

/// A location tree of the divided polygons alone. The host builds it, wherever they are.
template <Memory Side>
LocationArrays<Side> divided_regions(const Context& context, const ChainedShapes<Side>& shapes) {
  const auto build = [&](polygon::Path vertices, std::span<const rules::Chain> all) {
    Array<rules::Chain> rings;
    for (const rules::Chain& ring : all) {
      if (ring.is_polygon == 0) rings.push_back(ring);
    }
    return polygon::build_location_tree(context.state().workers(), vertices, rings,
                                        shapes.even_odd);
  };
  if constexpr (Side == Memory::host) {
    return build(shapes.vertices, shapes.paths);
  } else {
    return upload_regions(
        context, build(download(context, shapes.vertices), download(context, shapes.paths)));
  }
}

template <Memory Where, Memory Side>
std::optional<Found<Side>> join_pass(PolygonIndexState& index, const ShapeBatch<Where>& queries,
                                     const Pass& pass) {
  const FlatShapes shapes = queries.checked(index, pass.first, pass.size);
  // A vertex takes about a quarter of the memory that a pair may.
  const std::size_t weight = (shapes.coord_count + shapes.paths) / 4;
  if (pass.size > 1 && weight > index.steps<Side>().pairs_per_pass()) return std::nullopt;
  require_few_vertices(shapes, "query " + std::to_string(pass.first));

  const ChainedShapes<Side> chains = chains_on<Where, Side>(index, shapes);
  JoinShapes<Side> join{{index.shapes_with_tree<Side>(), index.size(), {}},
                        {chains, pass.size, {}},
                        index.reach(),
                        pass};
  if (index.has_divided_polygons()) join.index.regions = index.regions<Side>();
  LocationArrays<Side> regions;
  if (chains.has_divided_polygons) {
    regions = divided_regions(index.context(), chains);
    join.queries.regions = regions.over(chains.vertices.data());
  }
  auto found = index.steps<Side>().answer(join);
  if (found) found->pairs_held = std::max(found->pairs_held, weight);
  return found;
}

}  // namespace

template <Memory Where>
Matches<Where> join_shapes(PolygonIndexState& index, const ShapeBatch<Where>& queries,
                           const Page& page) {
  const double share = static_cast<double>(queries_in(page, queries.size())) /
                       static_cast<double>(std::max<std::size_t>(queries.size(), 1));
  const double vertices = share * static_cast<double>(queries.coord_count());
  // Two vertices take about as long as a ray.
  auto found = index.run<Where>(
      static_cast<std::size_t>(vertices / 2), vertices * sizeof(Point<double>), [&]<Memory Side>() {
        return take_page<Where, Side>(index, queries.size(), page, [&](const Pass& pass) {
          return join_pass<Where, Side>(index, queries, pass);
        });
      });
  return {std::move(found.pairs), found.queries};
}

template Matches<Memory::host> join_shapes(PolygonIndexState&, const ShapeBatch<Memory::host>&,
                                           const Page&);
template Matches<Memory::device> join_shapes(PolygonIndexState&, const ShapeBatch<Memory::device>&,
                                             const Page&);

}  // namespace transect::detail
