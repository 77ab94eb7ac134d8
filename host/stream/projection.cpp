#include "stream/projection.hpp"

#include <algorithm>
#include <cmath>

#include "transect/error.hpp"
#include "transect/rules/crossing.hpp"

namespace transect::stream {
namespace {

/// The column and row of a point.
Point<double> place_in_grid(const GeoTransform& t, const Point<double>& p) {
  const double determinant = t.x_per_column * t.y_per_row - t.x_per_row * t.y_per_column;
  const Point<double> offset{p.x - t.x0, p.y - t.y0};
  return {(offset.x * t.y_per_row - offset.y * t.x_per_row) / determinant,
          (offset.y * t.x_per_column - offset.x * t.y_per_column) / determinant};
}

/// Calls `visit(point)` for the points of an even lattice that an edge runs through.
template <class Visit>
void for_even_points(const GeoTransform& transform, const Segment<double>& edge,
                     const Visit& visit) {
  // No crossing is as near to a point of the lattice.
  constexpr double slack = rules::edge_margin / 2;
  const auto for_integers = [](double from, double to, const auto& each) {
    const std::int64_t way = to > from ? 1 : -1;
    const auto last = static_cast<std::int64_t>(std::floor(static_cast<double>(way) * to - slack));
    for (auto i = static_cast<std::int64_t>(std::ceil(static_cast<double>(way) * from + slack));
         i <= last; ++i) {
      each(static_cast<double>(way * i));
    }
  };
  const auto on_one_line = [](double a, double b) {
    return std::fabs(a - b) < slack && std::fabs(a - std::round(b)) < slack &&
           std::fabs(b - std::round(a)) < slack;
  };
  const Point<double> from = place_in_grid(transform, edge.start);
  const Point<double> to = place_in_grid(transform, edge.end);
  if (on_one_line(from.y, to.y)) {
    for_integers(from.x, to.x, [&](double x) { visit(transform(x, std::round(to.y))); });
  } else if (on_one_line(from.x, to.x)) {
    for_integers(from.y, to.y, [&](double y) { visit(transform(std::round(to.x), y)); });
  }
}

/// The same where x and y are each a monotone vector.
template <class Visit>
void for_uneven_points(const detail::Lattice& lattice, const Segment<double>& edge,
                       const Visit& visit) {
  const auto for_between = [](std::span<const double> values, double from, double to,
                              const auto& each) {
    const bool ascends = values.front() < values.back();
    const auto precedes = [ascends](double a, double b) { return ascends ? a < b : a > b; };
    const bool forwards = precedes(from, to);
    const auto first = std::ranges::upper_bound(values, forwards ? from : to, precedes);
    const auto last = std::ranges::lower_bound(values, forwards ? to : from, precedes);
    for (std::ptrdiff_t i = 0; i < last - first; ++i) each(forwards ? first[i] : last[-1 - i]);
  };
  const Point<double> from = edge.start;
  const Point<double> to = edge.end;
  if (from.y == to.y) {
    for_between(lattice.x_values, from.x, to.x, [&](double x) { visit(Point<double>{x, to.y}); });
  } else if (from.x == to.x) {
    for_between(lattice.y_values, from.y, to.y, [&](double y) { visit(Point<double>{to.x, y}); });
  }
}

/// Calls `visit(point)` for each vertex of a ring, and for the samples between them.
template <class Visit>
void for_vertices_and_samples(const detail::Lattice& lattice, polygon::Path ring,
                              const Visit& visit) {
  visit(ring[0]);
  for (std::size_t i = 1; i < ring.size(); ++i) {
    if (lattice.positions.given()) {
      for_uneven_points(lattice, {ring[i - 1], ring[i]}, visit);
    } else {
      for_even_points(lattice.transform, {ring[i - 1], ring[i]}, visit);
    }
    visit(ring[i]);
  }
}

void add_border_samples(const detail::Lattice& lattice, ShapeBatch& batch) {
  const polygon::Rings rings = batch.paths();
  Buffer<std::int64_t> offsets(rings.size() + 1);
  offsets[0] = 0;
  for (std::size_t i = 0; i < rings.size(); ++i) {
    offsets[i + 1] = offsets[i];
    for_vertices_and_samples(lattice, rings[i], [&](const Point<double>&) { ++offsets[i + 1]; });
  }
  Buffer<Point<double>> coords(offsets[rings.size()]);
  if (coords.size() == batch.coords.size()) return;
  Point<double>* out = coords.data();
  for (std::size_t i = 0; i < rings.size(); ++i) {
    for_vertices_and_samples(lattice, rings[i], [&](const Point<double>& p) { *out++ = p; });
  }
  batch.coords = std::move(coords);
  batch.ring_offsets = std::move(offsets);
}

}  // namespace

void project_points(const FinishOptions& finish, std::span<Point<double>> points) {
  finish.project(points);
  for (Point<double>& p : points) {
    p = polygon::flushed(p);
    if (!rules::valid(p)) {
      throw InvalidInput("a contour passes through a place that the output's coordinates lack");
    }
  }
}

void project_shapes(const Workers& workers, const FinishOptions& finish,
                    const detail::Lattice& lattice, ShapeBatch& batch) {
  // The border of a curvilinear grid has those vertices already.
  if (batch.has_polygons() && !lattice.positions.bend()) add_border_samples(lattice, batch);
  workers.for_ranges(batch.coords.size(), 4096, [&](std::size_t first, std::size_t last) {
    project_points(finish, std::span(batch.coords).subspan(first, last - first));
  });
}

}  // namespace transect::stream
