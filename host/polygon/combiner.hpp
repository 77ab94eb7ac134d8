#pragma once

#include "polygon/arrangement.hpp"

namespace transect::polygon {

/// The valid polygons in which the winding number of some rings passes a rule. Every boolean and
/// offset comes down to this. It keeps its memory from one use to the next.
class Combiner {
 public:
  /// Large input is shared out among the workers.
  explicit Combiner(const Workers& workers) : workers_(&workers) {}

  [[nodiscard]] const Workers& workers() const { return *workers_; }

  /// The rings must last until they have been written.
  Combiner& add(Path ring, int weight = 1) {
    rings_.push_back({ring, weight});
    return *this;
  }
  Combiner& add(const Rings& rings, int weight = 1) {
    for (std::size_t i = 0; i < rings.size(); ++i) add(rings[i], weight);
    return *this;
  }

  /// Appends the polygons, and forgets the rings.
  void write(Inside rule, PieceList& pieces) { std::ignore = write(rule, true, pieces); }
  /// The same, but gives up if the rings may cross far more often than they have edges.
  [[nodiscard]] bool write_unless_crowded(Inside rule, PieceList& pieces) {
    return write(rule, false, pieces);
  }

 private:
  bool write(Inside rule, bool even_if_crowded, PieceList& pieces);

  const Workers* workers_;
  Array<WeightedRing> rings_;
  RingNoder noder_;
  Arrangement arrangement_;
};

}  // namespace transect::polygon
