#include "transect/bake.hpp"

#include <cmath>
#include <limits>
#include <string>

#include "bake/outlines.hpp"
#include "bake/slivers.hpp"
#include "polygon/piece_list.hpp"
#include "transect/decompose.hpp"
#include "transect/simplify.hpp"

namespace transect {
namespace sprite {
namespace {

using polygon::Path;
using polygon::PieceList;
using polygon::Vertex;

/// Box2D's linear slop. It welds vertices that are closer than half of this, and a piece of this
/// thickness keeps three.
constexpr double engine_thickness = 0.005;
/// Leaves the same margin to an engine that divides pixels by 50.
constexpr double pixel_thickness = 0.25;

void require(bool holds, const char* rule) {
  if (!holds) throw InvalidInput(rule);
}

void check(const BakeOptions& options) {
  const auto within = [](Vertex p, double limit) {
    return std::abs(p.x) <= limit && std::abs(p.y) <= limit;
  };
  require(options.threshold > 0 && options.threshold <= 255,
          "the threshold must be from 1 to 255, or a fraction between 0 and 1");
  require(options.tolerance >= 0, "the tolerance must be 0 or more");
  require(options.max_vertices == 0 || options.max_vertices >= 3,
          "a piece needs at least 3 vertices");
  require(options.min_island >= 0, "the smallest island must be 0 or more");
  require(options.min_thickness.value_or(0) >= 0, "the least thickness must be 0 or more");
  // Beyond these, rounding could bend a piece or leave the range of coordinates.
  require(options.scale >= 1e-9 && options.scale <= 1e9, "the scale must be from 1e-9 to 1e9");
  require(within(options.origin, 1e6), "the origin must be within a million pixels");
  require(within(options.anchor, 10), "the anchor is a fraction of the image, from -10 to 10");
}

void check(const Image& image, std::size_t number, Channel channel) {
  const auto require_of_image = [&](bool holds, const char* fault) {
    if (!holds) throw InvalidInput("image " + std::to_string(number) + ' ' + fault);
  };
  require_of_image(image.channels >= 1 && image.channels <= 4, "must have 1 to 4 channels");
  require_of_image(image.channels != 3 || channel != Channel::alpha,
                   "has no alpha channel; bake its dark or its light pixels");
  require_of_image(image.rows >= 0 && image.columns >= 0, "has a negative size");
  require_of_image(std::max(image.rows, image.columns) <= max_image_side &&
                       image.rows * image.columns <= max_image_pixels,
                   "is past the limit of 2^20 pixels each way and 2^30 in all");
  require_of_image(image.pixels != nullptr || image.rows * image.columns == 0, "has no pixels");
  const std::int64_t row_bytes = image.columns * image.channels;
  require_of_image(
      image.row_stride == 0 || image.row_stride >= row_bytes || image.row_stride <= -row_bytes,
      "has a row stride that is shorter than a row");
}

double signed_area(Path ring) {
  double twice = 0;
  for (std::size_t i = 2; i < ring.size(); ++i) {
    twice += rules::quick_cross(ring[0], ring[i - 1], ring[0], ring[i]).value;
  }
  return twice / 2;
}

/// Bakes one image.
class Baker {
 public:
  Baker(const Image& image, const BakeOptions& options, Body& body, PieceList& outlines,
        PieceList& pieces)
      : image_(image), options_(options), body_(body), outlines_(outlines), pieces_(pieces) {}

  /// Pieces are given the numbers that their outlines have within the body.
  void run(const Context& context, std::int64_t number) {
    const Vertex first = placed({0, options_.y_up ? height() : 0});
    const Vertex last = placed({width(), options_.y_up ? 0 : height()});
    body_ = {{first.x, first.y, last.x, last.y}, 0, 0, 0};
    if (image_.rows * image_.columns == 0) return;

    const Region outlines = simplify(context, large_islands(context), options_.tolerance);
    const Pieces convex =
        decompose_convex(context, outlines, {.max_vertices = options_.max_vertices});
    const polygon::Rings convex_rings{convex.coords, convex.ring_offsets};
    std::vector<Piece> pieces;
    for (std::size_t i = 0, next = 0; i < outlines.size(); ++i) {
      const polygon::Rings rings = polygon::rings_of(outlines, i);
      for (std::size_t r = 0; r < rings.size(); ++r) add_ring(polygon::opened(rings[r]), outlines_);
      outlines_.end_piece();
      outlines_.source.push_back(number);

      pieces.clear();
      for (; next < convex.size() && std::cmp_equal(convex.source[next], i); ++next) {
        pieces.emplace_back(convex_rings[next].begin(), convex_rings[next].end() - 1);
      }
      add_pieces(pieces, static_cast<std::int64_t>(i));
    }
    for (double* area : {&body_.area, &body_.island_area, &body_.sliver_area}) {
      *area *= options_.scale * options_.scale;
    }
  }

