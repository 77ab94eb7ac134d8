#include "oracle/isolines.hpp"

#include <gmpxx.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <map>
#include <set>
#include <tuple>
#include <utility>
#include <variant>

namespace transect::oracle {
namespace {

/// Samples are numbered row-major. Edge 2s runs right from sample s, and edge 2s + 1 down.
using Number = std::int64_t;

/// The samples in float64, with NaN for voids.
template <class T>
std::vector<double> values_of(const T* samples, const Raster& raster) {
  double nodata = raster.nodata.value_or(std::numeric_limits<double>::quiet_NaN());
  if (std::is_same_v<T, float>) nodata = static_cast<float>(nodata);
  const Number stride = raster.row_stride != 0 ? raster.row_stride : raster.columns;
  std::vector<double> values;
  for (Number row = 0; row < raster.rows; ++row) {
    for (Number column = 0; column < raster.columns; ++column) {
      const double value = samples[row * stride + column];
      const bool is_void = !std::isfinite(value) || value == nodata;
      values.push_back(is_void ? std::numeric_limits<double>::quiet_NaN() : value);
    }
  }
  return values;
}

/// Lines by last cell, level and first edge.
using OrderedLines = std::map<std::tuple<Number, double, Number>, Line>;

class LevelTracer {
 public:
  LevelTracer(const Raster& raster, const std::vector<double>& values, double level)
      : values_(values), columns_(raster.columns), level_(level) {
    const GeoTransform& t = raster.transform;
    mirrored_ = mpq_class(t.x_per_column) * t.y_per_row < mpq_class(t.x_per_row) * t.y_per_column;
    for (Number row = 0; row + 1 < raster.rows; ++row) {
      for (Number column = 0; column + 1 < columns_; ++column) link(row * columns_ + column);
    }
  }

  void trace_into(OrderedLines& lines) {
    std::vector<Number> open_starts;
    for (const auto& [edge, step] : steps_) {
      if (!reached_.contains(edge)) open_starts.push_back(edge);
    }
    for (const Number edge : open_starts) follow(edge, lines);
    // Only closed lines are left, and the map gives the lowest-numbered edge first.
    while (!steps_.empty()) follow(steps_.begin()->first, lines);
  }

 private:
  struct Step {
    Number to;
    Number cell;
  };

  [[nodiscard]] bool inside(Number sample) const { return values_[sample] >= level_; }

  [[nodiscard]] std::pair<Number, Number> ends(Number edge) const {
    return {edge / 2, edge / 2 + (edge % 2 == 0 ? 1 : columns_)};
  }

  [[nodiscard]] bool mean_is_inside(const std::array<Number, 4>& corners) const {
    mpq_class sum = 0;
    for (const Number corner : corners) sum += values_[corner];
    return sum / 4 >= level_;
  }

  /// Going round a cell counter-clockwise, a line with the higher side on its left starts where we
  /// leave the inside, and ends where we come back: next, or last if a saddle keeps the two apart.
  void link(Number cell) {
    const std::array<Number, 4> corners{cell, cell + 1, cell + 1 + columns_, cell + columns_};
    const std::array<Number, 4> sides{2 * cell, 2 * corners[1] + 1, 2 * corners[3], 2 * cell + 1};
    for (const Number corner : corners) {
      if (std::isnan(values_[corner])) return;
    }
    const auto high = [&](int corner) { return inside(corners[corner % 4]); };
    for (int from = 0; from < 4; ++from) {
      if (!high(from) || high(from + 1)) continue;
      int to = from + 1;
      while (!high(to + 1)) ++to;
      const bool saddle = high(from + 2) && !high(from + 3);
      if (saddle && !mean_is_inside(corners)) to = from + 3;
      Number start = sides[from];
      Number end = sides[to % 4];
      if (mirrored_) std::swap(start, end);
      steps_[start] = {end, cell};
      reached_.insert(end);
    }
  }

  void follow(Number first_edge, OrderedLines& lines) {
    std::vector<Number> edges{first_edge};
    Number last_cell = 0;
    while (auto step = steps_.extract(edges.back())) {
      edges.push_back(step.mapped().to);
      last_cell = std::max(last_cell, step.mapped().cell);
    }
    if (is_dot(edges)) return;
    Line line{level_, {}, edges.back() == first_edge};
    for (const Number edge : edges) line.vertices.push_back(crossing(edge));
    lines.emplace(std::tuple(last_cell, level_, first_edge), std::move(line));
  }

  [[nodiscard]] bool is_dot(const std::vector<Number>& edges) const {
    const auto owner = [&](Number edge) {
      const auto [from, to] = ends(edge);
      return inside(from) ? from : to;
    };
    const Number sample = owner(edges.front());
    return values_[sample] == level_ &&
           std::ranges::all_of(edges, [&](Number edge) { return owner(edge) == sample; });
  }

  [[nodiscard]] Point<double> crossing(Number edge) const {
    const auto [from, to] = ends(edge);
    const mpq_class origin = values_[from];
    const mpq_class t = (level_ - origin) / (values_[to] - origin);
    const Number row = from / columns_;
    Point<double> vertex{static_cast<double>(from % columns_), static_cast<double>(row)};
    (edge % 2 == 0 ? vertex.x : vertex.y) += t.get_d();
    return vertex;
  }

  const std::vector<double>& values_;
  Number columns_;
  double level_;
  bool mirrored_;
  std::map<Number, Step> steps_;
  std::set<Number> reached_;
};

}  // namespace

std::vector<Line> isolines(const Raster& raster, std::vector<double> levels) {
  const std::vector<double> values =
      std::visit([&](const auto* samples) { return values_of(samples, raster); }, raster.samples);
  std::ranges::sort(levels);
  levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
  OrderedLines ordered;
  for (const double level : levels) LevelTracer(raster, values, level).trace_into(ordered);
  std::vector<Line> lines;
  for (auto& [order, line] : ordered) lines.push_back(std::move(line));
  return lines;
}

}  // namespace transect::oracle
