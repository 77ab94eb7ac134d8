#include "stream/chunks.hpp"

#include <map>

#include "support/awkward_rings.hpp"
#include "support/backend_test.hpp"
#include "support/refusal.hpp"
#include "support/terrain.hpp"

namespace transect::test {
namespace {

SUITE_IN_SETTINGS(Chunks, cpu_setting, twin_host, cuda_host);

using Samples16 = Grid<std::int16_t>;
/// A line or polygon: its level, then the size and the coordinates of each path.
using Shape = std::vector<double>;

void add_path(Shape& shape, const Buffer<Point<double>>& coords, const std::int64_t* offsets) {
  shape.push_back(static_cast<double>(offsets[1] - offsets[0]));
  for (std::int64_t i = offsets[0]; i < offsets[1]; ++i) {
    shape.insert(shape.end(), {coords[i].x, coords[i].y});
  }
}

std::vector<Shape> shapes_of(const Lines& lines) {
  std::vector<Shape> shapes;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    add_path(shapes.emplace_back(1, lines.level[i]), lines.coords, &lines.offsets[i]);
  }
  return shapes;
}

std::vector<Shape> shapes_of(const Bands& bands) {
  std::vector<Shape> shapes;
  for (std::size_t i = 0; i < bands.size(); ++i) {
    shapes.push_back({bands.low[i], bands.high[i]});
    for (auto ring = bands.polygon_offsets[i]; ring < bands.polygon_offsets[i + 1]; ++ring) {
      add_path(shapes.back(), bands.coords, &bands.ring_offsets[ring]);
    }
  }
  return shapes;
}

std::vector<Shape> shapes_of(const Regions& /*regions*/) {
  ADD_FAILURE() << "contouring gave regions";
  return {};
}

/// Cuts a raster at random places, down to chunks of a few cells, and joins it up again.
struct ChunkedRun {
  const Context& context;
  detail::Shapes kind;
  Raster raster;
  const std::vector<double>& levels;
  int most_cells;
  Random random;
  std::map<stream::OrderKey, Shape> finished{};
  std::size_t most_end_bytes = 0;
  std::size_t fragment_bytes = 0;

  struct Chunk {
    Buffer<std::byte> held;
    std::vector<std::vector<stream::Outcome>> outcomes{};
  };
  struct Rectangle {
    Buffer<std::byte> ends;
    std::vector<Chunk> chunks{};
  };

  void keep(const stream::WholeShapes& whole) {
    const auto shapes = std::visit([](const auto& some) { return shapes_of(some); }, whole.shapes);
    EXPECT_TRUE(std::ranges::is_sorted(whole.keys));
    for (std::size_t i = 0; i < shapes.size(); ++i) {
      EXPECT_TRUE(finished.emplace(whole.keys[i], shapes[i]).second);
    }
  }

  Rectangle join(std::array<Rectangle, 2> halves) {
    most_end_bytes = std::max({most_end_bytes, halves[0].ends.size(), halves[1].ends.size()});
    stream::Join joined = stream::join_ends(halves[0].ends, halves[1].ends);
    Rectangle both{std::move(joined.ends)};
    std::vector<Buffer<std::byte>> fragments;
    for (const int side : {0, 1}) {
      for (Chunk& chunk : halves[side].chunks) {
        chunk.outcomes.emplace_back(joined.outcomes[side].begin(), joined.outcomes[side].end());
        const std::vector<std::span<const stream::Outcome>> outcomes(chunk.outcomes.begin(),
                                                                     chunk.outcomes.end());
        fragment_bytes += fragments.emplace_back(stream::fragments_of(chunk.held, outcomes)).size();
        both.chunks.push_back(std::move(chunk));
      }
    }
    const std::vector<stream::Bytes> bytes(fragments.begin(), fragments.end());
    keep(stream::stitch_fragments(context, bytes));
    return both;
  }

  std::vector<Shape> all() {
    run(0, 0, static_cast<int>(raster.rows) - 1, static_cast<int>(raster.columns) - 1);
    std::vector<Shape> shapes;
    shapes.reserve(finished.size());
    for (const auto& [key, shape] : finished) shapes.push_back(shape);
    return shapes;
  }

