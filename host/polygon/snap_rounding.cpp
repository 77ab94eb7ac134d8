#include "polygon/snap_rounding.hpp"

#include <algorithm>
#include <cmath>

#include "polygon/box_about.hpp"
#include "polygon/point_tree.hpp"

// The grid is taken as shifted by (-e, -e^2) for a vanishing e, so that nothing lies on its lines.
namespace transect::polygon {
namespace {

/// The finest power of two for which the pixels' corners are all valid coordinates.
double pixel_size(Path points) {
  return std::max(std::ldexp(1.0, std::ilogb(largest_coordinate(points)) - 50), 0x1p-199);
}

/// `excess` is the sign of what rounding took from the coordinate.
double pixel_centre(double coordinate, int excess, double pixel) {
  const double steps = coordinate / pixel;
  const double border = std::floor(steps) + 0.5;
  const bool above = steps > border || (steps == border && excess >= 0);
  return (above ? border + 0.5 : border - 0.5) * pixel;
}

/// Whether a rising edge meets the pixels whose centres span a box.
bool meets_pixels(const Segment<double>& edge, const Box& centres, double pixel) {
  const Vertex low{centres.x0 - pixel / 2, centres.y0 - pixel / 2};
  const Vertex high{centres.x1 + pixel / 2, centres.y1 + pixel / 2};
  const auto [west, east] = std::minmax(edge.start.x, edge.end.x);
  if (east < low.x || west >= high.x || edge.end.y < low.y || edge.start.y >= high.y) return false;
  if (edge.start.y == edge.end.y) return true;
  const bool eastward = edge.start.x < edge.end.x;
  const Vertex leftmost{low.x, eastward ? high.y : low.y};
  const Vertex rightmost{high.x, eastward ? low.y : high.y};
  return orientation(edge.start, edge.end, leftmost) >= 0 &&
         orientation(edge.start, edge.end, rightmost) < 0;
}

}  // namespace

Detours snap_round(const PlaneGraph& graph, const Meetings& meetings) {
  const double pixel = pixel_size(graph.points);
  const auto centre_of = [pixel](const Vertex& p, Point<int> excess) {
    return Vertex{pixel_centre(p.x, excess.x, pixel), pixel_centre(p.y, excess.y, pixel)};
  };
  Detours detours;
  for (const Vertex& p : graph.points) detours.points.push_back(centre_of(p, {}));
  Array<Vertex> hot = detours.points;
  for (const Meetings::Crossing& crossing : meetings.crossings) {
    hot.push_back(centre_of(crossing.point.rounded, crossing.point.excess));
  }
  PlaneGraph distinct;
  GraphBuilder().start(hot, distinct);
  Array<NumberedPoint> entries;
  entries.reserve(distinct.points.size());
  for (const Vertex& p : distinct.points) entries.push_back({p, none});
  const PointTree tree(std::move(entries));

  for (Index edge = 0; edge < std::ssize(graph.edges); ++edge) {
    const auto meets = [&](const Box& box) {
      return meets_pixels(graph.segment(edge), box, pixel);
    };
    std::ignore = tree.any_of(meets, [&](const NumberedPoint& entry) {
      if (meets(box_about(Path(&entry.point, 1)))) detours.stops.push_back({edge, 0, entry.point});
      return false;
    });
    check_graph_size(detours.stops.size());
    if (edge % 256 == 0) check_interrupt();
  }
  return detours;
}

}  // namespace transect::polygon
