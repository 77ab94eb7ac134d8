#include "polygon/unite.hpp"

#include <oneapi/tbb/parallel_sort.h>

#include <bit>
#include <vector>

#include "polygon/box_about.hpp"
#include "polygon/hilbert_order.hpp"
#include "polygon/scatter.hpp"
#include "polygon/shape_rows.hpp"
#include "runtime/bucket_sort.hpp"
#include "runtime/disjoint_sets.hpp"

namespace transect::polygon {
namespace {

/// For each shape, the first that it is joined to by shared borders. A border that was bent by a
/// rounded crossing on one side only would leave a sliver, so such shapes are united at once.
Array<Index> first_neighbours(const Workers& workers, std::span<const Rings> shapes) {
  struct Side {
    std::uint64_t hash;  ///< Of the edge. Its lowest bit is the direction.
    Index shape;
  };
  const auto mixed = [](std::uint64_t hash, double number) {
    return scattered(hash ^ std::bit_cast<std::uint64_t>(number + 0.0));
  };
  Array<Side> sides;
  for (Index i = 0; i < std::ssize(shapes); ++i) {
    for (std::size_t j = 0; j < shapes[i].size(); ++j) {
      const Path ring = shapes[i][j];
      for (std::size_t k = 1; k < ring.size(); ++k) {
        const bool rises = sweeps_before(ring[k - 1], ring[k]);
        const auto [low, high] = std::pair(ring[rises ? k - 1 : k], ring[rises ? k : k - 1]);
        const std::uint64_t hash = mixed(mixed(mixed(mixed(0, low.x), low.y), high.x), high.y);
        sides.push_back({hash << 1 | (rises ? 1 : 0), i});
      }
    }
  }
  workers.run([&] {
    tbb::parallel_sort(sides.begin(), sides.end(), [](const Side& a, const Side& b) {
      return std::pair(a.hash, a.shape) < std::pair(b.hash, b.shape);
    });
  });
  DisjointSets joined(shapes.size());
  for (std::size_t first = 0, last = 0; first < sides.size(); first = last) {
    while (last < sides.size() && sides[last].hash >> 1 == sides[first].hash >> 1) ++last;
    if (sides[first].hash == sides[last - 1].hash) continue;
    for (std::size_t i = first; i < last; ++i) joined.unite(sides[first].shape, sides[i].shape);
  }
  Array<Index> firsts;
  for (std::size_t i = 0; i < shapes.size(); ++i)
    firsts.push_back(static_cast<Index>(joined.leader(i)));
  return firsts;
}

/// Unites the shapes of each range, and returns a shape for each.
ShapeRows unite_ranges(const Workers& workers, std::span<const Rings> shapes,
                       std::span<const std::size_t> ends) {
  const auto range = [&](std::size_t i) {
    return shapes.first(ends[i]).subspan(i == 0 ? 0 : ends[i - 1]);
  };
  const auto vertices = [&](std::size_t i) {
    std::size_t count = 0;
    for (const Rings& shape : range(i)) count += shape.vertices().size();
    return count;
  };
  const auto work = [&](Combiner& combiner, PieceList& pieces, std::size_t i) {
    for (const Rings& shape : range(i)) combiner.add(shape);
    combiner.write(Inside::positive, pieces);
  };
  return {make_pieces<Combiner>(workers, ends.size(), vertices, nullptr, work), ends.size()};
}

/// The shapes lie in the order of a curve.
void unite_in_order(const Workers& workers, std::span<const Rings> shapes, PieceList& pieces) {
  // Each stage reads every vertex that is left, and more at a time would cross more often.
  constexpr std::size_t at_once = 4;
  ShapeRows stage;
  for (; shapes.size() > at_once; shapes = stage.rows()) {
    Array<std::size_t> ends;
    for (std::size_t i = 0; i < shapes.size(); i += at_once) {
      ends.push_back(std::min(i + at_once, shapes.size()));
    }
    stage = unite_ranges(workers, shapes, ends);
  }
  Combiner combiner(workers);
  for (const Rings& shape : shapes) combiner.add(shape);
  combiner.write(Inside::positive, pieces);
}

}  // namespace

void unite_in_stages(const Workers& workers, std::span<const Rings> shapes, PieceList& pieces) {
  Array<Vertex> centres;
  std::vector<Rings> with_vertices;
  for (const Rings& shape : shapes) {
    if (shape.vertices().empty()) continue;
    centres.push_back(centre_of(box_about(shape.vertices())));
    with_vertices.push_back(shape);
  }
  std::vector<Rings> in_order;
  for (const Index i : hilbert_order(centres)) in_order.push_back(with_vertices[i]);
  unite_in_order(workers, in_order, pieces);
}

void unite(Combiner& combiner, std::span<const Rings> shapes, Borders borders, PieceList& pieces) {
  for (const Rings& shape : shapes) combiner.add(shape);
  if (combiner.write_unless_crowded(Inside::positive, pieces)) return;
  const Workers& workers = combiner.workers();
  if (borders == Borders::apart) return unite_in_stages(workers, shapes, pieces);
  const Array<Index> firsts = first_neighbours(workers, shapes);
  Array<std::size_t> ends(shapes.size(), 0);
  Array<Index> order(shapes.size(), none);
  distribute([](std::size_t i) { return static_cast<Index>(i); },
             [&](Index i) { return firsts[i]; }, ends, std::span(order));
  ends.resize(std::unique(ends.begin(), ends.end()) - ends.begin());
  if (ends.size() == shapes.size()) return unite_in_stages(workers, shapes, pieces);
  std::vector<Rings> by_neighbours;
  for (const Index i : order) by_neighbours.push_back(shapes[i]);
  unite_in_stages(workers, unite_ranges(workers, by_neighbours, ends).rows(), pieces);
}

}  // namespace transect::polygon
