#include "backend/refusals.hpp"
#include "kernels/contours/bands.hpp"
#include "kernels/primitives/numbering.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

/// How the wanted rings are sorted. The major key is the pane and band. The minor one is the
/// shell's ring and a bit that is set for a hole; and at its low end, the ring's highest node.
struct RingKeys {
  int band_bits;
  SortBits bits;

  RingKeys(const detail::Outlines& outlines, std::uint32_t ring_count)
      : band_bits(bits_for(outlines.bands.last)),
        bits{bits_for(outlines.panes.of(outlines.last_sample)) + band_bits,
             bits_for(ring_count) + 1} {}

  [[nodiscard]] TRANSECT_RULE bool is_shell(const SortKey& ring) const {
    return bits.lowered(ring.minor) % 2 == 0;
  }
  [[nodiscard]] TRANSECT_RULE PolygonLabel label(const SortKey& ring) const {
    return {ring.major >> band_bits, static_cast<std::int64_t>(ring.major % (1U << band_bits))};
  }
  static TRANSECT_RULE std::uint32_t highest_node(const SortKey& ring) {
    return low_count(ring.minor);
  }
};

/// The wanted rings in the order of the output.
Scratch<SortKey> order_rings(Executor& executor, RingView view, const Rings& rings, RingKeys layout,
                             Report& report) {
  const Scratch<std::uint32_t> found = find_shells(executor, view, rings, report);
  const std::uint32_t* shells = found.data();
  const std::uint32_t* wanted = rings.wanted.places();
  auto keys = tabulate<SortKey>(executor, rings.wanted_count, [=] TRANSECT_STEP(std::size_t i) {
    const detail::Outlines& outlines = view.outlines;
    const std::uint32_t node = wanted[i];
    const rules::GridPoint point =
        node < view.line_nodes()
            ? rules::start_of(outlines.edges[outlines.offsets[node / 2]])
            : rules::cell_of(outlines.border[view.arcs[node - view.line_nodes()].side].key);
    const std::uint32_t ring = view.ring_of_highest[node];
    const std::uint64_t shell = shells[ring];
    return SortKey{outlines.panes.of(point) << layout.band_bits | view.band(node),
                   layout.bits.raised(2 * shell + (shell == ring ? 0 : 1)) | node};
  });
  sort(executor, keys, layout.bits);
  return keys;
}

/// Fills in the rings, polygons and nodes. Returns the polygons and nodes before each ring.
Scratch<std::uint64_t> order_nodes(Executor& executor, RingView view, const Rings& rings,
                                   Report& report, Assembly& assembly) {
  const RingKeys layout(view.outlines, rings.count);
  const Scratch<SortKey> ordered = order_rings(executor, view, rings, layout, report);
  const SortKey* keys = ordered.data();
  const std::size_t ring_count = ordered.size();
  auto numbers = number<std::uint64_t>(executor, ring_count, [=] TRANSECT_STEP(std::size_t i) {
    return both_counts(layout.is_shell(keys[i]) ? 1 : 0,
                       view.links[RingKeys::highest_node(keys[i])].length);
  });
  const std::uint64_t* before = numbers.data();

  const std::size_t polygons = room_for(total_of(numbers), ring_count, 32);
  assembly.first_node = scratch<std::uint32_t>(executor, ring_count + 1);
  assembly.first_ring = scratch<std::uint32_t>(executor, polygons + 1);
  assembly.labels = scratch<PolygonLabel>(executor, polygons);
  auto by_ring = scratch<std::uint32_t>(executor, rings.count);
  std::uint32_t* first_node = assembly.first_node.data();
  std::uint32_t* first_ring = assembly.first_ring.data();
  PolygonLabel* labels = assembly.labels.data();
  std::uint32_t* start_of_ring = by_ring.data();
  for_each(executor, ring_count + 1, [=] TRANSECT_STEP(std::size_t i) {
    first_node[i] = low_count(before[i]);
    if (i < ring_count) {
      start_of_ring[view.ring_of_highest[RingKeys::highest_node(keys[i])]] = first_node[i];
      if (!layout.is_shell(keys[i])) return;
      labels[high_count(before[i])] = layout.label(keys[i]);
    }
    first_ring[high_count(before[i])] = static_cast<std::uint32_t>(i);
  });

  assembly.nodes =
      scratch<std::uint32_t>(executor, room_for(total_of(numbers), rings.links.size()));
  std::uint32_t* nodes = assembly.nodes.data();
  for_each(executor, rings.links.size(), [=] TRANSECT_STEP(std::size_t node) {
    const Link link = view.links[node];
    if (!view.outlines.bands.contains(view.band(link.highest))) return;
    nodes[start_of_ring[view.ring(node)] + link.position] = static_cast<std::uint32_t>(node);
  });
  return numbers;
}

/// A line gives its vertices and an arc the corner that it ends at. A ring's last node has room for
/// the closing vertex, which a closed line brings itself.
Scratch<std::uint64_t> number_vertices(Executor& executor, RingView view,
                                       const Assembly& assembly) {
  const std::uint32_t* nodes = assembly.nodes.data();
  const Size size{assembly.nodes.size(), total_of(assembly.first_node)};
  return number<std::uint64_t>(executor, size.most, [=] TRANSECT_STEP(std::size_t i) {
    if (i >= size.get()) return std::int64_t{0};
    const std::uint32_t node = nodes[i];
    const Link link = view.links[node];
    const std::int64_t closing = link.length > 1 && link.position + 1 == link.length ? 1 : 0;
    const std::int64_t* offsets = view.outlines.offsets;
    if (node < view.line_nodes()) return closing + offsets[node / 2 + 1] - offsets[node / 2];
    return closing + (view.arcs[node - view.line_nodes()].ends_at_corner ? 1 : 0);
  });
}

