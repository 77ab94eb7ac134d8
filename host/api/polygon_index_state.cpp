#include "api/polygon_index_state.hpp"

#include <algorithm>
#include <array>

#include "api/shape_batch.hpp"
#include "polygon/location_tree.hpp"

namespace transect::detail {
namespace {

/// So many take about 6 MB with their tree, whatever the size of the input.
constexpr std::size_t affordable_chains = 1 << 16;

/// Where the boxes of a few chains lie many deep, as those of nested rings with long edges do, the
/// length of the shortest chains that are affordable.
std::optional<double> shorter_reach(const Buffer<Segment<double>>& boxes) {
  constexpr double tolerable_depth = 16;
  if (boxes.empty() || boxes.size() > affordable_chains / 2) return std::nullopt;
  Segment<double> all = rules::empty_box<double>();
  double area = 0;
  double length = 0;
  for (const Segment<double>& box : boxes) {
    all = rules::box_round(all, box);
    area += (box.end.x - box.start.x) * (box.end.y - box.start.y);
    length += (box.end.x - box.start.x) + (box.end.y - box.start.y);
  }
  if (area <= tolerable_depth * (all.end.x - all.start.x) * (all.end.y - all.start.y)) {
    return std::nullopt;
  }
  return length / affordable_chains;
}

ChainedShapes<Memory::host> chains_of(QueryBackEnds& back_ends, const PolygonView& polygons) {
  require_indexable(polygons.size(), "polygons");
  const FlatShapes shapes =
      ShapeBatch<Memory::host>(polygons).checked(back_ends, 0, polygons.size());
  require_indexable(shapes.paths, "rings");
  require_few_vertices(shapes, "an index");
  const auto make = [&](double reach) {
    return back_ends.steps<Memory::host>().answer(MakeChains<Memory::host>{shapes, reach});
  };
  auto made = make(rules::endless<double>);
  if (const auto reach =
          made.has_divided_polygons ? shorter_reach(made.boxes.items) : std::nullopt) {
    // Edges that zigzag are longer than their chains' boxes show.
    auto shorter = make(*reach);
    if (shorter.chains.size() <= 2 * affordable_chains) made = std::move(shorter);
  }
  require_indexable(made.chains.size(), "chains of edges");
  return made;
}

/// A few times the median size of some of the boxes.
double reach_among(const Buffer<Segment<double>>& boxes) {
  if (boxes.empty()) return rules::endless<double>;
  std::array<double, 31> sizes{};
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const auto [low, high] = boxes[i * boxes.size() / sizes.size()];
    sizes[i] = (high.x - low.x) + (high.y - low.y);
  }
  std::ranges::sort(sizes);
  return 4 * sizes[sizes.size() / 2];
}

}  // namespace

PolygonIndexState::PolygonIndexState(const Context& context, const PolygonView& polygons,
                                     Memory queries)
    : QueryBackEnds(context),
      size_(polygons.size()),
      cpu_shapes_(chains_of(*this, polygons)),
      reach_(reach_among(cpu_shapes_.boxes.items)) {
  if (queries == Memory::device) {
    context.state().use_gpu();
    shapes<Memory::device>();
  } else {
    context.state().use_cpu();
  }
  // Every query of such polygons needs it.
  if (has_divided_polygons()) cpu_regions();
}

template <Memory Side>
ChainedShapes<Side>& PolygonIndexState::shapes() {
  if constexpr (Side == Memory::host) {
    return cpu_shapes_;
  } else {
    is_on_gpu_.get([&] {
      const ChainedShapes<Memory::host>& own = cpu_shapes_;
      gpu_shapes_ = {upload(context(), own.vertices),
                     upload(context(), own.paths),
                     upload(context(), own.chains),
                     {upload(context(), own.boxes.items)},
                     own.even_odd,
                     own.has_divided_polygons};
      return true;
    });
    return gpu_shapes_;
  }
}

template <Memory Side>
const ChainedShapes<Side>& PolygonIndexState::shapes_with_tree() {
  ChainedShapes<Side>& own = shapes<Side>();
  (Side == Memory::host ? has_cpu_tree_ : has_gpu_tree_).get([&] {
    own.boxes.tree =
        steps<Side>().answer(BuildTree<double, Side>{own.boxes.items, rules::Kind::boxes});
    return true;
  });
  return own;
}

const LocationArrays<Memory::host>& PolygonIndexState::cpu_regions() {
  return cpu_regions_.get([&] {
    return polygon::build_location_tree(context().state().workers(), cpu_shapes_.vertices,
                                        cpu_shapes_.paths, cpu_shapes_.even_odd);
  });
}

template <Memory Side>
rules::LocationTree PolygonIndexState::regions() {
  const Point<double>* vertices = shapes<Side>().vertices.data();
  if constexpr (Side == Memory::host) {
    return cpu_regions().over(vertices);
  } else {
    return gpu_regions_.get([&] { return upload_regions(context(), cpu_regions()); })
        .over(vertices);
  }
}

template const ChainedShapes<Memory::host>& PolygonIndexState::shapes_with_tree();
template const ChainedShapes<Memory::device>& PolygonIndexState::shapes_with_tree();
template rules::LocationTree PolygonIndexState::regions<Memory::host>();
template rules::LocationTree PolygonIndexState::regions<Memory::device>();

LocationArrays<Memory::device> upload_regions(const Context& context,
                                              const LocationArrays<Memory::host>& regions) {
  return {upload(context, regions.splits),
          upload(context, regions.leaves),
          upload(context, regions.borders),
          upload(context, regions.runs),
          upload(context, regions.covers),
          regions.bounds,
          regions.root,
          regions.even_odd};
}

}  // namespace transect::detail
