#include "transect/bake.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "bake/slivers.hpp"
#include "oracle/geos_shape.hpp"
#include "polygon/piece_checks.hpp"
#include "support/random.hpp"
#include "support/refusal.hpp"
#include "support/same_bytes.hpp"
#include "transect/measure.hpp"
#include "twin/twin.hpp"

namespace transect::test {
namespace {

struct Drawing {
  std::vector<std::uint8_t> pixels;
  std::int64_t columns;

  /// From rows in which '#' is solid.
  Drawing(std::initializer_list<std::string> rows) : columns(std::ssize(*rows.begin())) {
    for (const std::string& row : rows) {
      for (const char c : row) pixels.push_back(c == '#' ? 255 : 0);
    }
  }
  Drawing(std::int64_t side, std::uint64_t seed, bool hard) : pixels(side * side), columns(side) {
    Random random(seed);
    for (std::uint8_t& pixel : pixels) {
      pixel = static_cast<std::uint8_t>(hard ? 255 * random.index(2) : random.index(256));
    }
  }

  [[nodiscard]] Image image() const {
    return {pixels.data(), std::ssize(pixels) / columns, columns, 1};
  }
  [[nodiscard]] Baked baked(const BakeOptions& options = {}) const {
    return bake(Context::cpu(), image(), options);
  }
};

std::vector<double> sides_of(const Box& box) { return {box.x0, box.y0, box.x1, box.y1}; }

void expect_rectangle(const Baked& baked, const Box& box) {
  ASSERT_EQ(baked.pieces.size(), 1U);
  EXPECT_EQ(baked.pieces.coords.size(), 5U);
  EXPECT_EQ(sides_of(bounds(Context::cpu(), baked.pieces)[0]), sides_of(box));
  EXPECT_EQ(oracle::signed_area(baked.pieces), (box.x1 - box.x0) * (box.y1 - box.y0));
  EXPECT_EQ(baked.bodies[0].area, oracle::signed_area(baked.outlines));
}

const Drawing block{"......", ".###..", ".###..", "......", "......"};

TEST(Bake, AHardEdgedBlockIsItsPixelsAtAnyThreshold) {
  for (const double threshold : {0.5, 1.0, 128.0, 255.0}) {
    expect_rectangle(block.baked({.threshold = threshold}), {1, 1, 4, 3});
  }
}

TEST(Bake, ATranslucentBlockKeepsItsCorners) {
  Drawing glass = block;
  std::ranges::replace(glass.pixels, 255, 170);
  expect_rectangle(glass.baked(), {1.25, 1.25, 3.75, 2.75});
}

TEST(Bake, ShapesAreClosedAlongTheEdgeOfTheImage) {
  expect_rectangle(Drawing{"###", "###"}.baked({.tolerance = 9}), {0, 0, 3, 2});
  expect_rectangle(Drawing{"#"}.baked(), {0, 0, 1, 1});
  expect_rectangle(Drawing{"....", "####"}.baked(), {0, 1, 4, 2});
}

TEST(Bake, HolesStayHoles) {
  const Baked baked = Drawing{"####", "#..#", "#..#", "####"}.baked();
  EXPECT_EQ(rings_in(baked.outlines).size(), 2U);
  EXPECT_EQ(oracle::signed_area(baked.pieces), 12);
}

TEST(Bake, PixelsThatShareACornerAreConnected) {
  EXPECT_EQ((Drawing{"##..", "##..", "..##", "..##"}.baked().outlines.size()), 1U);
}

TEST(Bake, ScaleOriginAndDirectionPlaceTheBody) {
  expect_rectangle(block.baked({.scale = 0.5, .origin = {1, 2}}), {0, -0.5, 1.5, 0.5});
  expect_rectangle(block.baked({.y_up = true}), {1, 2, 4, 4});
  const Baked centred = block.baked({.scale = 2, .anchor = {0.5, 0.5}, .y_up = true});
  expect_rectangle(centred, {-4, -1, 2, 3});
  EXPECT_EQ(sides_of(centred.bodies[0].frame), sides_of({-6, -5, 6, 5}));
}

TEST(Bake, BrightnessCountsOnlyWherePixelsAreOpaque) {
  // Transparent black, black, white and transparent white, with the rows in reverse order.
  const std::uint8_t row[] = {0, 0, 0, 0, 0, 0, 0, 255, 255, 255, 255, 255, 255, 255, 255, 0};
  const Image image{row, 1, 4, 4, -16};
  expect_rectangle(bake(Context::cpu(), image), {1, 0, 3, 1});
  expect_rectangle(bake(Context::cpu(), image, {.channel = Channel::dark}), {1, 0, 2, 1});
  expect_rectangle(bake(Context::cpu(), image, {.channel = Channel::light}), {2, 0, 3, 1});
}

TEST(Bake, WhatIsDroppedIsReported) {
  const Drawing two{"####.#", "####.#", "####.#", "####.#"};
  const Baked without_island = two.baked({.min_island = 5, .scale = 2});
  expect_rectangle(without_island, {0, 0, 8, 8});
  EXPECT_EQ(without_island.bodies[0].island_area, 16);
  const Baked without_sliver = two.baked({.scale = 1.0 / 256});
  EXPECT_EQ(without_sliver.outlines.size(), 2U);
  EXPECT_EQ(without_sliver.pieces.size(), 1U);
  EXPECT_EQ(without_sliver.bodies[0].sliver_area, 4.0 / 256 / 256);
}

TEST(Bake, ASliverIsDividedAgainWithItsNeighbour) {
  std::vector<sprite::Piece> pieces{{{0, 0}, {10, 0}, {5, 0.125}}, {{0, 0}, {5, -5}, {10, 0}}};
  sprite::mend_slivers(pieces, {.max_vertices = 3, .min_thickness = 1});
  ASSERT_EQ(pieces.size(), 2U);
  for (const sprite::Piece& piece : pieces) {
    EXPECT_EQ(oracle::signed_area(PolygonBuilder().add(piece)), 12.8125);
  }
}

TEST(Bake, NoiseGivesValidOutlinesThatThePiecesCover) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    const Baked baked = Drawing(12, seed, seed % 2 == 0)
                            .baked({.tolerance = 0.5 * static_cast<double>(seed % 3),
                                    .max_vertices = 5,
                                    .min_thickness = 0,
                                    .scale = 0.01,
                                    .y_up = seed >= 6});
    ASSERT_GT(baked.outlines.size(), 0U);
    for (std::size_t i = 0; i < baked.outlines.size(); ++i) {
      const PolygonView outline = slice(baked.outlines, i);
      ASSERT_TRUE(oracle::GeosShape(outline).valid()) << seed;
      ASSERT_TRUE(is_decomposition(Kind::convex_5, outline, Fill::even_odd,
                                   oracle::signed_area(outline), pieces_from(baked.pieces, i)))
          << seed;
    }
  }
}