 private:
  [[nodiscard]] double width() const { return static_cast<double>(image_.columns); }
  [[nodiscard]] double height() const { return static_cast<double>(image_.rows); }

  [[nodiscard]] Vertex placed(Vertex p) const {
    const double y = options_.y_up ? height() - p.y : p.y;
    return polygon::flushed(
        {(p.x - (options_.anchor.x * width() + options_.origin.x)) * options_.scale,
         (y - (options_.anchor.y * height() + options_.origin.y)) * options_.scale});
  }

  Region large_islands(const Context& context) {
    const double threshold = options_.threshold < 1 ? 255 * options_.threshold : options_.threshold;
    Polygons islands =
        trace_islands(context, image_, options_.channel, static_cast<int>(std::ceil(threshold)));
    polygon::RingList kept;
    std::vector<std::int64_t> ends{0};
    for (std::size_t i = 0; i < islands.size(); ++i) {
      const polygon::Rings rings = polygon::rings_of(islands, i);
      double area = 0;
      for (std::size_t r = 0; r < rings.size(); ++r) area += signed_area(rings[r]);
      if (area < options_.min_island) {
        body_.island_area += area;
        continue;
      }
      for (std::size_t r = 0; r < rings.size(); ++r) {
        kept.coords.insert(kept.coords.end(), rings[r].begin(), rings[r].end());
        kept.end_ring();
      }
      ends.push_back(std::ssize(kept.offsets) - 1);
    }
    // As one tile, so that simplification keeps the sides that lie along the image's edge.
    return {{buffer_of(kept.coords), buffer_of(kept.offsets), buffer_of(ends)},
            buffer_of(std::vector<TileIndex>(ends.size() - 1))};
  }

  void add_pieces(std::vector<Piece>& pieces, std::int64_t outline) {
    const double thickness = options_.min_thickness
                                 ? *options_.min_thickness / options_.scale
                                 : std::max(engine_thickness / options_.scale, pixel_thickness);
    const int max_vertices =
        options_.max_vertices != 0 ? options_.max_vertices : std::numeric_limits<int>::max();
    mend_slivers(pieces, {static_cast<std::size_t>(max_vertices), thickness});
    for (const Piece& piece : pieces) {
      const bool thin = is_thinner(piece, thickness);
      (thin ? body_.sliver_area : body_.area) += signed_area(piece);
      if (thin) continue;
      add_ring(piece, pieces_);
      pieces_.end_piece();
      pieces_.source.push_back(outline);
    }
  }

  void add_ring(Path ring, PieceList& list) {
    moved_.resize(ring.size());
    std::ranges::transform(ring, moved_.begin(), [&](Vertex p) { return placed(p); });
    if (options_.y_up) std::ranges::reverse(moved_);
    list.add_ring(moved_);
  }

  const Image& image_;
  const BakeOptions& options_;
  Body& body_;
  PieceList& outlines_;
  PieceList& pieces_;
  std::vector<Vertex> moved_;
};

}  // namespace
}  // namespace sprite

Baked bake(const Context& context, std::span<const Image> images, const BakeOptions& options) {
  sprite::check(options);
  for (std::size_t i = 0; i < images.size(); ++i) sprite::check(images[i], i, options.channel);

  Buffer<Body> bodies(images.size());
  std::vector<polygon::PieceList> outlines(images.size());
  std::vector<polygon::PieceList> pieces(images.size());
  polygon::workers_of(context).for_each(images.size(), [&](std::size_t i) {
    sprite::Baker(images[i], options, bodies[i], outlines[i], pieces[i])
        .run(context, static_cast<std::int64_t>(i));
  });
  std::int64_t earlier_outlines = 0;
  for (std::size_t i = 0; i < images.size(); ++i) {
    for (std::int64_t& outline : pieces[i].source) outline += earlier_outlines;
    earlier_outlines += std::ssize(outlines[i].source);
  }
  return {std::move(bodies), polygon::concatenate(context, std::move(outlines)),
          polygon::concatenate(context, std::move(pieces))};
}

}  // namespace transect
