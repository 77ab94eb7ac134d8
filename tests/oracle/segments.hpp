#pragma once

#include <cstdint>
#include <optional>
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

struct RayAnswer {
  Parameter t{};
  std::int32_t wall = -1;
  Side side = Side::none;
};

/// The input is valid.
template <class T>
RayAnswer raycast(const Segment<T>& ray, const std::vector<Segment<T>>& walls, T start = 0,
                  std::int32_t ignore = -1);

/// How often a ring winds about a point; nothing if the point is on it.
std::optional<int> winding_number(const std::vector<Point<double>>& ring, Point<double> point);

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
