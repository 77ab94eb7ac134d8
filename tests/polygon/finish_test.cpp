#include "transect/finish.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "oracle/geos_shape.hpp"
#include "oracle/polygons.hpp"
#include "polygon/simplify_checks.hpp"
#include "runtime/tapes.hpp"
#include "stream/block_pieces.hpp"
#include "support/awkward_rings.hpp"
#include "support/refusal.hpp"
#include "support/same_bytes.hpp"
#include "support/terrain.hpp"
#include "transect/simplify.hpp"
#include "transect/smooth.hpp"
#include "twin/twin.hpp"

namespace transect::test {
namespace {

using Heights = Grid<std::int16_t>;
using DirectedEdges = std::multiset<std::array<double, 4>>;

RingSpan line_at(const Lines& lines, std::size_t i) {
  return RingSpan(lines.coords).subspan(lines.offsets[i], lines.offsets[i + 1] - lines.offsets[i]);
}

void add_edges(RingSpan path, DirectedEdges& edges) {
  for (std::size_t i = 1; i < path.size(); ++i) {
    edges.insert({path[i - 1].x, path[i - 1].y, path[i].x, path[i].y});
  }
}

DirectedEdges edges_in(const Lines& lines) {
  DirectedEdges edges;
  for (std::size_t i = 0; i < lines.size(); ++i) add_edges(line_at(lines, i), edges);
  return edges;
}

/// The edges of the lines that are neither specks nor inside one, by brute force.
DirectedEdges edges_without_specks(const Lines& lines, double min_area) {
  std::vector<RingSpan> specks;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const RingSpan line = line_at(lines, i);
    if (line.front() == line.back() && std::fabs(oracle::signed_area(line)) < min_area) {
      specks.push_back(line);
    }
  }
  DirectedEdges edges;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const Point<double> p = lines.coords[lines.offsets[i]];
    const auto holds = [&](RingSpan ring) {
      bool inside = false;
      for (std::size_t j = 1; j < ring.size(); ++j) {
        const bool rises = ring[j].y > p.y;
        if (rises == (ring[j - 1].y > p.y)) continue;
        inside ^= (oracle::turn(ring[j - 1], ring[j], p) > 0) == rises;
      }
      return inside || ring[0] == p;
    };
    if (std::ranges::none_of(specks, holds)) add_edges(line_at(lines, i), edges);
  }
  return edges;
}

std::map<double, double> area_by_band(const Bands& bands) {
  std::map<double, double> areas;
  for (std::size_t i = 0; i < bands.size(); ++i) {
    areas[bands.low[i]] += oracle::signed_area(slice(bands, i));
  }
  return areas;
}

/// Full of ties and voids, on every kind of grid in turn.
struct AwkwardRaster {
  Heights grid;
  Raster raster;
  std::vector<double> levels;

  AwkwardRaster(Random& random, int number)
      : grid(number % 2 == 0
                 ? integer_noise<std::int16_t>(random.integer(2, 16), random.integer(2, 16), 3,
                                               number)
                 : hills<std::int16_t>(random.integer(20, 36), random.integer(20, 36), number)),
        levels(number % 2 == 0 ? even_levels(0, 1, 5) : even_levels(0, 10, 12)) {
    if (number % 3 != 0) scatter<std::int16_t>(grid, -1, 60, number);
    raster = grid.raster();
    raster.nodata = -1;
    if (random.one_in(2)) raster.transform = {3, 1, 0, 50, 0, -1};
    raster.grid.extend = random.one_in(3);
    if (random.one_in(4)) raster.grid.period = static_cast<double>(raster.columns);
  }
};

template <class Batch>
struct StreamedShapes {
  std::vector<Point<double>> coords;
  std::vector<std::int64_t> sizes;

  void add(const Batch& batch) {
    coords.insert(coords.end(), batch.coords.begin(), batch.coords.end());
    std::span<const std::int64_t> offsets;
    if constexpr (std::is_same_v<Batch, Lines>) {
      offsets = batch.offsets;
    } else {
      offsets = batch.ring_offsets;
    }
    for (std::size_t i = 1; i < offsets.size(); ++i) sizes.push_back(offsets[i] - offsets[i - 1]);
  }
};