TEST(Bake, MendingKeepsTheCover) {
  const Baked baked = Drawing(24, 1, false).baked({.tolerance = 0});
  EXPECT_NEAR(oracle::signed_area(baked.pieces) + baked.bodies[0].sliver_area,
              oracle::signed_area(baked.outlines), 1e-9);
}

TEST(Bake, ABatchNumbersItsBodiesAndIsTheSameOnEveryBackEnd) {
  const Drawing noise(16, 3, false);
  const std::vector images{block.image(), Image{}, noise.image(), block.image()};
  const Baked baked = bake(Context::cpu(1), images);
  ASSERT_EQ(baked.bodies.size(), 4U);
  EXPECT_EQ(baked.bodies[1].area, 0);
  EXPECT_EQ(baked.outlines.source[1], 2);
  EXPECT_EQ(baked.outlines.source[baked.pieces.source[baked.pieces.size() - 1]], 3);
  for (const Context& context : {Context::cpu(), twin::context({.backend = Backend::cuda})}) {
    const Baked again = bake(context, images);
    EXPECT_TRUE(same_bytes(static_cast<const Polygons&>(again.pieces),
                           static_cast<const Polygons&>(baked.pieces)));
    EXPECT_TRUE(same_bytes(again.bodies, baked.bodies));
  }
}

TEST(Bake, PiecesKeepTheirOutlinesWhenAnImageIsSharedAmongTasks) {
  constexpr int side = 60;
  Drawing dots(side, 0, true);
  for (int i = 0; i < side * side; ++i) dots.pixels[i] = i % 2 == 0 && i / side % 2 == 0 ? 255 : 0;
  const Baked baked = dots.baked({.tolerance = 0});
  ASSERT_EQ(baked.pieces.size(), 900U);
  EXPECT_EQ(baked.bodies[0].area, oracle::signed_area(baked.pieces));
  const auto of_outlines = bounds(Context::cpu(), baked.outlines);
  const auto of_pieces = bounds(Context::cpu(), baked.pieces);
  for (std::size_t i = 0; i < of_pieces.size(); ++i) {
    ASSERT_EQ(sides_of(of_pieces[i]), sides_of(of_outlines[baked.pieces.source[i]])) << i;
  }
}

TEST(Bake, BadImagesAndOptionsAreRefused) {
  const std::uint8_t pixel[3] = {};
  const auto second_is = [&](const Image& image) {
    return [image] { return bake(Context::cpu(), std::vector{block.image(), image}); };
  };
  EXPECT_TRUE(refuses(second_is({pixel, 1, 1, 3}), "image 1 has no alpha"));
  EXPECT_TRUE(refuses(second_is({pixel, 1, 1, 5}), "channels"));
  EXPECT_TRUE(refuses(second_is({nullptr, 1, 1, 1}), "no pixels"));
  EXPECT_TRUE(refuses(second_is({pixel, 1, 3, 1, 2}), "stride"));
  EXPECT_TRUE(refuses(second_is({pixel, 1 << 16, 1 << 16, 1}), "limit"));
  for (const BakeOptions& options : std::vector<BakeOptions>{{.threshold = 0},
                                                             {.tolerance = NAN},
                                                             {.max_vertices = 2},
                                                             {.scale = 0},
                                                             {.origin = {NAN, 0}}}) {
    EXPECT_TRUE(refuses([&] { return block.baked(options); }));
  }
}

}  // namespace
}  // namespace transect::test
