#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "cli/output/destination.hpp"
#include "transect/bake.hpp"

namespace transect::cli {

/// One image's part of a `Baked`, which it does not own.
struct BakedSprite {
  std::string path;
  Image shape;             ///< Without its pixels.
  std::string base64_png;  ///< Only for a picture.
  Body body;
  PolygonView outlines;
  PolygonView pieces;
  std::vector<std::int64_t> outline_of_piece;  ///< Counted within the body.
};

/// Writes a feature for each piece, a picture of them over their sprites, or the JSON for game
/// engines that docs/bake.md describes.
void write_sprites(std::span<const BakedSprite> sprites, const BakeOptions& options,
                   Destination& destination);

}  // namespace transect::cli
