// One sweep links each vertex to its neighbours, and a second follows the rings from their first
// vertices. A hole belongs to the polygon whose edge lies next above it, and that has been met.
#include "cpu/regions.hpp"

#include <algorithm>
#include <bit>
#include <span>
#include <vector>

#include "backend/refusals.hpp"
#include "cpu/pixel_corners.hpp"
#include "runtime/pool.hpp"
#include "transect/vectorised.hpp"

namespace transect::cpu {
namespace {

using rules::PixelCorner;

/// Four times a vertex's number, plus the heading in which a ring leaves it.
using Exit = std::uint32_t;

/// The rings of one image, and the order in which they go out.
struct TracedImage {
  struct Ring {
    std::uint32_t first;  ///< In `path`.
    std::uint32_t size;
    std::uint32_t polygon;
  };
  struct Polygon {
    Exit last;  ///< Of its shell, which decides the order.
    std::uint32_t rings;
    std::int64_t label;
  };

  std::span<PixelCorner> path;
  Array<Ring> rings;
  Array<Polygon> polygons;
};

class RingTracer {
 public:
  RingTracer(const rules::AnyLabelGrid& image, Array<PixelCorner> corners, TracedImage& traced)
      : image_(image), traced_(traced), corners_(std::move(corners)) {
    detail::require_few_vertices(corners_.size());
    next_ = Buffer<Exit>(4 * corners_.size() + 1);
  }

  /// Takes the room for the path from the pool.
  void link(Pool<PixelCorner>& paths) {
    // Looking a turn up is quicker than working it out.
    std::uint8_t turns[16][4];
    for (unsigned i = 0; i < 64; ++i) turns[i / 4][i % 4] = PixelCorner(0, i / 4, 0).turn(i % 4);
    const std::int32_t columns =
        std::visit([](const auto& image) { return image.columns; }, image_);
    struct Above {
      Exit southwards;
      Exit from_south;
    };
    // Exits that a vertex does not have are linked too, which spares branches. None is followed.
    Array<Above> above(columns + 1, {static_cast<Exit>(next_.size() - 1), 0});
    Exit* next = next_.data();
    Exit eastwards = rules::east;
    Exit from_east = 0;
    Exit here = 0;
    std::size_t exits = 0;
    for (const PixelCorner corner : corners_) {
      const std::uint8_t* turn = turns[corner.edges()];
      Above& column = above[corner.column()];
      next[eastwards] = here + turn[rules::east];
      next[column.southwards] = here + turn[rules::south];
      next[here + rules::east] = next[here + rules::south] = 0;
      next[here + rules::west] = from_east;
      next[here + rules::north] = column.from_south;
      eastwards = here + rules::east;
      from_east = here + turn[rules::west];
      column = {here + rules::south, here + turn[rules::north]};
      exits += std::popcount(corner.exits());
      here += 4;
    }
    traced_.path = {paths.take(exits), exits};
    exits_ = Buffer<Exit>(exits);
  }

  void follow_all() {
    for (std::uint32_t vertex = 0; vertex < corners_.size(); ++vertex) {
      // Rings reach below the sweep, in an order that the processor cannot foresee.
      const std::size_t ahead = std::min(vertex + lookahead, corners_.size() - 1);
      __builtin_prefetch(&next_[4 * ahead], 1, 2);
      __builtin_prefetch(&corners_[ahead], 0, 2);
      const Exit* next = &next_[4 * vertex];
      const unsigned unseen =
          (next[rules::east] < seen ? 1 : 0) | (next[rules::south] < seen ? 2 : 0);
      const unsigned starts = corners_[vertex].exits() & unseen;
      if (starts == 0) [[likely]]
        continue;
      if ((starts & 1) != 0) add_ring(4 * vertex + rules::east);
      if ((starts & 2) != 0) add_ring(4 * vertex + rules::south);
    }
    traced_.path = traced_.path.first(used_);
  }

 private:
  /// In place of its successor, an exit that has been followed has this plus its ring.
  static constexpr Exit seen = Exit{1} << 31;
  /// In vertices, whose 24 bytes each should stay in the second-level cache.
  static constexpr std::size_t lookahead = 12'000;

