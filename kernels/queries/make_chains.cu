// Checking the offsets of lines and polygons, and cutting their paths into chains.
#include "kernels/primitives/numbering.hpp"
#include "kernels/queries/queries.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

using rules::Chain;

/// One line or ring as it was given.
struct GivenPath {
  const Point<double>* coords;
  std::uint32_t size;
  /// Counting one back to the first vertex, which an open ring and a single point need.
  std::uint32_t edges;

  TRANSECT_RULE GivenPath(const detail::FlatShapes& shapes, std::size_t i)
      : coords(shapes.coords + (shapes.path_offsets[i] - shapes.path_offsets[0])),
        size(shapes.path_offsets[i + 1] - shapes.path_offsets[i]),
        edges(size) {
    if (size > 1 && (shapes.polygon_offsets == nullptr || coords[0] == coords[size - 1])) --edges;
  }

  TRANSECT_RULE Point<double> operator[](std::uint32_t i) const { return coords[i < size ? i : 0]; }

  /// For a path with an edge: about how many of them make a length, judging by a few.
  [[nodiscard]] TRANSECT_RULE double edges_within(double reach) const {
    constexpr std::uint32_t samples = 4;
    double length = rules::smallest_normal<double>;
    for (std::uint64_t sample = 0; sample < samples; ++sample) {
      const auto i = static_cast<std::uint32_t>(sample * edges / samples);
      length +=
          std::fabs((*this)[i + 1].x - coords[i].x) + std::fabs((*this)[i + 1].y - coords[i].y);
    }
    return samples * reach / length;
  }

  /// Whether a polygon of this one ring is better as one chain. All that lies within is then a
  /// candidate, which for a ring of 64 times the reach may be thousands of chains.
  [[nodiscard]] TRANSECT_RULE bool is_small(double reach) const {
    return edges > 0 && edges <= Chain::most_edges && edges <= edges_within(64 * reach);
  }

  [[nodiscard]] TRANSECT_RULE std::uint32_t edges_per_chain(double reach) const {
    return static_cast<std::uint32_t>(
        rules::clamped<double>(edges_within(reach), 1, +Chain::usual_edges));
  }
};

/// Sets each path's `shape` and `is_polygon`.
void assign_paths(Executor& executor, detail::FlatShapes shapes, double reach, Chain* paths) {
  const std::int64_t* offsets = shapes.polygon_offsets;
  if (offsets == nullptr) {
    return for_each(executor, shapes.paths, [=] TRANSECT_STEP(std::size_t i) {
      paths[i] = {0, 0, static_cast<std::uint32_t>(i), 0};
    });
  }
  for_each_run(executor, offsets, shapes.shapes, shapes.paths,
               [=] TRANSECT_STEP(std::size_t polygon, std::size_t first, std::size_t last) {
                 for (std::size_t i = first - offsets[0]; i < last - offsets[0]; ++i) {
                   const bool is_whole = offsets[polygon + 1] - offsets[polygon] == 1 &&
                                         GivenPath(shapes, i).is_small(reach);
                   paths[i] = {0, 0, static_cast<std::uint32_t>(polygon), is_whole ? 1U : 0U};
                 }
               });
}

}  // namespace

std::optional<detail::OffsetRange> answer(Executor& executor,
                                          const detail::CheckOffsets<executor_memory>& query) {
  const std::int64_t* offsets = query.offsets;
  const auto limit = static_cast<std::int64_t>(query.limit);
  Report report(executor);
  std::uint64_t* invalid = report.slot();
  for_each(executor, query.items, [=] TRANSECT_STEP(std::size_t i) {
    if (offsets[i] < 0 || offsets[i] > offsets[i + 1] || offsets[i + 1] > limit) {
      atomic_min(invalid, i);
    }
  });
  const auto [refused, first, last] = fetch_all(executor, invalid, offsets, offsets + query.items);
  if (refused != Report::none) return std::nullopt;
  return detail::OffsetRange{first, last};
}

detail::ChainedShapes<executor_memory> answer(Executor& executor,
                                              const detail::MakeChains<executor_memory>& query) {
  const detail::FlatShapes shapes = query.shapes;
  const double reach = query.reach;
  detail::ChainedShapes<executor_memory> made{.even_odd = shapes.even_odd};
  if (shapes.paths == 0) return made;
  made.paths = result<Chain>(executor, shapes.paths);
  Chain* paths = made.paths.data();
  assign_paths(executor, shapes, reach, paths);

  Scratch<std::uint32_t> vertex_numbers = scratch<std::uint32_t>(executor, shapes.paths + 1);
  Scratch<std::uint32_t> chain_numbers = scratch<std::uint32_t>(executor, shapes.paths + 1);
  std::uint32_t* vertex_starts = vertex_numbers.data();
  std::uint32_t* chain_starts = chain_numbers.data();
  Report report(executor);
  std::uint64_t* divided = report.slot();
  for_each(executor, shapes.paths, [=] TRANSECT_STEP(std::size_t i) {
    const GivenPath path(shapes, i);
    vertex_starts[i] = path.edges > 0 ? path.edges + 1 : 0;
    chain_starts[i] = path.edges > 0 ? 1 : 0;
    if (path.edges == 0 || paths[i].is_polygon != 0) return;
    chain_starts[i] += (path.edges - 1) / path.edges_per_chain(reach);
    if (shapes.polygon_offsets != nullptr) atomic_min(divided, 0);
  });
  number_in_place(executor, vertex_numbers);
  number_in_place(executor, chain_numbers);
  const auto [vertex_count, chain_count, any_divided] =
      fetch_all(executor, total_of(vertex_numbers), total_of(chain_numbers), divided);
  made.has_divided_polygons = any_divided != Report::none;
  made.vertices = result<Point<double>>(executor, vertex_count);
  made.chains = result<Chain>(executor, chain_count);
  made.boxes.items = result<Segment<double>>(executor, chain_count);

  for_each(executor, shapes.paths, [=] TRANSECT_STEP(std::size_t i) {
    paths[i].first = vertex_starts[i];
    paths[i].last = rules::greater(vertex_starts[i + 1], vertex_starts[i] + 1) - 1;
  });
  Point<double>* vertices = made.vertices.data();
  Chain* chains = made.chains.data();
  Segment<double>* boxes = made.boxes.items.data();
  for_each_run(executor, chain_starts, shapes.paths, chain_count,
               [=] TRANSECT_STEP(std::size_t owner, std::size_t first, std::size_t last) {
                 const GivenPath given(shapes, owner);
                 const Chain path = paths[owner];
                 const std::uint32_t count = chain_starts[owner + 1] - chain_starts[owner];
                 const std::uint32_t length = (given.edges + count - 1) / count;
                 for (std::size_t i = first; i < last; ++i) {
                   const auto from = static_cast<std::uint32_t>(i - chain_starts[owner]) * length;
                   const std::uint32_t to = rules::lesser(from + length, given.edges);
                   Segment<double> box{given[to], given[to]};
                   for (std::uint32_t at = from; at < to; ++at) {
                     const Point<double> vertex = given.coords[at];
                     vertices[path.first + at] = vertex;
                     box = rules::box_round(box, {vertex, vertex});
                   }
                   if (to == given.edges) vertices[path.last] = given[to];
                   chains[i] = {path.first + from, path.first + to, path.shape, path.is_polygon};
                   boxes[i] = box;
                 }
               });
  return made;
}

}  // namespace transect::TRANSECT_EXECUTOR
