#pragma once

#include "polygon/edge_tree.hpp"

namespace transect::polygon {

/// A ring, closed or not, and what it adds to the winding number on its left.
struct WeightedRing {
  Path path;
  int weight;
};

/// Splits the edges of rings until they meet only at their ends, and leaves the rings in their
/// order. It finds meetings by bounding boxes, which is several times quicker than a sweep, and
/// gives up where that would not be so.
class RingNoder {
 public:
  enum class Outcome : std::uint8_t {
    noded,
    crowded,  ///< Too many boxes overlap.
    tangled,  ///< Rounded crossings keep making new ones.
  };

  /// If `impatient`, rings with more than about two crossings to an edge count as crowded too.
  Outcome run(std::span<const WeightedRing> given, bool impatient, const Workers* workers);

  /// Closed, without repeated vertices, and not in the order given. Single points are left out.
  [[nodiscard]] const RingList& rings() const { return rings_; }
  [[nodiscard]] int weight(std::size_t ring) const { return weights_[ring]; }
  [[nodiscard]] const EdgeTree& tree() const { return tree_; }

  /// Two vertices at one place, `first < second`, neither being the last of its ring.
  struct Twins {
    Index first;
    Index second;
  };
  /// All of them, in no fixed order.
  [[nodiscard]] std::span<const Twins> twins() const { return found_.twins; }

 private:
  /// A point at which an edge is to be split.
  struct Stop {
    Index edge;
    Vertex point;
  };
  struct Found {
    Array<Stop> stops;
    Array<Twins> twins;
    std::array<Twins, 128> waiting;  ///< Pairs of edges that are yet to be tested.
    std::size_t count = 0;

    void search(const EdgeTree& tree, const EdgeTree::NodePair& nodes, const Vertex* coords,
                int stop_cost, std::int64_t& budget);
    void test_waiting(const Vertex* coords);
    void test(const Vertex* coords, Index i, Index j);
  };

  void load(std::span<const WeightedRing> given, const Workers* workers);
  bool search(int stop_cost, const Workers* workers);
  void split_edges(const Workers* workers);

  RingList rings_;
  Array<int> weights_;
  EdgeTree tree_;
  Found found_;
  Array<Stop> sorted_stops_;
  Array<Index> shift_;      ///< By vertex.
  Array<Index> new_edges_;  ///< Those that the last splitting made.
  Array<Vertex> spare_coords_;
};

}  // namespace transect::polygon