/// Waits, unless it is at either end.
Cut cut_at(Executor& executor, const Assembly& assembly, std::size_t polygon) {
  if (polygon == 0) return {};
  if (polygon == assembly.polygon_count) return assembly.end;
  const std::uint32_t* first_ring = assembly.first_ring.data();
  const std::uint32_t* first_node = assembly.first_node.data();
  const std::uint64_t* first_vertex = assembly.first_vertex.data();
  const auto cut = tabulate<Cut>(executor, 1, [=] TRANSECT_STEP(std::size_t) {
    const std::uint32_t ring = first_ring[polygon];
    return Cut{ring, first_node[ring], first_vertex[first_node[ring]]};
  });
  return fetch(executor, cut.data());
}

}  // namespace

Assembly assemble(Executor& executor, const detail::Outlines& outlines) {
  Report report(executor, ring_finding_count);
  Rings rings = close_rings(executor, outlines, report);
  const RingView view(outlines, rings);
  Assembly assembly{};
  const Scratch<std::uint64_t> numbers = order_nodes(executor, view, rings, report, assembly);
  assembly.first_vertex = number_vertices(executor, view, assembly);
  const auto [totals, vertices, changed] = fetch_all(
      executor, total_of(numbers), total_of(assembly.first_vertex), report.slot(samples_changed));
  if (changed != Report::none) detail::refuse_changing_values();
  assembly.polygon_count = high_count(totals);
  assembly.end = {rings.wanted_count, low_count(totals), vertices};
  assembly.arcs = std::move(rings.arcs);
  return assembly;
}

BasicPolygons<executor_memory> gather_polygons(Executor& executor, const detail::Outlines& outlines,
                                               const Assembly& assembly, std::size_t first,
                                               std::size_t last) {
  const Cut low = cut_at(executor, assembly, first);
  const Cut high = cut_at(executor, assembly, last);
  BasicPolygons<executor_memory> polygons{result<Point<double>>(executor, high.vertex - low.vertex),
                                          result<std::int64_t>(executor, high.ring - low.ring + 1),
                                          result<std::int64_t>(executor, last - first + 1)};
  Point<double>* coords = polygons.coords.data();
  std::int64_t* ring_offsets = polygons.ring_offsets.data();
  std::int64_t* polygon_offsets = polygons.polygon_offsets.data();
  const Rings::Arc* arcs = assembly.arcs.data();
  const std::uint32_t* nodes = assembly.nodes.data() + low.node;
  const std::uint64_t* starts = assembly.first_vertex.data() + low.node;
  for_each_run(executor, starts, high.node - low.node, polygons.coords.size(),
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
                   store_point(out + k, line[forwards ? k : size - 1 - k]);
                 }
               });

  const std::uint32_t* first_node = assembly.first_node.data() + low.ring;
  const std::uint32_t* first_ring = assembly.first_ring.data() + first;
  const std::size_t count = last - first;
  for_each(executor, polygons.ring_offsets.size(), [=] TRANSECT_STEP(std::size_t i) {
    const std::uint64_t end = starts[first_node[i] - low.node] - low.vertex;
    ring_offsets[i] = static_cast<std::int64_t>(end);
    if (i > 0) coords[end - 1] = coords[starts[first_node[i - 1] - low.node] - low.vertex];
    // There are no fewer rings than polygons.
    if (i <= count) polygon_offsets[i] = first_ring[i] - low.ring;
  });
  return polygons;
}

BasicBands<executor_memory> gather_bands(Executor& executor, const detail::Outlines& outlines,
                                         const Assembly& assembly, const double* levels,
                                         std::size_t first, std::size_t last) {
  BasicBands<executor_memory> bands{gather_polygons(executor, outlines, assembly, first, last),
                                    result<double>(executor, last - first),
                                    result<double>(executor, last - first)};
  const PolygonLabel* labels = assembly.labels.data() + first;
  double* low = bands.low.data();
  double* high = bands.high.data();
  for_each(executor, last - first, [=] TRANSECT_STEP(std::size_t i) {
    low[i] = levels[labels[i].band - 1];
    high[i] = levels[labels[i].band];
  });
  return bands;
}

struct BatchEnd {
  std::size_t polygon;
  std::uint64_t vertex;
};

void bands_in_batches(Executor& executor, const detail::Outlines& outlines, const double* levels,
                      std::size_t first, std::size_t batch_vertices,
                      const detail::BandSink<BasicBands<executor_memory>>& deliver) {
  const Assembly assembly = assemble(executor, outlines);
  const std::size_t count = assembly.polygon_count;
  const std::uint64_t* first_vertex = assembly.first_vertex.data();
  const std::uint32_t* first_node = assembly.first_node.data();
  const std::uint32_t* first_ring = assembly.first_ring.data();
  while (first < count) {
    const auto found = tabulate<BatchEnd>(executor, 1, [=] TRANSECT_STEP(std::size_t) {
      const auto before = [&](std::size_t i) { return first_vertex[first_node[first_ring[i]]]; };
      const std::uint64_t full = before(first) + batch_vertices;
      const std::size_t last =
          first_not(first + 1, count, [&](std::size_t i) { return before(i + 1) <= full; });
      return BatchEnd{last, before(last)};
    });
    const BatchEnd end = fetch(executor, found.data());
    deliver(gather_bands(executor, outlines, assembly, levels, first, end.polygon),
            static_cast<double>(end.vertex) / static_cast<double>(assembly.end.vertex));
    first = end.polygon;
  }
}

}  // namespace transect::TRANSECT_EXECUTOR
