#pragma once

#include "polygon/noding.hpp"
#include "polygon/piece_list.hpp"
#include "polygon/ring_noder.hpp"

namespace transect::polygon {

/// Noded rings as a plane graph, with the winding number of each face. A *node* is a ring's first
/// vertex, or a place that rings pass more than once. An *arc* is a run of edges between two nodes.
/// Half-arc 2 k runs along arc k, and 2 k + 1 against it.
class Arrangement {
 public:
  /// Fails for a flat triangle, or if finding the faces would take long.
  [[nodiscard]] bool build(const RingNoder& noder, const Workers* workers);
  /// One OGC-valid polygon for each connected part of the faces that are inside.
  void write_polygons(Inside rule, const Workers* workers, PieceList& pieces);

 private:
  struct Arc {
    Index first;  ///< A vertex, as are the next two.
    Index last;
    Index lowest;
    int weight;
    Index same_as;  ///< Its own forward half, or the half-arc of an earlier arc that it runs along.
    Index component;
  };
  struct HalfArc {
    Index node;       ///< Where it starts.
    Index clockwise;  ///< The next one round that node.
    int winding;      ///< On its left.
  };
  /// Arcs that are connected.
  struct Component {
    Index lowest_arc;
    Index outside;  ///< A half-arc with the component's surroundings on its left.
    Index below;    ///< The same for a lower component, or `none`.
    int winding;    ///< To add to those of its half-arcs.
    bool is_placed = false;
  };
  /// What lies on the left of a half-arc.
  enum class Side : std::uint8_t { outside, inside, traced };
  /// A ring of the result.
  struct Loop {
    Index first;  ///< Among `loop_halves_`, with the one that holds the lowest vertex first.
    Index last;
    Index vertices;
    Index part;
    bool is_shell;
    Vertex lowest;
    Vertex second;  ///< Orders the loops that share their lowest vertex.
  };

  void cut_into_arcs(const RingNoder& noder, const Workers* workers);
  bool sort_round_nodes(const Workers* workers);
  bool sort_round_node(std::span<Index> halves);
  bool sort_round_crossing(std::span<Index> halves);
  void flood_components();
  bool place_components(const EdgeTree& tree, const Workers* workers);
  void trace_loops(Inside rule);
  void end_loop(std::size_t start);
  void find_parts(std::size_t shells);
  void copy_loop(const Loop& loop, Vertex* out) const;

  [[nodiscard]] Index first_vertex(Index h) const {
    const Arc& arc = arcs_[h >> 1];
    return arc.first + (h & 1) * (arc.last - arc.first);
  }
  [[nodiscard]] const Vertex& start_of(Index h) const { return coords_[first_vertex(h)]; }
  /// The vertex after that.
  [[nodiscard]] const Vertex& second_of(Index h) const {
    return coords_[first_vertex(h) + 1 - 2 * (h & 1)];
  }
  [[nodiscard]] bool is_copy(Index h) const { return arcs_[h / 2].same_as != h - h % 2; }

  Path coords_;
  Array<Arc> arcs_;
  Array<HalfArc> halves_;
  Array<Index> node_of_;  ///< By vertex.
  Array<Index> by_node_;  ///< Half-arcs.
  Array<Index> node_ends_;
  Array<Component> components_;
  Array<Index> pending_;
  Array<Side> sides_;  ///< By half-arc.
  Array<Index> trail_;
  Array<Index> place_in_trail_;  ///< By node.
  Array<Index> loop_halves_;
  Array<Loop> loops_;
};

}  // namespace transect::polygon
