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

/// Calls `visit(along, across)` at each whole `x` between the ends of an edge, in the lattice's own
/// coordinates, if the edge runs on or close beside a whole `y`.
template <class Visit>
void for_whole_steps(Point<double> from, Point<double> to, const Visit& visit) {
  // No crossing is as near to a point of the lattice.
  constexpr double slack = rules::edge_margin / 2;
  // More than a projection bends the side of a cell.
  constexpr double close = 1.0 / 16;
  // The same points come out whichever way the edge runs.
  const bool backwards = to.x < from.x;
  if (backwards) std::swap(from, to);
  const double line = std::round(from.y);
  const double aside = std::max(std::fabs(from.y - line), std::fabs(to.y - line));
  if (aside >= close) return;
  const auto first = static_cast<std::int64_t>(std::ceil(from.x + slack));
  const auto last = static_cast<std::int64_t>(std::floor(to.x - slack));
  for (std::int64_t i = first; i <= last; ++i) {
    const auto x = static_cast<double>(backwards ? first + last - i : i);
    visit(x, aside < slack ? line : from.y + (to.y - from.y) * ((x - from.x) / (to.x - from.x)));
  }
}

/// Calls `visit(point)` where an edge passes the points of an even lattice.
template <class Visit>
void for_even_points(const GeoTransform& transform, const Segment<double>& edge,
                     const Visit& visit) {
  const Point<double> from = place_in_grid(transform, edge.start);
  const Point<double> to = place_in_grid(transform, edge.end);
  for_whole_steps(from, to, [&](double x, double y) { visit(transform(x, y)); });
  for_whole_steps({from.y, from.x}, {to.y, to.x},
                  [&](double y, double x) { visit(transform(x, y)); });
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

/// Calls `visit(point)` for each vertex of a path, and where its edges pass the lattice's points.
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

void add_lattice_points(const detail::Lattice& lattice, ShapeBatch& batch) {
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
  // Only a border passes by points of the lattice, unless that is refined. On a curvilinear grid it
  // has those vertices already.
  if ((batch.has_polygons() || lattice.refinement.on) && !lattice.positions.bend()) {
    add_lattice_points(lattice, batch);
  }
  workers.for_ranges(batch.coords.size(), 4096, [&](std::size_t first, std::size_t last) {
    project_points(finish, std::span(batch.coords).subspan(first, last - first));
  });
}

}  // namespace transect::stream