  void add_ring(Exit first) {
    const auto ring = static_cast<std::uint32_t>(traced_.rings.size());
    Exit last = follow(first, seen + ring);
    if (touches_itself_) {
      // The part that has the first vertex is followed again, and the sweep will find the others.
      split(seen + ring);
      last = follow(first, seen + ring);
    }
    const PixelCorner corner = corners_[first / 4];
    std::uint32_t polygon = 0;
    if (first % 4 == rules::east) {
      polygon = static_cast<std::uint32_t>(traced_.polygons.size());
      traced_.polygons.push_back({last, 0, label_at(corner)});
    } else {
      polygon = polygon_above(first / 4);
    }
    ++traced_.polygons[polygon].rings;
    traced_.rings.push_back({used_, size_, polygon});
    used_ += size_;
  }

  /// Links the latest ring's exits again, to turn right at each vertex that it passes twice.
  void split(Exit mark) {
    const std::span path(exits_.data(), size_);
    Array<Exit> turned;
    for (const Exit exit : path) turned.push_back(next_[exit ^ 2] == mark ? exit ^ 2 : exit);
    for (std::size_t i = 0; i < size_; ++i) next_[path[i]] = turned[i + 1 < size_ ? i + 1 : 0];
  }

  /// Adds the ring to the path. Returns its last exit in the image.
  Exit follow(Exit first, Exit mark) {
    bool touches = false;
    Exit* next = next_.data();
    Exit* const start = exits_.data();
    Exit* const end = exits_.end() - used_;
    const PixelCorner* corners = corners_.data();
    PixelCorner* path = traced_.path.data() + used_;
    Exit* out = start;
    Exit last = first;
    Exit at = first;
    for (Exit after = next[at]; after < seen && out != end; at = after, after = next[at]) {
      next[at] = mark;
      *out++ = at;
      *path++ = corners[at / 4];
      last = std::max(last, at);
      touches |= next[at ^ 2] == mark;
    }
    if (at != first || out == start) detail::refuse_changing_values();
    size_ = static_cast<std::uint32_t>(out - start);
    touches_itself_ = touches;
    return last;
  }

  [[nodiscard]] std::int64_t label_at(PixelCorner corner) const {
    std::int64_t label = 0;
    const auto read = [&](const auto& image) {
      return image.label_at(corner.row(), corner.column(), label);
    };
    if (!std::visit(read, image_)) detail::refuse_fractional_label();
    return label;
  }

  [[nodiscard]] std::uint32_t polygon_above(std::uint32_t vertex) const {
    const PixelCorner hole = corners_[vertex];
    if (hole.row() == 0) detail::refuse_changing_values();
    const std::int32_t top = std::visit(
        [&](const auto& image) { return image.top_of(hole.row() - 1, hole.column()); }, image_);
    const rules::GridPoint on_edge = rules::grid_point(top, hole.column());
    const std::size_t after = std::ranges::upper_bound(corners_.begin(), &corners_[vertex], on_edge,
                                                       {}, &PixelCorner::point) -
                              corners_.begin();
    const Exit ring = after == 0 ? seen : next_[4 * (after - 1) + rules::east] - seen;
    if (ring >= traced_.rings.size()) detail::refuse_changing_values();
    return traced_.rings[ring].polygon;
  }

