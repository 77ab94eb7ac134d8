#pragma once

#include "transect/rules/point_probe.hpp"

// The predicates by which queries list their candidates. Each has a `probe()` for the tree's lanes,
// a `box()` that every candidate's box meets, and the `lowest_item` to list.
namespace transect::rules {

template <class T>
struct AlongSegment {
  Segment<T> segment;
  std::uint32_t lowest_item;

  [[nodiscard]] TRANSECT_RULE SegmentProbe<T> probe() const { return {segment, 0}; }
  /// A GPU tries this one first, if the segment `fits_float32`.
  [[nodiscard]] TRANSECT_RULE SegmentProbe<T, float> coarse_probe() const { return {segment, 0}; }
  [[nodiscard]] TRANSECT_RULE Segment<T> box() const { return rising(segment); }
};

template <class Predicate>
concept HasCoarseProbe = requires(Predicate predicate) { predicate.coarse_probe(); };

/// Those of a pass. For `self`, each segment is an item, and lists only the items after it.
template <class T>
struct AlongSegments {
  SegmentColumns<T> segments;
  bool self = false;
  std::uint32_t first = 0;

  TRANSECT_RULE AlongSegment<T> operator[](std::uint32_t i) const {
    return {segments[i], self ? first + i + 1 : 0};
  }
};

template <class T>
struct NearSegment {
  Segment<T> segment;
  double distance;
  std::uint32_t lowest_item = 0;

  [[nodiscard]] TRANSECT_RULE DiscProbe<T> probe() const { return {segment, 0, distance}; }
  [[nodiscard]] TRANSECT_RULE Segment<T> box() const { return box_within(segment, distance); }
};

template <class T>
struct NearPoint {
  Point<T> point;
  double distance;
  std::uint32_t lowest_item = 0;

  [[nodiscard]] TRANSECT_RULE PointProbe<T> probe() const { return {point, distance}; }
  [[nodiscard]] TRANSECT_RULE Segment<T> box() const {
    return box_within<T>({point, point}, distance);
  }
};

/// Those for an array of points, or for columns of segments.
template <class Shapes>
struct NearShapes {
  Shapes shapes;
  double distance;

  TRANSECT_RULE auto operator[](std::uint32_t i) const { return near(shapes[i]); }

 private:
  template <class T>
  [[nodiscard]] TRANSECT_RULE NearPoint<T> near(const Point<T>& point) const {
    return {point, distance};
  }
  template <class T>
  [[nodiscard]] TRANSECT_RULE NearSegment<T> near(const Segment<T>& segment) const {
    return {segment, distance};
  }
};

}  // namespace transect::rules
