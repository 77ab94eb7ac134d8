// Polygons of a stack of label images. Each way in which a ring leaves a vertex is a node; list
// ranking makes rings of the nodes, and a hole finds its shell by the edges above it. The images'
// corners lie one below another in one grid.
#include "backend/refusals.hpp"
#include "kernels/contours/bit_grid.hpp"
#include "kernels/contours/chains.hpp"
#include "kernels/gpu/device.hpp"
#include "kernels/primitives/numbering.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

using rules::PixelCorner;

struct Vertices {
  CountedFlags flags;
  Scratch<PixelCorner> corners;
  std::int32_t image_rows;  ///< Of corners.
};

template <class Sample>
Vertices find_vertices(Executor& executor, rules::LabelGrid<Sample> stack) {
  const std::int32_t rows = stack.rows + 1;
  const BitGrid grid(static_cast<std::size_t>(rows) * stack.count, stack.columns + 1);
  auto words = scratch<std::uint64_t>(executor, grid.words());
  auto* bytes = reinterpret_cast<std::uint8_t*>(words.data());
  const std::size_t row_bytes = 8 * grid.row_words;
  for_each(executor, 8 * grid.words(), [=] TRANSECT_STEP(std::size_t i) {
    const auto row = static_cast<std::int32_t>(i / row_bytes);
    const auto first = static_cast<std::int32_t>(8 * (i % row_bytes));
    const rules::LabelGrid<Sample> image = stack.image(row / rows);
    const std::int32_t y = row % rows;
    unsigned bits = 0;
    if (y > 0 && y < image.rows && first > 0 && first + 8 <= image.columns) {
      TRANSECT_UNROLL
      for (int k = 0; k < 8; ++k) {
        bits |= (image.inner_corner(y, first + k).is_vertex() ? 1U : 0U) << k;
      }
    } else {
      for (int k = 0; k < 8 && first + k <= image.columns; ++k) {
        bits |= (image.corner(y, first + k).is_vertex() ? 1U : 0U) << k;
      }
    }
    bytes[i] = static_cast<std::uint8_t>(bits);
  });
  CountedFlags flags = count_flags(executor, grid, std::move(words));
  const std::uint32_t count = fetch(executor, total_of(flags.before));
  detail::require_few_vertices(count);
  const Scratch<rules::GridPoint> listed = list_flags(executor, flags, count);
  const rules::GridPoint* points = listed.data();
  auto corners = tabulate<PixelCorner>(executor, count, [=] TRANSECT_STEP(std::size_t i) {
    const std::int32_t row = rules::row_of(points[i]);
    const PixelCorner corner =
        stack.image(row / rows).corner(row % rows, rules::column_of(points[i]));
    return PixelCorner(points[i], corner.edges(), corner.exits());
  });
  return {std::move(flags), std::move(corners), rows};
}

struct Nodes {
  Scratch<std::uint32_t> first;  ///< Of each vertex.
  Scratch<std::uint32_t> exits;  ///< Of each node: four times its vertex, plus its heading.
  Scratch<Link> links;
  Selection rings;  ///< The first node of each.
  std::uint32_t ring_count;
};

/// What steps read of the vertices and nodes.
struct NodeView {
  const PixelCorner* corners;
  const std::uint32_t* first;
  const std::uint32_t* exits;
  const Link* links;
  std::int32_t image_rows;

  NodeView(const Vertices& vertices, const Nodes& nodes)
      : corners(vertices.corners.data()),
        first(nodes.first.data()),
        exits(nodes.exits.data()),
        links(nodes.links.data()),
        image_rows(vertices.image_rows) {}

  [[nodiscard]] TRANSECT_RULE PixelCorner corner(std::size_t node) const {
    return corners[exits[node] / 4];
  }
  /// Of a ring's first node. Splitting a ring may have turned its heading round.
  [[nodiscard]] TRANSECT_RULE bool starts_shell(std::size_t node) const {
    return exits[node] % 2 == 0;
  }
};

