#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "transect/box.hpp"
#include "transect/context.hpp"
#include "transect/polygon_view.hpp"

// From sprites to the convex pieces that a physics engine takes.
namespace transect {

/// The most pixels along one side of an image, and in all of it.
inline constexpr std::int64_t max_image_side = std::int64_t{1} << 20;
inline constexpr std::int64_t max_image_pixels = std::int64_t{1} << 30;

/// A view of 8-bit pixels in host memory, top row first. Pixel [r, c] covers the square from (c, r)
/// to (c + 1, r + 1).
struct Image {
  const std::uint8_t* pixels = nullptr;
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  int channels = 4;  ///< Interleaved: 1 for grey or a mask, 2 with alpha, 3 for RGB, 4 for RGBA.
  std::int64_t row_stride = 0;  ///< In bytes, and may be negative; 0 means columns * channels.
};

/// What makes a pixel solid. `alpha` takes the only channel of a mask, and refuses RGB. `dark` and
/// `light` take the brightness (Rec. 601), times any alpha.
enum class Channel : std::uint8_t { alpha, dark, light };

struct BakeOptions {
  Channel channel = Channel::alpha;
  /// A pixel is solid from this value up: 1 to 255 or, below 1, a fraction of 255.
  double threshold = 128;
  double tolerance = 0.5;  ///< In pixels: how far simplification may move an outline.
  int max_vertices = 8;    ///< In each piece: at least 3, or 0 for no limit.
  double min_island = 0;   ///< In square pixels. Smaller islands are dropped.
  /// In output units. Thinner pieces are dropped. By default none is, and those that Box2D would
  /// not load are trimmed or thickened. With 0, the pieces are left as they are.
  std::optional<double> min_thickness{};

  /// Output is (position - anchor * size - origin) * scale, where the position is in pixels from
  /// the top left corner or, with `y_up`, from the bottom left one.
  double scale = 1;
  Point<double> origin{0, 0};
  Point<double> anchor{0, 0};
  bool y_up = false;
};

/// What became of one image, in output units.
struct Body {
  Box frame;           ///< Where the image lies.
  double area;         ///< Of its pieces.
  double island_area;  ///< Of the islands that were dropped as too small.
  double sliver_area;  ///< Of what was trimmed off pieces, or dropped as too thin.
  double added_area;   ///< By thickening pieces.
};

/// Shells and pieces have positive signed area in output coordinates, whichever way y points.
struct Baked {
  Buffer<Body> bodies;  ///< One for each image.
  Pieces outlines;      ///< A valid polygon for each island. `source` is the body.
  Pieces pieces;  ///< Convex, of one ring each. Only reshaped ones may overlap. `source` is the
                  ///< outline.
};

/// Traces each image's solid pixels, simplifies the outlines and divides them into convex pieces.
/// Holes stay holes, pixels that share a corner are connected, and shapes are closed along the
/// image's edge. Only the tracing runs on a GPU. Throws `InvalidInput`, with the image's number if
/// the fault is in one.
[[nodiscard]] Baked bake(const Context& context, std::span<const Image> images,
                         const BakeOptions& options = {});

[[nodiscard]] inline Baked bake(const Context& context, const Image& image,
                                const BakeOptions& options = {}) {
  return bake(context, std::span(&image, 1), options);
}

}  // namespace transect
