#include "bands.hpp"
#include "numbering.hpp"

namespace transect::TRANSECT_KERNELS {
namespace {

constexpr int band_bits = 20;  // Holds `max_levels`.

/// The wanted rings in the order of the output. The major key is the pane and band. The minor one
/// is the shell's ring; then a bit that is set for a hole; then the ring's highest node.
Scratch<SortKey> order_rings(Stream& stream, RingView view, const Rings& rings) {
  const Scratch<std::uint32_t> found = find_shells(stream, view, rings.count);
  const std::uint32_t* shells = found.data();
  Scratch<SortKey> keys = collect<SortKey>(
      stream, rings.links.size(),
      [=] TRANSECT_STEP(std::size_t node) {
        return view.links[node].highest == node && view.outlines.bands.contains(view.band(node));
      },
      [=] TRANSECT_STEP(std::size_t node) {
        const detail::Outlines& outlines = view.outlines;
        const rules::GridPoint point =
            node < view.line_nodes()
                ? rules::start_of(outlines.edges[outlines.offsets[node / 2]])
                : rules::cell_of(outlines.border[view.arcs[node - view.line_nodes()].side].key);
        const std::uint64_t shell = shells[view.ring(node)];
        return SortKey{outlines.panes.of(point) << band_bits | view.band(node),
                       shell << 32 | (shell == view.ring(node) ? 0 : 1U << 31) | node};
      });
  sort(stream, keys.data(), keys.size());
  return keys;
}

TRANSECT_RULE std::uint32_t highest_node(const SortKey& ring) { return ring.minor & 0x7fffffff; }
TRANSECT_RULE bool is_shell(const SortKey& ring) { return (ring.minor & 0x80000000) == 0; }

/// Fills in the nodes, and returns where each ring's nodes start.
Scratch<std::uint32_t> order_nodes(Stream& stream, RingView view, const Rings& rings,
                                   const Scratch<SortKey>& ordered, Scratch<std::uint32_t>& out) {
  const SortKey* keys = ordered.data();
  Numbering<std::uint32_t> numbers = number<std::uint32_t>(
      stream, ordered.size(),
      [=] TRANSECT_STEP(std::size_t i) { return view.links[highest_node(keys[i])].length; });
  const std::uint32_t* first_node = numbers.starts.data();
  Scratch<std::uint32_t> by_ring = filled(stream, rings.count, no_node);
  std::uint32_t* start_of_ring = by_ring.data();
  for_each(stream, ordered.size(), [=] TRANSECT_STEP(std::size_t i) {
    start_of_ring[view.ring(highest_node(keys[i]))] = first_node[i];
  });

  out = scratch<std::uint32_t>(stream, numbers.total);
  std::uint32_t* nodes = out.data();
  for_each(stream, rings.links.size(), [=] TRANSECT_STEP(std::size_t node) {
    const std::uint32_t start = start_of_ring[view.ring(node)];
    if (start != no_node)
      nodes[start + view.links[node].position] = static_cast<std::uint32_t>(node);
  });
  return std::move(numbers.starts);
}

/// A line gives its vertices and an arc the corner that it ends at. A ring's last node has room for
/// the closing vertex, which a closed line brings itself.
Scratch<std::uint64_t> number_vertices(Stream& stream, RingView view,
                                       const Scratch<std::uint32_t>& ordered) {
  const std::uint32_t* nodes = ordered.data();
  const auto count = [=] TRANSECT_STEP(std::size_t i) {
    const std::uint32_t node = nodes[i];
    const Link link = view.links[node];
    const std::int64_t closing = link.length > 1 && link.position + 1 == link.length ? 1 : 0;
    const std::int64_t* offsets = view.outlines.offsets;
    if (node < view.line_nodes()) return closing + offsets[node / 2 + 1] - offsets[node / 2];
    return closing + (view.arcs[node - view.line_nodes()].ends_at_corner ? 1 : 0);
  };
  return std::move(number<std::uint64_t>(stream, ordered.size(), count).starts);
}

/// Where a range of polygons starts or ends in each of the assembly's arrays.
struct Cut {
  std::uint32_t ring;
  std::uint32_t node;
  std::uint64_t vertex;
};

Cut cut_at(Stream& stream, const Assembly& assembly, std::size_t polygon) {
  if (polygon == 0) return {};
  const std::uint32_t* first_ring = assembly.first_ring.data();
  const std::uint32_t* first_node = assembly.first_node.data();
  const std::uint64_t* first_vertex = assembly.first_vertex.data();
  const auto cut = tabulate<Cut>(stream, 1, [=] TRANSECT_STEP(std::size_t) {
    const std::uint32_t ring = first_ring[polygon];
    return Cut{ring, first_node[ring], first_vertex[first_node[ring]]};
  });
  return fetch(stream, cut.data());
}

}  // namespace

Assembly assemble(Stream& stream, const detail::Outlines& outlines) {
  Rings rings = close_rings(stream, outlines);
  const RingView view(outlines, rings);
  const Scratch<SortKey> ordered = order_rings(stream, view, rings);
  const SortKey* keys = ordered.data();
  const std::size_t ring_count = ordered.size();

  Assembly assembly;
  assembly.first_node = order_nodes(stream, view, rings, ordered, assembly.nodes);
  assembly.first_vertex = number_vertices(stream, view, assembly.nodes);
  assembly.first_ring = collect<std::uint32_t>(
      stream, ring_count + 1,
      [=] TRANSECT_STEP(std::size_t i) { return i == ring_count || is_shell(keys[i]); },
      [] TRANSECT_STEP(std::size_t i) { return static_cast<std::uint32_t>(i); });
  const std::uint32_t* first_ring = assembly.first_ring.data();
  assembly.labels = tabulate<PolygonLabel>(
      stream, assembly.first_ring.size() - 1, [=] TRANSECT_STEP(std::size_t polygon) {
        const std::uint64_t major = keys[first_ring[polygon]].major;
        return PolygonLabel{major >> band_bits,
                            static_cast<std::int64_t>(major % (1U << band_bits))};
      });
  assembly.arcs = std::move(rings.arcs);
  return assembly;
}

ResultOf<BasicPolygons> gather_polygons(Stream& stream, const detail::Outlines& outlines,
                                        const Assembly& assembly, std::size_t first,
                                        std::size_t last) {
  const Cut low = cut_at(stream, assembly, first);
  const Cut high = cut_at(stream, assembly, last);
  ResultOf<BasicPolygons> polygons{result<Point<double>>(stream, high.vertex - low.vertex),
                                   result<std::int64_t>(stream, high.ring - low.ring + 1),
                                   result<std::int64_t>(stream, last - first + 1)};
  Point<double>* coords = polygons.coords.data();
  std::int64_t* ring_offsets = polygons.ring_offsets.data();
  std::int64_t* polygon_offsets = polygons.polygon_offsets.data();
  const Rings::Arc* arcs = assembly.arcs.data();
  const std::uint32_t* nodes = assembly.nodes.data() + low.node;
  const std::uint64_t* starts = assembly.first_vertex.data() + low.node;
  for_each_run(stream, starts, high.node - low.node, polygons.coords.size(),
               [=] TRANSECT_STEP(std::size_t i, std::size_t begin, std::size_t end) {
                 const std::uint32_t node = nodes[i];
                 Point<double>* out = coords + (starts[i] - low.vertex);
                 begin -= starts[i];
                 end -= starts[i];
                 if (node >= 2 * outlines.line_count) {
                   if (begin == 0)
                     *out = outlines.border[arcs[node - 2 * outlines.line_count].side].end;
                   return;
                 }
                 const Point<double>* line = outlines.coords + outlines.offsets[node / 2];
                 const std::size_t size =
                     outlines.offsets[node / 2 + 1] - outlines.offsets[node / 2];
                 const bool forwards = node % 2 == 0;
                 for (std::size_t k = begin; k < rules::lesser(end, size); ++k) {
                   out[k] = line[forwards ? k : size - 1 - k];
                 }
               });

  const std::uint32_t* first_node = assembly.first_node.data() + low.ring;
  for_each(stream, polygons.ring_offsets.size(), [=] TRANSECT_STEP(std::size_t ring) {
    const std::uint64_t end = starts[first_node[ring] - low.node] - low.vertex;
    ring_offsets[ring] = static_cast<std::int64_t>(end);
    if (ring > 0) coords[end - 1] = coords[starts[first_node[ring - 1] - low.node] - low.vertex];
  });
  const std::uint32_t* first_ring = assembly.first_ring.data() + first;
  for_each(stream, polygons.polygon_offsets.size(), [=] TRANSECT_STEP(std::size_t polygon) {
    polygon_offsets[polygon] = first_ring[polygon] - low.ring;
  });
  return polygons;
}

ResultOf<BasicBands> gather_bands(Stream& stream, const detail::Outlines& outlines,
                                  const Assembly& assembly, const double* levels, std::size_t first,
                                  std::size_t last) {
  ResultOf<BasicBands> bands{gather_polygons(stream, outlines, assembly, first, last),
                             result<double>(stream, last - first),
                             result<double>(stream, last - first)};
  const PolygonLabel* labels = assembly.labels.data() + first;
  double* low = bands.low.data();
  double* high = bands.high.data();
  for_each(stream, last - first, [=] TRANSECT_STEP(std::size_t i) {
    low[i] = levels[labels[i].band - 1];
    high[i] = levels[labels[i].band];
  });
  return bands;
}

}  // namespace transect::TRANSECT_KERNELS