Scratch<std::uint32_t> link_nodes(Executor& executor, const Vertices& vertices, Nodes& nodes) {
  const PixelCorner* corners = vertices.corners.data();
  nodes.first = number<std::uint32_t>(
      executor, vertices.corners.size(),
      [=] TRANSECT_STEP(std::size_t i) { return count_bits(corners[i].exits()); });
  nodes.exits = scratch<std::uint32_t>(executor, fetch(executor, total_of(nodes.first)));
  auto successors = scratch<std::uint32_t>(executor, nodes.exits.size());
  const BitGrid grid = vertices.flags.grid;
  const std::uint64_t* bits = vertices.flags.bits.data();
  const std::uint32_t* before = vertices.flags.before.data();
  const std::uint32_t* first = nodes.first.data();
  std::uint32_t* exits = nodes.exits.data();
  std::uint32_t* next = successors.data();
  for_each(executor, vertices.corners.size(), [=] TRANSECT_STEP(std::size_t vertex) {
    const PixelCorner corner = corners[vertex];
    std::uint32_t node = first[vertex];
    for (unsigned heading = rules::east; heading <= rules::north; ++heading) {
      if ((corner.exits() >> heading & 1) == 0) continue;
      std::size_t to = heading == rules::east ? vertex + 1 : vertex - 1;
      if (heading % 2 != 0) {
        const std::uint64_t bit = std::uint64_t{1} << corner.column() % 64;
        const std::size_t step = heading == rules::south ? grid.row_words : 0 - grid.row_words;
        std::size_t word = grid.word_of(corner.point()) + step;
        while ((bits[word] & bit) == 0) word += step;
        to = before[word] + count_bits(bits[word] & (bit - 1));
      }
      const PixelCorner there = corners[to];
      next[node] = first[to] + count_bits(there.exits() & ((1U << there.turn(heading)) - 1));
      exits[node++] = static_cast<std::uint32_t>(4 * vertex + heading);
    }
  });
  return successors;
}

/// Where one ring leaves a vertex in opposite headings, makes two rings of it. Such places never
/// interleave along a ring, so all can be split at once.
void split_rings(Executor& executor, NodeView view, std::size_t nodes, std::uint32_t* next,
                 std::uint64_t* split_node) {
  for_each(executor, nodes, [=] TRANSECT_STEP(std::size_t node) {
    const unsigned heading = view.exits[node] % 4;
    const unsigned exits = view.corner(node).exits();
    if (heading >= rules::west || (exits >> (heading + 2) & 1) == 0) return;
    const std::size_t other = node + 1 + (exits >> (heading + 1) & 1);
    if (view.links[node].highest != view.links[other].highest) return;
    const std::uint32_t after = next[node];
    next[node] = next[other];
    next[other] = after;
    atomic_min(split_node, node);
  });
}

Selection first_nodes(Executor& executor, const Scratch<Link>& ranked) {
  const Link* links = ranked.data();
  return {executor, ranked.size(),
          [=] TRANSECT_STEP(std::size_t i) { return links[i].position == 0; }};
}

Nodes close_outlines(Executor& executor, const Vertices& vertices) {
  Nodes nodes{};
  Scratch<std::uint32_t> next = link_nodes(executor, vertices, nodes);
  nodes.links = rank_chains(executor, next.data(), next.size());
  Report split(executor);
  split_rings(executor, NodeView(vertices, nodes), next.size(), next.data(), split.slot());
  nodes.rings = first_nodes(executor, nodes.links);
  const auto [count, split_node] = fetch_all(executor, nodes.rings.count(), split.slot());
  nodes.ring_count = count;
  if (split_node == Report::none) return nodes;
  nodes.links = rank_chains(executor, next.data(), next.size());
  nodes.rings = first_nodes(executor, nodes.links);
  nodes.ring_count = fetch(executor, nodes.rings.count());
  return nodes;
}

