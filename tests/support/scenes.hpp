#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "support/case_table.hpp"
#include "support/shapes.hpp"

// Walls and queries for the indexes.
namespace transect::test {

template <class T>
struct Scene {
  std::vector<Segment<T>> walls;
  std::vector<Segment<T>> queries;
};

/// Each query is awkward for one wall. Further walls join the ends of others or repeat them, and
/// some queries run from one corner to another.
template <class T>
Scene<T> awkward_scene(Family family, std::size_t count, std::uint64_t seed) {
  auto [queries, walls] = Shapes<T>(family, seed).pairs(count);
  Random random(seed);
  for (std::size_t i = 0; i < count / 2; ++i) {
    const Segment<T> one = walls[random.index(walls.size())];
    const Segment<T> other = walls[random.index(walls.size())];
    const Segment<T> choices[] = {one, {one.end, one.start}, {one.start, other.end}, walls[3]};
    walls.push_back(choices[random.index(4)]);
    queries.push_back({i % 2 == 0 ? queries[i].start : other.start, one.start});
  }
  return {walls, queries};
}

inline std::vector<Family> valid_families() {
  std::vector<Family> all(families.begin(), families.end());
  std::erase(all, Family::partly_invalid);
  return all;
}

/// In a square of the given side, and at most `length` wide and high.
template <class T>
std::vector<Segment<T>> scattered(Random& random, std::size_t count, double length, double side = 1,
                                  Point<double> corner = {0, 0}) {
  std::vector<Segment<T>> segments(count);
  for (Segment<T>& segment : segments) {
    const double x = corner.x + random.real(0, side);
    const double y = corner.y + random.real(0, side);
    const double end_x = x + random.real(-length, length);
    const double end_y = y + random.real(-length, length);
    segment = {{static_cast<T>(x), static_cast<T>(y)},
               {static_cast<T>(end_x), static_cast<T>(end_y)}};
  }
  return segments;
}

/// Clusters within clusters, a few very long walls, many copies of one, a chain that shrinks
/// towards the origin and a stray coordinate: all that makes a tree deep or uneven.
template <class T>
std::vector<Segment<T>> uneven_walls(std::uint64_t seed) {
  Random random(seed);
  std::vector<Segment<T>> walls = scattered<T>(random, 20, 1);
  for (const double side : {1.0, 1e-9, 1e-18, 1e-27}) {
    const auto cluster = scattered<T>(random, 400, side / 20, side);
    walls.insert(walls.end(), cluster.begin(), cluster.end());
  }
  walls.insert(walls.end(), 40, walls[30]);
  for (int i = 0; i < 600; ++i) {
    const T x = std::ldexp(static_cast<T>(5 + i % 5), -i / 5);
    walls.push_back({{-x, x}, {-x, 2 * x}});
  }
  walls.push_back({{0x1p100, 0}, {0x1p100, 1}});
  return walls;
}

/// Stretches float64 segments to where float32 underflows or overflows, on either axis or both.
/// Calls `check(stretched)`, which maps a list of segments, for each way of doing so.
template <class Check>
void for_each_stretch_past_float32(const Check& check) {
  for (const int x : {-146, -128, -60, 126, 129}) {
    for (const int y : {x, 0, 100}) {
      check([=](std::vector<Segment<double>> segments) {
        for (Segment<double>& segment : segments) {
          for (Point<double>* end : {&segment.start, &segment.end}) {
            *end = {std::ldexp(end->x, x), std::ldexp(end->y, y)};
          }
        }
        return segments;
      });
    }
  }
}

/// Queries that pass exactly through an end of a wall, half of them very early on their way.
inline Scene<double> grazing_scene(std::uint64_t seed) {
  Random random(seed);
  const auto point = [&] {
    return Point<double>{random.integer(0, 1 << 20) / 1024.0, random.integer(0, 1 << 20) / 1024.0};
  };
  Scene<double> scene;
  for (int i = 0; i < 40; ++i) {
    if (i < 4) scene.walls.push_back({point(), point()});
    const Point<double> from = point();
    const Point<double> corner = scene.walls[i % 4].end;
    const double reach = i % 8 < 4 ? 1 : 0x1p15;
    scene.queries.push_back(
        {from, {from.x + reach * (corner.x - from.x), from.y + reach * (corner.y - from.y)}});
  }
  return scene;
}

/// Queries that come from so far away that, to float32, they meet all walls at once.
inline Scene<double> distant_scene(std::uint64_t seed) {
  Random random(seed);
  Scene<double> scene{scattered<double>(random, 200, 0.05), scattered<double>(random, 20, 1e9)};
  for (Segment<double>& query : scene.queries) std::swap(query.start, query.end);
  return scene;
}

/// Walls and queries with ends on a small lattice, where tangents and ties abound.
template <class T>
Scene<T> lattice_scene(std::uint64_t seed, std::size_t walls, std::size_t queries, int side = 12) {
  Random random(seed);
  const auto segments = [&](std::size_t count, int length) {
    std::vector<Segment<T>> all(count);
    for (auto& [from, to] : all) {
      from = {static_cast<T>(random.integer(0, side)), static_cast<T>(random.integer(0, side))};
      to = {from.x + static_cast<T>(random.integer(-length, length)),
            from.y + static_cast<T>(random.integer(-length, length))};
    }
    return all;
  };
  return {segments(walls, 4), segments(queries, 8)};
}

template <class T>
std::vector<Point<T>> starts_of(const std::vector<Segment<T>>& segments) {
  std::vector<Point<T>> points;
  points.reserve(segments.size());
  for (const Segment<T>& segment : segments) points.push_back(segment.start);
  return points;
}

template <class T>
std::vector<Segment<T>> read_level(const std::string& name) {
  std::vector<Segment<T>> walls;
  for (const CaseRow& row : read_cases("data/levels/" + name + ".csv")) {
    walls.push_back(row.segment<T>(0));
  }
  return walls;
}

inline std::vector<Point<double>> read_level_points(const std::string& level) {
  std::vector<Point<double>> points;
  for (const CaseRow& row : read_cases("data/levels/" + level + "-points.csv")) {
    points.push_back({row.number(0), row.number(1)});
  }
  return points;
}

}  // namespace transect::test