/// Whether streaming within a budget gives these bytes, with progress that rises to 1.
template <class Batch>
bool streams_alike(const Context& context, const Heights& grid, const Raster& raster,
                   std::span<const double> levels, const FinishOptions& finish, std::size_t memory,
                   const Batch& whole) {
  RasterSource source{raster, [&](std::int64_t first, std::int64_t count, void* out) {
                        std::copy_n(&grid.samples[first * grid.columns], count * grid.columns,
                                    static_cast<std::int16_t*>(out));
                      }};
  std::vector<double> progress;
  const StreamOptions options{memory, {}, [&](double done) { progress.push_back(done); }};
  StreamedShapes<Batch> found;
  const auto sink = [&](const Batch& batch) { found.add(batch); };
  if constexpr (std::is_same_v<Batch, Lines>) {
    isolines(context, source, levels, finish, sink, options);
  } else {
    isobands(context, source, levels, finish, sink, options);
  }
  StreamedShapes<Batch> expected;
  expected.add(whole);
  return same_bytes(found.coords, expected.coords) && found.sizes == expected.sizes &&
         std::ranges::is_sorted(progress) && progress.back() == 1;
}

TEST(Finish, SpecksGoWithTheLinesInsideThemWhateverTheTiles) {
  Random random(41);
  const Context context = Context::cpu();
  for (int i = 0; i < scaled_count(30); ++i) {
    const AwkwardRaster made(random, i);
    const double min_area = random.one_in(4) ? 0 : random.real(0, i % 2 == 0 ? 9 : 200);
    const DirectedEdges expected =
        edges_without_specks(isolines(context, made.raster, made.levels), min_area);
    for (const std::int64_t tile : {0, random.integer(1, 9)}) {
      const Lines lines =
          isolines(context, made.raster, made.levels, {.min_area = min_area, .tile = tile});
      ASSERT_TRUE(edges_in(lines) == expected) << i << ' ' << tile;
    }
  }
}

TEST(Finish, BandsStaySealedAndFollowTheLinesThatAreLeft) {
  Random random(42);
  const Context context = Context::cpu();
  for (int i = 0; i < scaled_count(30); ++i) {
    const AwkwardRaster made(random, i);
    const double min_area = random.one_in(4) ? 0 : random.real(0, i % 2 == 0 ? 9 : 200);
    const Bands plain = isobands(context, made.raster, made.levels);
    const double area = oracle::signed_area(plain);
    const Bands bands = isobands(context, made.raster, made.levels, {.min_area = min_area});
    ASSERT_TRUE(is_sealed(bands, area, outline_length(plain))) << i;
    DirectedEdges edges;
    for (const RingSpan ring : rings_in(bands)) add_edges(ring, edges);
    DirectedEdges shared;
    for (const auto& edge : edges) {
      if (edges.contains({edge[2], edge[3], edge[0], edge[1]})) shared.insert(edge);
    }
    const DirectedEdges lines =
        edges_in(isolines(context, made.raster, made.levels, {.min_area = min_area}));
    ASSERT_TRUE(std::ranges::includes(shared, lines) && shared.size() == 2 * lines.size()) << i;

    const std::int64_t tile = random.integer(1, 9);
    const Bands tiled =
        isobands(context, made.raster, made.levels, {.min_area = min_area, .tile = tile});
    ASSERT_TRUE(is_sealed(tiled, area, outline_length(plain))) << i;
    std::map<double, double> by_band = area_by_band(tiled);
    ASSERT_EQ(by_band.size(), area_by_band(bands).size()) << i;
    for (const auto& [low, expected] : area_by_band(bands))
      ASSERT_NEAR(by_band[low], expected, 1e-9) << i;
  }
}

TEST(Finish, VoidInASpeckBecomesAHoleInTheBandAround) {
  Heights grid = make_grid<std::int16_t>(11, 11, [](int row, int column) {
    return 50 - 10 * std::max(std::abs(row - 5), std::abs(column - 5));
  });
  grid.at(5, 4) = -1;
  Raster raster = grid.raster();
  raster.nodata = -1;
  const std::vector levels{0.0, 15.0, 35.0, 99.0};
  EXPECT_EQ(isolines(Context::cpu(), raster, levels).size(), 2);
  EXPECT_EQ(isolines(Context::cpu(), raster, levels, {.min_area = 50}).size(), 0);
  const Bands bands = isobands(Context::cpu(), raster, levels, {.min_area = 50});
  ASSERT_EQ(bands.size(), 1);
  EXPECT_EQ(bands.low[0], 0);
  EXPECT_EQ(oracle::signed_area(bands), 100 - 4);
}