/// For each hole, an earlier ring of its polygon; a shell has itself.
template <class Sample>
Scratch<std::uint32_t> rings_above(Executor& executor, rules::LabelGrid<Sample> stack,
                                   NodeView view, const Nodes& nodes) {
  const std::uint32_t* rings = nodes.rings.places();
  return tabulate<std::uint32_t>(executor, nodes.ring_count, [=] TRANSECT_STEP(std::size_t ring) {
    if (view.starts_shell(rings[ring])) return static_cast<std::uint32_t>(ring);
    const PixelCorner hole = view.corner(rings[ring]);
    const std::int32_t y = hole.row() % view.image_rows;
    const std::int32_t top = stack.image(hole.row() / view.image_rows).top_of(y - 1, hole.column());
    const rules::GridPoint on_edge = rules::grid_point(hole.row() - y + top, hole.column());
    const std::size_t after = first_not(0, view.exits[rings[ring]] / 4, [&](std::size_t i) {
      return view.corners[i].point() <= on_edge;
    });
    const std::uint32_t start = view.links[view.first[after - 1]].first_node();
    return static_cast<std::uint32_t>(
        first_not(0, ring, [&](std::size_t i) { return rings[i] < start; }));
  });
}

/// The rings in the order of the output: by their shell's last node, and then by their own first.
Scratch<SortKey> order_outlines(Executor& executor, NodeView view, const Nodes& nodes,
                                Scratch<std::uint32_t> above) {
  // Pointer jumping, for as many rounds as a way through all the rings would take.
  constexpr std::size_t hops = 32;
  for (std::size_t reach = 1; reach < nodes.ring_count; reach *= hops) {
    const std::uint32_t* before = above.data();
    above = tabulate<std::uint32_t>(executor, above.size(), [=] TRANSECT_STEP(std::size_t first) {
      auto ring = static_cast<std::uint32_t>(first);
      for (std::size_t hop = 0; hop < hops && before[ring] != ring; ++hop) ring = before[ring];
      return ring;
    });
  }
  const std::uint32_t* shells = above.data();
  const std::uint32_t* rings = nodes.rings.places();
  auto keys = tabulate<SortKey>(executor, above.size(), [=] TRANSECT_STEP(std::size_t ring) {
    return SortKey{view.links[rings[shells[ring]]].highest, rings[ring]};
  });
  sort(executor, keys, {bits_for(nodes.links.size())});
  return keys;
}

/// Also gives the first vertex of each polygon.
DevicePolygons write_outlines(Executor& executor, NodeView view, std::size_t node_count,
                              const Scratch<SortKey>& ordered, rules::CornerPlacement placement,
                              Scratch<PixelCorner>& first_corners) {
  const SortKey* keys = ordered.data();
  const std::size_t ring_count = ordered.size();
  const auto numbers =
      number<std::uint64_t>(executor, ring_count, [=] TRANSECT_STEP(std::size_t i) {
        return both_counts(view.starts_shell(keys[i].minor) ? 1 : 0,
                           view.links[keys[i].minor].length + 1);
      });
  const std::uint64_t* before = numbers.data();
  const std::uint64_t total = fetch(executor, total_of(numbers));
  DevicePolygons polygons{result<Point<double>>(executor, low_count(total)),
                          result<std::int64_t>(executor, ring_count + 1),
                          result<std::int64_t>(executor, high_count(total) + 1)};
  first_corners = scratch<PixelCorner>(executor, high_count(total));
  auto by_first_node = scratch<std::uint32_t>(executor, node_count);
  std::uint32_t* starts = by_first_node.data();
  PixelCorner* firsts = first_corners.data();
  std::int64_t* ring_offsets = polygons.ring_offsets.data();
  std::int64_t* polygon_offsets = polygons.polygon_offsets.data();
  for_each(executor, ring_count + 1, [=] TRANSECT_STEP(std::size_t i) {
    ring_offsets[i] = low_count(before[i]);
    if (i < ring_count) {
      starts[keys[i].minor] = low_count(before[i]);
      if (!view.starts_shell(keys[i].minor)) return;
      firsts[high_count(before[i])] = view.corner(keys[i].minor);
    }
    polygon_offsets[high_count(before[i])] = static_cast<std::int64_t>(i);
  });
  Point<double>* coords = polygons.coords.data();
  for_each(executor, node_count, [=] TRANSECT_STEP(std::size_t node) {
    const Link link = view.links[node];
    const PixelCorner corner = view.corner(node);
    const Point<double> point = placement(corner.row() % view.image_rows, corner.column());
    Point<double>* ring = coords + starts[link.first_node()];
    store_point(ring + placement.place(link.position, link.length), point);
    if (link.position == 0) store_point(ring + placement.place(link.length, link.length), point);
  });
  return polygons;
}

