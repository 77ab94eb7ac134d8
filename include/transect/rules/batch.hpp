#pragma once

#include <variant>

#include "transect/rules/clip.hpp"
#include "transect/rules/records.hpp"

// The row-by-row work that the API hands to a back end. All pointers are in that back end's memory.
namespace transect::rules {

/// `Record` is `Relation` to classify, `Intersection<T>` to intersect, or T for distances.
template <class T, class Record>
struct PairBatch {
  SegmentColumns<T> ab;
  SegmentColumns<T> cd;
  Record* out;
  std::size_t size;
};

template <class T>
struct ClipBatch {
  SegmentColumns<T> segments;
  ConvexEdges<T> polygons;
  const std::uint32_t* which;  ///< Null to clip all against polygon 0.
  Clip<T>* out;
  std::size_t size;
};

using Batch = std::variant<PairBatch<float, Relation>, PairBatch<double, Relation>,
                           PairBatch<float, Intersection<float>>,
                           PairBatch<double, Intersection<double>>, PairBatch<float, float>,
                           PairBatch<double, double>, ClipBatch<float>, ClipBatch<double>>;

}  // namespace transect::rules
