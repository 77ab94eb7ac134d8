#include "bake/bake.hpp"

#include <cmath>
#include <limits>

#include "backend/context_state.hpp"
#include "bake/chains.hpp"
#include "bake/rectangles.hpp"
#include "bake/reshape.hpp"
#include "bake/simplified.hpp"
#include "polygon/piece_list.hpp"
#include "transect/decompose.hpp"

namespace transect::sprite {
namespace {

using polygon::Path;
using polygon::PieceList;
using polygon::Vertex;

/// Box2D's linear slop, with a margin for its float32 arithmetic.
constexpr double engine_slop = 0.005 * 1.02;
/// In pixels. Thinner pieces are divided again if they can be, whatever the scale.
constexpr double usual_thickness = 0.25;

/// From the pixels of one image to output coordinates.
class Placement {
 public:
  Placement(const Image& image, const BakeOptions& options)
      : options_(options),
        size_{static_cast<double>(image.columns), static_cast<double>(image.rows)} {}

  [[nodiscard]] Box frame() const {
    const Vertex first = placed({0, options_.y_up ? size_.y : 0});
    const Vertex last = placed({size_.x, options_.y_up ? 0 : size_.y});
    return {first.x, first.y, last.x, last.y};
  }

  /// The open ring keeps the sign of its area.
  void add_ring(Path ring, PieceList& to) const {
    const auto corner = [&](std::size_t i) {
      return ring[options_.y_up ? ring.size() - 1 - i : i];
    };
    for (std::size_t i = 0; i < ring.size(); ++i) to.list.coords.push_back(placed(corner(i)));
    to.list.coords.push_back(placed(corner(0)));
    to.list.end_ring();
  }

 private:
  [[nodiscard]] Vertex placed(Vertex p) const {
    const double y = options_.y_up ? size_.y - p.y : p.y;
    return polygon::flushed(
        {(p.x - (options_.anchor.x * size_.x + options_.origin.x)) * options_.scale,
         (y - (options_.anchor.y * size_.y + options_.origin.y)) * options_.scale});
  }

  const BakeOptions& options_;
  Vertex size_;
};

/// In pixels.
PieceLimits limits_of(const BakeOptions& options) {
  return {options.max_vertices != 0 ? static_cast<std::size_t>(options.max_vertices)
                                    : std::numeric_limits<std::size_t>::max(),
          options.min_thickness ? *options.min_thickness / options.scale : usual_thickness,
          options.min_thickness == 0.0 ? 0 : engine_slop / options.scale};
}

/// What one task makes of some consecutive outlines of an image.
struct Share {
  PieceList outlines;
  PieceList pieces;  ///< Their sources count the outlines of the share.
  double area = 0;
  AreaChange change;
};

std::vector<Share> bake_image(const Context& context, const Image& image, std::int64_t number,
                              const BakeOptions& options, Body& body) {
  const Placement placement(image, options);
  body = {placement.frame(), 0, 0, 0, 0};
  if (image.rows * image.columns == 0) return {};

  const double threshold = options.threshold < 1 ? 255 * options.threshold : options.threshold;
  const Mask mask(detail::workers_of(context), image, options.channel,
                  static_cast<int>(std::ceil(threshold)));
  const Islands islands = trace_islands(context, image, mask, options);
  const PieceLimits limits = limits_of(options);
  const Polygons shapes = simplified(context, islands, image, mask, options.tolerance);
  const Pieces outlines = as_chains(context, shapes, mask, limits.slop);
  const Pieces convex = decompose_convex(context, shapes, {.max_vertices = options.max_vertices});
  const polygon::Rings convex_rings{convex.coords, convex.ring_offsets};
  const auto add_outline = [&](std::vector<Piece>& pieces, Share& share, std::size_t i) {
    const polygon::Rings rings = polygon::rings_of(outlines, i);
    for (std::size_t r = 0; r < rings.size(); ++r) {
      placement.add_ring(polygon::opened(rings[r]), share.outlines);
    }
    share.outlines.end_piece();
    share.outlines.source.push_back(number);

    pieces.clear();
    // A tile map's pieces are boxes, as its users would draw them.
    if (islands.is_hard && limits.max_vertices > 3)
      pieces = rectangles_of(polygon::rings_of(shapes, i));
    if (pieces.empty()) {
      for (const std::int64_t& source :
           std::ranges::equal_range(convex.source, static_cast<std::int64_t>(i))) {
        const Path ring = convex_rings[&source - convex.source.data()];
        pieces.emplace_back(ring.begin(), ring.end() - 1);
      }
      mend_slivers(pieces, limits);
    }
    std::erase_if(pieces, [&](const Piece& piece) {
      const bool is_dropped = options.min_thickness && is_thinner(piece, limits.min_thickness);
      if (is_dropped) share.change.lost += polygon::signed_area(piece);
      return is_dropped;
    });
    const AreaChange change = reshape_to_load(pieces, limits);
    share.change.lost += change.lost;
    share.change.added += change.added;
    for (const Piece& piece : pieces) {
      share.area += polygon::signed_area(piece);
      placement.add_ring(piece, share.pieces);
      share.pieces.end_piece();
      share.pieces.source.push_back(std::ssize(share.outlines.source) - 1);
    }
  };
  std::vector<Share> shares = polygon::for_each_polygon<std::vector<Piece>, Share>(
      detail::workers_of(context), outlines, add_outline);

  const double pixel_area = options.scale * options.scale;
  body.island_area = islands.dropped_area * pixel_area;
  for (const Share& share : shares) {
    body.area += share.area * pixel_area;
    body.sliver_area += share.change.lost * pixel_area;
    body.added_area += share.change.added * pixel_area;
  }
  return shares;
}

}  // namespace

Baked bake_images(const Context& context, std::span<const Image> images,
                  const BakeOptions& options) {
  Buffer<Body> bodies(images.size());
  std::vector<std::vector<Share>> shares(images.size());
  detail::workers_of(context).for_each(images.size(), [&](std::size_t i) {
    shares[i] = bake_image(context, images[i], static_cast<std::int64_t>(i), options, bodies[i]);
  });

  std::vector<polygon::PieceList> outlines;
  std::vector<polygon::PieceList> pieces;
  std::int64_t earlier_outlines = 0;
  for (std::vector<Share>& of_image : shares) {
    for (Share& share : of_image) {
      for (std::int64_t& outline : share.pieces.source) outline += earlier_outlines;
      earlier_outlines += std::ssize(share.outlines.source);
      outlines.push_back(std::move(share.outlines));
      pieces.push_back(std::move(share.pieces));
    }
  }
  return {std::move(bodies), polygon::concatenate(detail::workers_of(context), std::move(outlines)),
          polygon::concatenate(detail::workers_of(context), std::move(pieces))};
}

}  // namespace transect::sprite