template <class Sample>
Result<std::int64_t> read_labels(Executor& executor, rules::LabelGrid<Sample> stack,
                                 const Scratch<PixelCorner>& first_corners) {
  constexpr bool may_be_fractional = !std::is_integral_v<Sample>;
  Report fractional(executor, may_be_fractional ? 1 : 0);
  std::uint64_t* polygon = fractional.slot();
  const PixelCorner* firsts = first_corners.data();
  auto labels =
      tabulate<std::int64_t>(executor, first_corners.size(), [=] TRANSECT_STEP(std::size_t i) {
        const std::int32_t row = firsts[i].row();
        std::int64_t label = 0;
        if (!stack.image(row / (stack.rows + 1))
                 .label_at(row % (stack.rows + 1), firsts[i].column(), label)) {
          atomic_min(polygon, i);
        }
        return label;
      });
  if (may_be_fractional && fetch(executor, polygon) != Report::none)
    detail::refuse_fractional_label();
  return labels;
}

Result<std::int64_t> image_offsets(Executor& executor, const Scratch<PixelCorner>& first_corners,
                                   std::size_t images, std::size_t image_rows) {
  const PixelCorner* firsts = first_corners.data();
  const std::size_t polygons = first_corners.size();
  return tabulate<std::int64_t>(executor, images + 1, [=] TRANSECT_STEP(std::size_t image) {
    return static_cast<std::int64_t>(first_not(
        0, polygons, [&](std::size_t i) { return firsts[i].row() / image_rows < image; }));
  });
}

template <class Sample>
DeviceStackRegions regions_of(Executor& executor, rules::LabelGrid<Sample> stack,
                              const rules::CornerPlacement& placement) {
  const auto zeros = [&](std::size_t size) { return filled(executor, size, std::int64_t{0}); };
  const auto none = [&]() -> DeviceStackRegions {
    return {{{{}, zeros(1), zeros(1)}, {}}, zeros(stack.count + 1)};
  };
  if (stack.count == 0 || stack.rows == 0 || stack.columns == 0) return none();
  const Vertices vertices = find_vertices(executor, stack);
  if (vertices.corners.size() == 0) return none();
  const Nodes nodes = close_outlines(executor, vertices);
  const NodeView view(vertices, nodes);
  const Scratch<SortKey> rings =
      order_outlines(executor, view, nodes, rings_above(executor, stack, view, nodes));
  Scratch<PixelCorner> first_corners;
  DevicePolygons polygons =
      write_outlines(executor, view, nodes.links.size(), rings, placement, first_corners);
  return {{std::move(polygons), read_labels(executor, stack, first_corners)},
          image_offsets(executor, first_corners, stack.count, vertices.image_rows)};
}

}  // namespace

DeviceStackRegions Device::regions(const rules::AnyLabelGrid& labels,
                                   const rules::CornerPlacement& placement) {
  return std::visit([&](const auto& stack) { return regions_of(*this, stack, placement); }, labels);
}

}  // namespace transect::TRANSECT_EXECUTOR
