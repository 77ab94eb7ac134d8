#include "transect/bake.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "bake/slivers.hpp"
#include "oracle/geos_shape.hpp"
#include "polygon/piece_checks.hpp"
#include "support/random.hpp"
#include "support/refusal.hpp"
#include "support/same_bytes.hpp"
#include "transect/transect.hpp"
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

  /// Antialiased: each pixel has the share of a square of so many points each way that are inside.
  Drawing(std::int64_t side, const std::function<bool(double, double)>& is_inside, int points = 16)
      : pixels(side * side), columns(side) {
    for (std::int64_t i = 0; i < side * side; ++i) {
      const auto [row, column] = std::div(i, side);
      int inside = 0;
      for (int k = 0; k < points * points; ++k) {
        const auto [down, across] = std::div(k, points);
        inside += is_inside(static_cast<double>(column) + (across + 0.5) / points,
                            static_cast<double>(row) + (down + 0.5) / points)
                      ? 1
                      : 0;
      }
      pixels[i] = static_cast<std::uint8_t>(std::lround(255.0 * inside / points / points));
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

/// It welds vertices within 0.02, and drops those within 0.01 of the line through two others.
bool box2d_keeps_every_vertex(std::span<const Point<double>> piece) {
  for (std::size_t i = 0; i < piece.size(); ++i) {
    for (std::size_t k = 0; k < i; ++k) {
      const Point<double> side{piece[i].x - piece[k].x, piece[i].y - piece[k].y};
      if (std::hypot(side.x, side.y) < 0.02) return false;
      for (std::size_t m = 0; m < piece.size(); ++m) {
        const double area = side.x * (piece[m].y - piece[k].y) - side.y * (piece[m].x - piece[k].x);
        const double height = (k < m && m < i ? -area : area) / std::hypot(side.x, side.y);
        if (m != i && m != k && height <= 0.01) return false;
      }
    }
  }
  return piece.size() >= 3 && piece.size() <= 8;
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

TEST(Bake, AMaskOfZerosAndOnesIsItsOnes) {
  Drawing mask = block;
  std::ranges::replace(mask.pixels, 255, 1);
  expect_rectangle(mask.baked(), {1, 1, 4, 3});
  EXPECT_EQ(mask.baked({.channel = Channel::dark}).bodies[0].area, 24);
}

TEST(Bake, ATileMapIsItsPixelsAtAnyTolerance) {
  const Drawing map{"..............", ".#####..#.....", "........#...##",
                    "........#...##", ".#......#.####", "#.####.#######"};
  for (const double tolerance : {0.0, 0.5, 3.0}) {
    const Baked baked = map.baked({.tolerance = tolerance});
    Buffer<Point<double>> probes(map.pixels.size());
    for (const double within : {0.01, 0.99}) {
      for (std::int64_t i = 0; i < std::ssize(probes); ++i) {
        const auto [row, column] = std::div(i, map.columns);
        probes[i] = {static_cast<double>(column) + within, static_cast<double>(row) + within};
      }
      std::vector<std::int32_t> piece(probes.size());
      PolygonIndex(Context::cpu(), baked.pieces).locate(probes, piece);
      for (std::size_t i = 0; i < piece.size(); ++i)
        ASSERT_EQ(piece[i] >= 0, map.pixels[i] != 0) << i;
    }
    EXPECT_EQ(baked.bodies[0].area, std::ranges::count(map.pixels, 255));
  }
}

TEST(Bake, OutlinesWithoutSlopesAreCoveredByRectangles) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Drawing noise(10, seed, true);
    const Baked baked = noise.baked({.tolerance = 0});
    std::vector<std::uint8_t> drawn(noise.pixels.size());
    double area = 0;
    for (const Box& box : bounds(Context::cpu(), baked.pieces)) {
      area += (box.x1 - box.x0) * (box.y1 - box.y0);
      for (auto row = static_cast<int>(box.y0); row < box.y1; ++row) {
        std::fill_n(&drawn[row * 10 + static_cast<int>(box.x0)], static_cast<int>(box.x1 - box.x0),
                    255);
      }
    }
    ASSERT_EQ(drawn, noise.pixels) << seed;
    ASSERT_EQ(area, std::ranges::count(drawn, 255)) << seed;
    ASSERT_EQ(area, oracle::signed_area(baked.pieces)) << seed;
  }
}

TEST(Bake, StepsOfOnePixelBecomeOneSlopeBetweenExactRuns) {
  for (const double slope : {0.1, 0.37, 1.0, 3.0}) {
    const auto ramp = [&](double x, double y) {
      return y > std::clamp(slope * (x - 10.1), 5.0, 55.0);
    };
    const Baked baked = Drawing(100, ramp, 1).baked();
    EXPECT_LE(baked.outlines.coords.size(), 10U) << slope;
    const auto on_top = [](const Point<double>& p) { return p.y == 5; };
    EXPECT_GE(std::ranges::count_if(baked.outlines.coords, on_top), 2) << slope;
  }
}

TEST(Bake, AThinPartKeepsMostOfItself) {
  Random random(3);
  for (int i = 0; i < 200; ++i) {
    const double angle = i % 4 == 0 ? 0 : random.real(0, 1.5);
    const double width = random.real(1, 3);
    const auto along = [&](double x, double y) {
      return (x - 8) * std::cos(angle) + (y - 8) * std::sin(angle);
    };
    const auto on_a_stump = [&](double x, double y) {
      const double aside = (y - 8.2) * std::cos(angle) - (x - 8) * std::sin(angle);
      return (std::max(x, y) < 11) || (std::fabs(aside) < width / 2 && along(x, y) < 35);
    };
    const Drawing pole(48, on_a_stump, i % 2 == 0 ? 1 : 4);
    const auto area_beyond_the_stump = [&](double tolerance) {
      const Pieces parts =
          cut(Context::cpu(), pole.baked({.tolerance = tolerance}).pieces, {{24, 0}, {0, 24}});
      double area = 0;
      for (std::size_t k = 0; k < parts.size(); ++k) {
        const RingSpan ring = rings_in(slice(parts, k))[0];
        const bool is_beyond =
            std::ranges::any_of(ring, [](const auto& p) { return p.x + p.y > 24.001; });
        area += is_beyond ? oracle::signed_area(slice(parts, k)) : 0;
      }
      return area;
    };
    const double whole = area_beyond_the_stump(0);
    ASSERT_GT(whole, 10);
    for (const double tolerance : {0.5, 4.0})
      ASSERT_GT(area_beyond_the_stump(tolerance), whole / 2) << i;
  }
}

TEST(Bake, ASoftRectangleKeepsItsFourCornersAtAnyAngle) {
  Random random(4);
  for (int i = 0; i < 100; ++i) {
    const double angle = i % 2 == 0 ? 0 : random.real(0, 1.5);
    const Point<double> half{random.real(4, 12), random.real(4, 12)};
    const Point<double> centre{random.real(19, 21), random.real(19, 21)};
    const auto beyond_sides = [&](double x, double y) {
      const Point<double> p{x - centre.x, y - centre.y};
      return Point<double>{std::fabs(p.x * std::cos(angle) + p.y * std::sin(angle)) - half.x,
                           std::fabs(p.y * std::cos(angle) - p.x * std::sin(angle)) - half.y};
    };
    const Baked baked = Drawing(40, [&](double x, double y) {
                          return std::max(beyond_sides(x, y).x, beyond_sides(x, y).y) < 0;
                        }).baked();
    ASSERT_EQ(baked.pieces.coords.size(), 5U) << i;
    for (const Point<double>& p : baked.pieces.coords) {
      ASSERT_LT(std::hypot(beyond_sides(p.x, p.y).x, beyond_sides(p.x, p.y).y),
                angle == 0 ? 0.25 : 0.3)
          << i;
    }
  }
}

TEST(Bake, CornersThatWereDrawnRoundStayRound) {
  const auto rounded = [](double x, double y) {
    return std::hypot(x - std::clamp(x, 8.0, 32.0), y - std::clamp(y, 8.0, 32.0)) < 3.3;
  };
  for (const Point<double>& p : Drawing(40, rounded).baked().outlines.coords) {
    EXPECT_NEAR(std::hypot(p.x - std::clamp(p.x, 8.0, 32.0), p.y - std::clamp(p.y, 8.0, 32.0)), 3.3,
                0.25);
  }
}

TEST(Bake, EveryPieceAndChainLoadsAtAnyScale) {
  for (std::uint64_t seed = 0; seed < 48; ++seed) {
    const double scale = std::array{1.0, 1.0 / 32, 0.01, 0.001}[seed / 2 % 4];
    const Baked baked = Drawing(16, seed, seed % 2 == 0)
                            .baked({.tolerance = 0.5 * static_cast<double>(seed % 3),
                                    .max_vertices = seed < 40 ? 8 : 3,
                                    .scale = scale});
    ASSERT_GT(baked.pieces.size(), 0U);
    for (const RingSpan ring : rings_in(baked.pieces)) {
      ASSERT_TRUE(box2d_keeps_every_vertex(ring.first(ring.size() - 1))) << seed;
    }
    for (const RingSpan ring : rings_in(baked.outlines)) {
      ASSERT_GE(ring.size(), 5U) << seed;
      for (std::size_t i = 1; i < ring.size(); ++i) {
        ASSERT_GT(std::hypot(ring[i].x - ring[i - 1].x, ring[i].y - ring[i - 1].y), 0.005) << seed;
      }
    }
  }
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
  const Baked without_sliver = two.baked({.min_thickness = 2});
  EXPECT_EQ(without_sliver.outlines.size(), 2U);
  EXPECT_EQ(without_sliver.pieces.size(), 1U);
  EXPECT_EQ(without_sliver.bodies[0].sliver_area, 4);
}

TEST(Bake, APartTooThinToLoadIsThickenedAndReported) {
  const Baked baked =
      Drawing{"............", ".##########.", "............"}.baked({.scale = 0.01});
  ASSERT_EQ(baked.pieces.size(), 1U);
  const Box box = bounds(Context::cpu(), baked.pieces)[0];
  EXPECT_NEAR(box.y0, 0.005, 0.0005);
  EXPECT_NEAR(box.y1, 0.025, 0.0005);
  EXPECT_NEAR(baked.bodies[0].area - baked.bodies[0].added_area, 0.001, 1e-15);
  EXPECT_EQ(baked.bodies[0].sliver_area, 0);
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
    ASSERT_NEAR(oracle::signed_area(baked.pieces), oracle::signed_area(baked.outlines), 1e-7);
    for (std::size_t i = 0; i < baked.outlines.size(); ++i) {
      const PolygonView outline = slice(baked.outlines, i);
      ASSERT_TRUE(oracle::GeosShape(outline).valid()) << seed;
      // At a saddle of a hard image, the outline has a sliver more than the pieces.
      if (seed % 2 == 0) continue;
      ASSERT_TRUE(is_decomposition(Kind::convex_5, outline, Fill::even_odd,
                                   oracle::signed_area(outline), pieces_from(baked.pieces, i)))
          << seed;
    }
  }
}

TEST(Bake, MendingKeepsTheCover) {
  const Baked baked = Drawing(24, 1, false).baked({.tolerance = 0});
  EXPECT_NEAR(
      oracle::signed_area(baked.pieces) + baked.bodies[0].sliver_area - baked.bodies[0].added_area,
      oracle::signed_area(baked.outlines), 0.01);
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
