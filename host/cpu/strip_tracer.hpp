#pragma once

#include "cpu/crossing_graph.hpp"
#include "cpu/fragment.hpp"
#include "cpu/vertex_pool.hpp"

namespace transect::cpu {

/// Follows the lines of one strip after another. Each thread needs its own.
class StripTracer {
 public:
  StripTracer(const Field& field, InstructionSet instruction_set)
      : field_(field), graph_(field, instruction_set) {}

  /// Fills a strip whose rows are set. Its vertices go into the pool.
  void trace(Strip& strip, VertexPool& pool);

 private:
  /// The crossings of a line, as they wait to be placed.
  struct Path {
    std::span<const rules::GridEdge> edges;
    const Point<double>* vertices;
    std::int32_t level;
    rules::GridPoint last_cell;
    std::uint32_t lowest_at;  ///< Where a loop must start, if that is anywhere on this path.
  };

  Path follow(std::uint32_t first, bool closed);
  [[nodiscard]] rules::GridPoint common_pivot(const Path& path) const;
  void add_fragment(const Path& path, Strip& strip) const;
  void place_waiting();

  const Field& field_;
  CrossingGraph graph_;
  Buffer<rules::GridEdge> edges_;
  Buffer<std::int32_t> levels_;
  std::size_t waiting_ = 0;
  Point<double>* unplaced_ = nullptr;
};

}  // namespace transect::cpu