TEST(Finish, NoShapeReachesBeyondItsTile) {
  const Heights grid = hills<std::int16_t>(41, 50, 3);
  const Bands bands = isobands(Context::cpu(), grid.raster(), even_levels(0, 25, 6), {.tile = 20});
  std::vector<int> tiles;
  for (std::size_t i = 0; i < bands.size(); ++i) {
    const RingSpan shell = rings_in(slice(bands, i))[0];
    const auto [west, east] = std::ranges::minmax(shell, {}, &Point<double>::x);
    const auto [south, north] = std::ranges::minmax(shell, {}, &Point<double>::y);
    const int column = static_cast<int>(west.x / 20);
    const int row = static_cast<int>(south.y / 20);
    EXPECT_TRUE(east.x <= 20 * (column + 1) && north.y <= 20 * (row + 1));
    tiles.push_back(3 * row + column);
  }
  EXPECT_TRUE(std::ranges::is_sorted(tiles));
  EXPECT_EQ(tiles.back(), 5);
}

TEST(Finish, SmallMapIsWhatSimplifyAndSmoothGive) {
  const Heights grid = hills<std::int16_t>(60, 50, 4);
  const Context context = Context::cpu();
  const std::vector levels = even_levels(10, 20, 5);
  const Lines lines = isolines(context, grid.raster(), levels);
  const Lines finished = isolines(context, grid.raster(), levels, {.simplify = 0.5, .smooth = 1});
  EXPECT_TRUE(
      same_bytes(finished.coords, smooth(context, simplify(context, lines, 0.5), 1).coords));
  EXPECT_TRUE(same_bytes(finished.level, lines.level));
}

TEST(Finish, BudgetThreadsAndBackEndChangeNoByte) {
  Heights grid = hills<std::int16_t>(70, 60, 5);
  scatter<std::int16_t>(grid, -1, 200, 5);
  Raster raster = grid.raster();
  raster.nodata = -1;
  const std::vector levels = even_levels(0, 20, 7);
  for (const FinishOptions& finish : {FinishOptions{.min_area = 40},
                                      {.simplify = 0.3},
                                      {.min_area = 40, .tile = 16, .simplify = 0.3, .smooth = 1}}) {
    const Lines lines = isolines(Context::cpu(), raster, levels, finish);
    const Bands bands = isobands(Context::cpu(), raster, levels, finish);
    for (const auto& [context, memory] : {std::pair(Context::cpu(1), std::size_t{1} << 14),
                                          {twin::context(), std::size_t{1} << 17},
                                          {twin::context(), std::size_t{1} << 30}}) {
      EXPECT_TRUE(streams_alike(context, grid, raster, levels, finish, memory, lines)) << memory;
      EXPECT_TRUE(streams_alike(context, grid, raster, levels, finish, memory, bands)) << memory;
    }
  }
}

TEST(Finish, MapOfSeveralBlocksStaysSealed) {
  const Heights grid = hills<std::int16_t>(260, 260, 6);
  const std::vector levels = even_levels(-0.5, 2, 52);
  const FinishOptions finish{.simplify = 0.5, .smooth = 0.5};
  ASSERT_GT(isolines(Context::cpu(), grid.raster(), levels).coords.size(),
            1.2 * stream::BlockTree::block_vertices);
  const Bands bands = isobands(Context::cpu(), grid.raster(), levels, finish);
  EXPECT_TRUE(is_sealed(bands, 259 * 259, 4 * 259));
  EXPECT_TRUE(streams_alike(Context::cpu(1), grid, grid.raster(), levels, finish, 1 << 22, bands));
}

