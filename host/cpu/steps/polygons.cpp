#include "cpu/polygons.hpp"

#include "kernels/contours/bands.hpp"

namespace transect::cpu {

Bands close_bands(const Workers& workers, const detail::Outlines& outlines,
                  std::span<const double> levels) {
  steps::Executor executor{workers};
  const steps::Assembly assembly = steps::assemble(executor, outlines);
  return steps::gather_bands(executor, outlines, assembly, levels.data(), 0,
                             assembly.polygon_count);
}

void close_bands(const Workers& workers, const detail::Outlines& outlines,
                 std::span<const double> levels, Spill* spill, std::size_t first,
                 std::size_t batch_vertices, const detail::BandSink<Bands>& deliver) {
  steps::Executor executor{workers, spill};
  steps::bands_in_batches(executor, outlines, levels.data(), first, batch_vertices, deliver);
}

SourcedBands close_sourced_bands(const Workers& workers, const detail::Outlines& outlines,
                                 std::span<const double> levels) {
  steps::Executor executor{workers};
  const steps::Assembly assembly = steps::assemble(executor, outlines);
  SourcedBands bands{
      steps::gather_bands(executor, outlines, assembly, levels.data(), 0, assembly.polygon_count),
      buffer_of(std::span(assembly.nodes.data(), assembly.nodes.size())),
      buffer_of(std::span(assembly.first_node.data(), assembly.first_node.size()))};
  const auto line_nodes = static_cast<std::uint32_t>(2 * outlines.line_count);
  for (std::uint32_t& node : bands.sources) {
    if (node >= line_nodes) node = line_nodes + assembly.arcs.data()[node - line_nodes].side;
  }
  return bands;
}

}  // namespace transect::cpu
