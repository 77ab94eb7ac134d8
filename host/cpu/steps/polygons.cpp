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
                 std::span<const double> levels, Spill* spill, std::size_t first,
                 std::size_t batch_vertices, const detail::BandSink<Bands>& deliver) {
  steps::Stream stream{workers, spill};
  steps::bands_in_batches(stream, outlines, levels.data(), first, batch_vertices, deliver);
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
