#pragma once

#include <cstddef>
#include <string>
#include <utility>

#include "bench/operations.hpp"
#include "named_works.hpp"

namespace transect::bench {

/// The share of random items on which a peer in plain float32 may be wrong. A peer that is called
/// wrongly, in the other winding say, misses on a large part of them.
inline constexpr double inexact = 1e-3;
inline constexpr double exact = 0;

/// Times a peer that answers one item per call, `answer(i)`, once `agree(ours, theirs)` has held
/// for all but the share `allowed` of them.
template <class Record, class Answer, class Agree>
Run timed_item_by_item(const Buffer<Record>& ours, const Answer& answer, Agree agree,
                       double allowed) {
  const auto answer_all = [answer, size = ours.size()] {
    Buffer<decltype(answer(size))> out(size);
    for (std::size_t i = 0; i < size; ++i) out[i] = answer(i);
    return out;
  };
  const auto theirs = answer_all();
  std::size_t differing = 0;
  for (std::size_t i = 0; i < ours.size(); ++i) differing += !agree(ours[i], theirs[i]);
  require(static_cast<double>(differing) <= allowed * static_cast<double>(ours.size()),
          "disagrees on " + std::to_string(differing) + " items");
  return timed(answer_all);
}

/// A row for a peer whose `meets(ab, cd)` says only whether two segments have a common point.
template <class T, class Meets>
void add_classify_row(const Work<PairInput<T>>& work, Contender contender, const Meets& meets,
                      double allowed) {
  work.add(std::move(contender), [=](const PairInput<T>& input) {
    return timed_item_by_item(
        run_classify(Context::cpu(), input),
        [meets, &input](std::size_t i) { return meets(input.ab[i], input.cd[i]); },
        [](Relation ours, bool theirs) { return relations::meet.contains(ours) == theirs; },
        allowed);
  });
}

/// An exact peer also takes the degenerate and the float64 input.
template <class Meets>
void add_exact_classify_rows(const std::string& name, double target, const Meets& meets) {
  add_classify_row(classify_random, peer(name, target), meets, exact);
  add_classify_row(classify_lattice, peer(name), meets, exact);
  add_classify_row(classify_shared_ends, peer(name), meets, exact);
  add_classify_row(classify_float64, peer(name), meets, exact);
}

}  // namespace transect::bench
