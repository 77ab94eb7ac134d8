#pragma once

#include "cpu/crossing_graph.hpp"
#include "cpu/fragment.hpp"
#include "runtime/pool.hpp"

namespace transect::cpu {

/// What the strips of one raster point into.
struct StripStorage {
  bool keeps_edges;
  Pool<Point<double>> coords{};
  Pool<rules::GridEdge> edges{};
  Pool<Fragment> fragments{};
};

/// Follows the lines of one strip after another. Each thread needs its own.
class StripTracer {
 public:
  StripTracer(const Field& field, InstructionSet instruction_set, StripStorage& storage)
      : field_(field), graph_(field, instruction_set), storage_(storage) {}

  /// Fills a strip whose rows are set.
  void trace(Strip& strip);

 private:
  struct Path {
    LineSummary summary;
    Vertices vertices;
    rules::GridEdge last_edge;
  };

  Path follow(std::uint32_t first, bool closed);
  void place_waiting();

  const Field& field_;
  CrossingGraph graph_;
  StripStorage& storage_;
  Buffer<rules::GridEdge> own_edges_;
  Buffer<std::int32_t> levels_;
  Array<Line> loops_;
  // Crossings wait here until there are enough to place their vertices in one vector loop.
  rules::GridEdge* waiting_edges_ = nullptr;
  Point<double>* waiting_coords_ = nullptr;
  std::size_t waiting_ = 0;
};

}  // namespace transect::cpu
