#include "polygon/combiner.hpp"

#include "polygon/parts.hpp"

namespace transect::polygon {
namespace {

/// Takes any rings, in O((edges + crossings) log edges), and snap-rounds them if need be.
void write_by_sweep(std::span<const WeightedRing> rings, Inside rule, PieceList& pieces) {
  RingList list;
  Array<int> weights;
  for (const auto [path, weight] : rings) {
    list.coords.append(path);
    list.end_ring();
    weights.push_back(weight);
  }
  Interior interior;
  interior.load(list.rings(), rule, weights);
  Parts().write_polygons(interior, pieces);
}

}  // namespace

bool Combiner::write(Inside rule, bool even_if_crowded, PieceList& pieces) {
  const RingNoder::Outcome outcome = noder_.run(rings_, !even_if_crowded, workers_);
  const bool gives_up = outcome == RingNoder::Outcome::crowded && !even_if_crowded;
  if (outcome == RingNoder::Outcome::noded && arrangement_.build(noder_, workers_)) {
    arrangement_.write_polygons(rule, workers_, pieces);
  } else if (!gives_up) {
    write_by_sweep(rings_, rule, pieces);
  }
  rings_.clear();
  return !gives_up;
}

}  // namespace transect::polygon