  const rules::AnyLabelGrid& image_;
  TracedImage& traced_;
  Array<PixelCorner> corners_;
  Buffer<Exit> next_;
  Buffer<Exit> exits_;      // Of the latest ring.
  std::uint32_t used_ = 0;  // Of the path.
  std::uint32_t size_ = 0;  // Of the latest ring.
  bool touches_itself_ = false;
};

/// Puts the polygons and rings in the order of the output.
void sort_rings(TracedImage& traced) {
  Array<std::uint64_t> order;
  order.resize(traced.polygons.size());
  for (std::size_t i = 0; i < order.size(); ++i)
    order[i] = std::uint64_t{traced.polygons[i].last} << 32 | i;
  std::ranges::sort(order);
  Array<TracedImage::Polygon> polygons;
  polygons.reserve(order.size());
  Array<std::uint32_t> places;
  places.resize(order.size());
  std::uint32_t before = 0;
  for (const std::uint64_t key : order) {
    const auto polygon = static_cast<std::uint32_t>(key);
    polygons.push_back(traced.polygons[polygon]);
    places[polygon] = before;
    before += polygons.back().rings;
  }
  Array<TracedImage::Ring> rings;
  rings.resize(traced.rings.size());
  for (const TracedImage::Ring& ring : traced.rings) rings[places[ring.polygon]++] = ring;
  traced.polygons = std::move(polygons);
  traced.rings = std::move(rings);
}

struct Start {
  std::int64_t polygon = 0;
  std::int64_t ring = 0;
  std::int64_t vertex = 0;
};

void write_ring(const PixelCorner* __restrict path, std::size_t size, rules::CornerPlacement place,
                Point<double>* __restrict coords) {
  const auto write = [&](std::size_t to, PixelCorner corner) {
    Point<double> point = place(corner.row(), corner.column());
    coords[to].x = point.x;
    coords[to].y = point.y;
  };
  write(0, path[0]);
  write(size, path[0]);
  // As `place.place`, in two vector loops.
  if (place.mirrored) {
    for (std::size_t k = 1; k < size; ++k) write(k, path[size - k]);
  } else {
    for (std::size_t k = 1; k < size; ++k) write(k, path[k]);
  }
}

void write_image(const Workers& workers, const TracedImage& traced, Start start,
                 const rules::CornerPlacement& placement, StackRegions& out) {
  std::int64_t* ring_offsets = out.ring_offsets.data() + start.ring;
  for (const TracedImage::Polygon& polygon : traced.polygons) {
    out.label[start.polygon] = polygon.label;
    out.polygon_offsets[start.polygon++] = start.ring;
    start.ring += polygon.rings;
  }
  for (std::size_t i = 0; i < traced.rings.size(); ++i) {
    ring_offsets[i] = start.vertex;
    start.vertex += traced.rings[i].size + 1;
  }
  workers.for_ranges(traced.rings.size(), 1024, [&](std::size_t first, std::size_t last) {
    vectorised(workers.instruction_set(), [&] {
      for (std::size_t i = first; i < last; ++i) {
        write_ring(&traced.path[traced.rings[i].first], traced.rings[i].size, placement,
                   &out.coords[ring_offsets[i]]);
      }
    });
  });
}

}  // namespace

StackRegions regions(const Workers& workers, const rules::AnyLabelGrid& stack,
                     const rules::CornerPlacement& placement) {
  const auto [count, is_empty] = std::visit(
      [](const auto& grid) { return std::pair(grid.count, grid.rows == 0 || grid.columns == 0); },
      stack);
  Pool<PixelCorner> paths;
  std::vector<TracedImage> images(is_empty ? 0 : count);
  workers.for_each(images.size(), [&](std::size_t i) {
    const auto image = std::visit(
        [&](const auto& grid) -> rules::AnyLabelGrid {
          return grid.image(static_cast<std::int64_t>(i));
        },
        stack);
    RingTracer tracer(image, find_vertices(workers, image), images[i]);
    vectorised(workers.instruction_set(), [&] { tracer.link(paths); });
    check_interrupt();
    tracer.follow_all();
    sort_rings(images[i]);
  });

  std::vector<Start> starts(count + 1);
  for (std::size_t i = 0; i < images.size(); ++i) {
    const auto rings = std::ssize(images[i].rings);
    starts[i + 1] = {starts[i].polygon + std::ssize(images[i].polygons), starts[i].ring + rings,
                     starts[i].vertex + std::ssize(images[i].path) + rings};
  }
  const Start end = starts.back();
  StackRegions out{{{Buffer<Point<double>>(end.vertex), Buffer<std::int64_t>(end.ring + 1),
                     Buffer<std::int64_t>(end.polygon + 1)},
                    Buffer<std::int64_t>(end.polygon)},
                   Buffer<std::int64_t>(starts.size())};
  std::ranges::transform(starts, out.raster_offsets.data(), &Start::polygon);
  out.ring_offsets[end.ring] = end.vertex;
  out.polygon_offsets[end.polygon] = end.ring;
  workers.for_each(images.size(), [&](std::size_t i) {
    write_image(workers, images[i], starts[i], placement, out);
  });
  return out;
}

}  // namespace transect::cpu
