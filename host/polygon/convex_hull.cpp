#include <algorithm>
#include <array>

#include "polygon/operations.hpp"
#include "polygon/piece_list.hpp"
#include "polygon/sweep_sort.hpp"

// Andrew's monotone chains, after Akl and Toussaint's filter.
namespace transect::polygon {
namespace {

class HullWriter {
 public:
  void write(Path points, PieceList& pieces) {
    if (points.size() < 3) return;
    check_graph_size(points.size());
    const auto sorted = sorter_.sort(points.size() > 16 ? outer_points(points) : points);
    hull_.clear();
    const auto add_chain = [&](auto first, const auto& last) {
      for (const std::size_t start = hull_.size(); first != last; ++first) {
        while (hull_.size() > start + 1 &&
               orientation(hull_.end()[-2], hull_.back(), first->point) <= 0) {
          hull_.pop_back();
        }
        hull_.push_back(first->point);
      }
      hull_.pop_back();
    };
    add_chain(sorted.begin(), sorted.end());
    add_chain(sorted.rbegin(), sorted.rend());
    if (hull_.size() > 2) pieces.add_piece(hull_);
  }

 private:
  /// Leaves out those that are strictly inside a box that the extreme points surround.
  Path outer_points(Path points) {
    std::array<Vertex, 4> corners{points[0], points[0], points[0], points[0]};
    auto& [south_west, south_east, north_east, north_west] = corners;
    for (const Vertex& p : points) {
      if (p.x + p.y < south_west.x + south_west.y) south_west = p;
      if (p.x - p.y > south_east.x - south_east.y) south_east = p;
      if (p.x + p.y > north_east.x + north_east.y) north_east = p;
      if (p.x - p.y < north_west.x - north_west.y) north_west = p;
    }
    const Box inner{std::max(south_west.x, north_west.x), std::max(south_west.y, south_east.y),
                    std::min(south_east.x, north_east.x), std::min(north_west.y, north_east.y)};
    outer_.resize(points.size());
    std::size_t count = 0;
    for (const Vertex& p : points) {
      outer_[count] = p;
      count += (p.x <= inner.x0) | (p.x >= inner.x1) | (p.y <= inner.y0) | (p.y >= inner.y1);
    }
    return Path(outer_).first(count);
  }

  SweepSorter sorter_;
  Array<Vertex> outer_;
  Array<Vertex> hull_;
};

}  // namespace

Pieces convex_hull(const Workers& workers, const PolygonView& polygons) {
  const auto work = [&](HullWriter& writer, PieceList& pieces, std::size_t i) {
    writer.write(rings_of(polygons, i).vertices(), pieces);
  };
  return concatenate(workers, make_pieces<HullWriter>(workers, polygons, work));
}

}  // namespace transect::polygon