// A dense sample makes many small blocks, so that most edges are near a cut.
TEST(Finish, PiecesOfBlocksStayWithinTheTolerancesAndApart) {
  Random random(43);
  std::vector<Point<double>> sample(20'000);
  for (Point<double>& p : sample) p = {random.real(0, 30), random.real(0, 30)};
  const stream::BlockTree blocks(sample);
  const Heights grid = hills<std::int16_t>(31, 31, 7);
  const Bands bands = isobands(Context::cpu(), grid.raster(), even_levels(0, 10, 12));
  Tapes pieces(blocks.size(), 1 << 12, {});
  std::vector<std::vector<std::uint32_t>> routes;
  for (const RingSpan ring : rings_in(bands)) {
    Ring copy(ring.begin(), ring.end());
    write_pieces(blocks, copy, pieces, routes.emplace_back());
  }
  Tapes reshaped(blocks.size(), 1 << 12, {});
  const Workers workers(1, Context::cpu().instruction_set());
  for (std::size_t number = 0; number < blocks.size(); ++number) {
    stream::BlockPieces own(pieces, number);
    own.reshape(workers, {.simplify = 0.7, .smooth = 0.3},
                Ring{{0, 0}, {30, 0}, {0, 30}, {30, 30}});
    own.write(reshaped, number);
  }
  PolygonBuilder joined;
  for (std::size_t r = 0; r < routes.size(); ++r) {
    Ring ring;
    for (const std::uint32_t number : routes[r]) {
      const auto count = reshaped.read<std::size_t>(number);
      ring.resize(ring.size() + count);
      reshaped.read_all(number, &ring[ring.size() - count], count);
    }
    if (routes[r].size() > 1) ring.push_back(ring[0]);
    EXPECT_TRUE(stays_near(rings_in(bands)[r], ring, 1) && stays_near(ring, rings_in(bands)[r], 1));
    std::ranges::count(bands.polygon_offsets, r) > 0 ? joined.add(ring) : joined.add_ring(ring);
  }
  EXPECT_TRUE(is_sealed(joined, 30 * 30, 4 * 30));
}

TEST(Finish, AreasAreThoseOfTheOutputAndBordersBendWithIt) {
  const Heights grid = hills<std::int16_t>(40, 40, 8);
  const std::vector levels = even_levels(0, 10, 12);
  const Context context = Context::cpu();
  const auto doubled = [](std::span<Point<double>> points) {
    for (Point<double>& p : points) p = {2 * p.x, 2 * p.y};
  };
  Lines expected = isolines(context, grid.raster(), levels, {.min_area = 20, .simplify = 0.5});
  doubled(expected.coords);
  EXPECT_TRUE(same_bytes(
      isolines(context, grid.raster(), levels, {.project = doubled, .min_area = 80, .simplify = 1})
          .coords,
      expected.coords));

  // A shear by a parabola keeps the area.
  const auto bent = [](std::span<Point<double>> points) {
    for (Point<double>& p : points) p.y += p.x * p.x / 40;
  };
  Raster uneven = grid.raster();
  const std::vector places = even_levels(0, 1, 40);
  uneven.grid = {Coordinate::of_columns(places.data()), Coordinate::of_rows(places.data())};
  for (const Raster& raster : {grid.raster(), uneven}) {
    const Bands bands = isobands(context, raster, levels, {.project = bent, .tile = 25});
    EXPECT_TRUE(is_sealed(bands, oracle::signed_area(bands), outline_length(bands)));
    EXPECT_NEAR(oracle::signed_area(bands), 39 * 39, 0.1);
    for (const double x : places)
      EXPECT_GT(std::ranges::count(bands.coords, Point<double>{x, x * x / 40}), 0);
  }
}

TEST(Finish, LinesThatHugASeamBendWithIt) {
  const auto bent = [](std::span<Point<double>> points) {
    for (Point<double>& p : points) p = {p.x + p.y * p.y / 500, p.y + p.x * p.x / 500};
  };
  Random random(44);
  for (int i = 0; i < scaled_count(20); ++i) {
    AwkwardRaster made(random, 2 * i);
    made.raster.transform = {};
    const Bands bands =
        isobands(Context::cpu(), made.raster, made.levels, {.project = bent, .tile = 4});
    const Bands whole = isobands(Context::cpu(), made.raster, made.levels, {.project = bent});
    ASSERT_TRUE(is_sealed(bands, oracle::signed_area(whole), outline_length(whole))) << i;
  }
}

TEST(Finish, TakesEachRasterOfAStackAlone) {
  const Heights grid = hills<std::int16_t>(60, 30, 9);
  Raster raster = grid.raster();
  raster.rows = 30;
  const std::vector levels = even_levels(0, 20, 7);
  const FinishOptions finish{.min_area = 30, .tile = 12};
  const StackBands both = isobands(Context::cpu(), RasterStack(raster, 2), levels, finish);
  raster.samples = &grid.samples[30 * 30];
  const Bands second = isobands(Context::cpu(), raster, levels, finish);
  EXPECT_EQ(both.raster_offsets[2] - both.raster_offsets[1], second.size());
  EXPECT_TRUE(same_bytes(std::span(both.coords).last(second.coords.size()), second.coords));
}

TEST(Finish, RefusesBadOptionsAndPlacesThatTheOutputLacks) {
  const Heights grid = hills<std::int16_t>(20, 20, 1);
  const auto refused = [&](const FinishOptions& finish, const char* words) {
    return refuses(
        [&] { return isolines(Context::cpu(), grid.raster(), even_levels(0, 10, 9), finish); },
        words);
  };
  EXPECT_TRUE(refused({.min_area = not_a_number}, "area"));
  EXPECT_TRUE(refused({.tile = -1}, "tile"));
  EXPECT_TRUE(refused({.smooth = -1}, "tolerance"));
  EXPECT_TRUE(refused({.project = [](std::span<Point<double>> points) { points[0].x = infinity; }},
                      "place"));
}

}  // namespace
}  // namespace transect::test