  /// The size is in cells.
  Rectangle run(int row, int column, int rows, int columns) {
    if (rows * columns <= most_cells) {
      Raster chunk = raster;
      chunk.samples = std::get<const std::int16_t*>(raster.samples) + row * raster.columns + column;
      chunk.rows = rows + 1;
      chunk.columns = columns + 1;
      chunk.row_stride = raster.columns;
      auto [whole, held, ends] = stream::contour_chunk(
          context, kind, chunk, {row, column, raster.rows, raster.columns}, levels);
      keep(whole);
      Rectangle one{std::move(ends)};
      one.chunks.push_back({std::move(held)});
      return one;
    }
    const bool stacked = random.integer(1, rows + columns - 2) < rows;
    const int cut = random.integer(1, (stacked ? rows : columns) - 1);
    if (stacked) {
      return join({run(row, column, cut, columns), run(row + cut, column, rows - cut, columns)});
    }
    return join({run(row, column, rows, cut), run(row, column + cut, rows, columns - cut)});
  }
};

void expect_as_whole(const Context& context, const Samples16& grid,
                     const std::vector<double>& levels, int most_cells, int seed) {
  Raster raster = grid.raster();
  raster.nodata = -1;
  if (seed % 2 == 0) raster.transform = {-72, 1.0 / 1200, 0, 45, 0, -1.0 / 1200};
  ChunkedRun lines{context, detail::Shapes::lines, raster, levels, most_cells, Random(seed)};
  ChunkedRun bands{context, detail::Shapes::bands, raster, levels, most_cells, Random(seed)};
  EXPECT_TRUE(lines.all() == shapes_of(Runner::plainest().isolines(raster, levels)));
  EXPECT_TRUE(bands.all() == shapes_of(Runner::plainest().isobands(raster, levels)));
}

TEST_P(Chunks, WithTiesAndVoidsOnEverySeamGiveTheShapesOfAWholeRun) {
  const std::vector<double> level_sets[] = {{0, 1, 2, 2.5, 4}, {1, 2}, {0.5, 1, 3}, {1, 9}};
  const int runs = GetParam().processor == Processor::cpu ? scaled_count(40) : 8;
  for (int seed = 0; seed < runs; ++seed) {
    SCOPED_TRACE(seed);
    auto grid = integer_noise<std::int16_t>(2 + seed % 23, 2 + seed % 17, 1 + seed % 3, seed);
    if (seed % 5 != 0) scatter<std::int16_t>(grid, -1, 6 + seed % 31, seed);
    expect_as_whole(runner().context(), grid, level_sets[seed / 2 % 4], 1 << seed % 7, seed);
  }
}

TEST_P(Chunks, KeepHolesWithTheirShellsAcrossManySeams) {
  for (int seed = 0; seed < 4; ++seed) {
    auto terrain = hills<std::int16_t>(120, 150, seed);
    scatter<std::int16_t>(terrain, -1, 150, seed);
    expect_as_whole(runner().context(), terrain, even_levels(10, 20 + 10 * seed, 4), 2000, seed);
  }
  const auto wall = spiral_wall(60, 40);
  const Samples16 coil{wall.rows, wall.columns, {wall.samples.begin(), wall.samples.end()}};
  expect_as_whole(runner().context(), coil, {0, 1, 2}, 200, 1);
}

TEST(ChunkJoins, SeeOnlyEndsWhileVerticesMoveOnce) {
  // A comb whose teeth stop short of the raster's right side: one line, or one band, in all chunks.
  constexpr int side = 120;
  Samples16 comb{side, side, std::vector<std::int16_t>(side * side)};
  for (int row = 1; row + 1 < side; ++row) {
    std::fill_n(&comb.samples[row * side + 1], row % 2 == 1 ? side - 2 : 1, 2);
  }
  const std::vector<double> levels{1, 3};
  const std::size_t vertices = Runner::plainest().isolines(comb.raster(), levels).coords.size();
  for (const detail::Shapes kind : {detail::Shapes::lines, detail::Shapes::bands}) {
    ChunkedRun run{Runner::plainest().context(), kind, comb.raster(), levels, 4000, Random(3)};
    EXPECT_EQ(run.all().size(), 1U);
    EXPECT_LT(run.most_end_bytes, 3 * side * sizeof(stream::OpenEnd));
    const std::size_t once = vertices * (sizeof(Point<double>) + sizeof(rules::GridEdge));
    EXPECT_GT(run.fragment_bytes, once);
    EXPECT_LT(run.fragment_bytes, once * 3 / 2);
  }
}

TEST(ChunkJoins, RefuseChunksThatDoNotFit) {
  const Context context = Context::cpu(1);
  const Samples16 grid = integer_noise<std::int16_t>(4, 4, 3, 1);
  const auto at = [&](int row, int column, double level = 1) {
    return stream::contour_chunk(context, detail::Shapes::lines, grid.raster(),
                                 {row, column, 10, 10}, std::vector{level});
  };
  const stream::ContouredChunk first = at(0, 0);
  const auto join = [&](stream::Bytes ends) {
    return [&, ends] { return stream::join_ends(first.ends, ends); };
  };
  EXPECT_TRUE(refuses([&] { return at(7, 0); }, "row 7, column 0"));
  EXPECT_TRUE(refuses(join(at(3, 3).ends), "share"));
  EXPECT_TRUE(refuses(join(std::span(first.ends).first(first.ends.size() - 1)), "bytes"));
  const std::span<const stream::Outcome> no_outcomes[1];
  EXPECT_TRUE(refuses([&] { return stream::fragments_of(first.held, no_outcomes); }, "joins"));
  const auto one = stream::fragments_of(first.held, {});
  const auto other = stream::fragments_of(at(3, 0, 2).held, {});
  const stream::Bytes fragments[] = {one, other};
  EXPECT_TRUE(refuses([&] { return stream::stitch_fragments(context, fragments); }, "alike"));
}

}  // namespace
}  // namespace transect::test
