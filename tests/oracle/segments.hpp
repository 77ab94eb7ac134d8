#pragma once

#include <cstdint>
#include <vector>

#include "oracle/parameter.hpp"
#include "transect/rules/geometry.hpp"
#include "transect/rules/records.hpp"

// The contracts for segments, restated in GMP rationals and brute force. Of the library, the oracle
// uses only the plain records. T is float or double.
namespace transect::oracle {

template <class T>
bool is_valid(Point<T> p);

/// 1 for a left turn, -1 for a right turn, 0 for none.
template <class T>
int orientation(Point<T> a, Point<T> b, Point<T> c);

struct PairAnswer {
  Relation relation = Relation::invalid;
  Parameter lambda{};
  Parameter mu{};
  Parameter lambda_last{};
  Place on_ab = Place::none;
  Place on_cd = Place::none;
};

template <class T>
PairAnswer intersect(const Segment<T>& ab, const Segment<T>& cd);

struct ClipAnswer {
  ClipStatus status = ClipStatus::invalid;
  Parameter t_enter{};
  Parameter t_exit{};
  std::int32_t edge_enter = -1;
  std::int32_t edge_exit = -1;
};

template <class T>
ClipAnswer clip(const Segment<T>& segment, const std::vector<Point<T>>& convex_ring);

}  // namespace transect::oracle
