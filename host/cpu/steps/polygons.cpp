#include "cpu/polygons.hpp"

#include "bands.hpp"

namespace transect::cpu {

Bands close_bands(const Workers& workers, const detail::Outlines& outlines,
                  std::span<const double> levels) {
  steps::Stream stream{workers};
  const steps::Assembly assembly = steps::assemble(stream, outlines);
  return steps::gather_bands(stream, outlines, assembly, levels.data(), 0, assembly.polygon_count);
}

void close_bands(const Workers& workers, const detail::Outlines& outlines,
                 std::span<const double> levels, Spill* spill, std::size_t batch_vertices,
                 const std::function<void(Bands, double)>& deliver) {
  steps::Stream stream{workers, spill};
  const steps::Assembly assembly = steps::assemble(stream, outlines);
  const std::size_t count = assembly.polygon_count;
  const auto vertices_before = [&](std::size_t polygon) {
    const std::uint32_t node = assembly.first_node.data()[assembly.first_ring.data()[polygon]];
    return assembly.first_vertex.data()[node];
  };
  for (std::size_t first = 0; first < count;) {
    const std::uint64_t full = vertices_before(first) + batch_vertices;
    const std::size_t last = first_not(first + 1, count, [&](std::size_t polygon) {
      return vertices_before(polygon + 1) <= full;
    });
    deliver(
        steps::gather_bands(stream, outlines, assembly, levels.data(), first, last),
        static_cast<double>(vertices_before(last)) / static_cast<double>(vertices_before(count)));
    first = last;
  }
}

SourcedBands close_sourced_bands(const Workers& workers, const detail::Outlines& outlines,
                                 std::span<const double> levels) {
  steps::Stream stream{workers};
  const steps::Assembly assembly = steps::assemble(stream, outlines);
  SourcedBands bands{
      steps::gather_bands(stream, outlines, assembly, levels.data(), 0, assembly.polygon_count),
      buffer_of(std::span(assembly.nodes.data(), assembly.nodes.size())),
      buffer_of(std::span(assembly.first_node.data(), assembly.first_node.size()))};
  const auto line_nodes = static_cast<std::uint32_t>(2 * outlines.line_count);
  for (std::uint32_t& node : bands.sources) {
    if (node >= line_nodes) node = line_nodes + assembly.arcs.data()[node - line_nodes].side;
  }
  return bands;
}

}  // namespace transect::cpu
