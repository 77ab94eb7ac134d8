#include "stream/chunks.hpp"

#include <map>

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

/// Cuts a raster at random places, down to chunks of a few cells, and joins it up again.
struct ChunkedRun {
  const Context& context;
  detail::Shapes kind;
  Raster raster;
  const std::vector<double>& levels;
  int most_cells;
  Random random;
  std::map<stream::OrderKey, Shape> finished{};
  std::size_t most_open_bytes = 0;

  Buffer<std::byte> run(int row, int column, int rows, int columns) {
    stream::ChunkResult result = contour_or_join(row, column, rows, columns);
    const auto shapes =
        std::visit([](const auto& some) { return shapes_of(some); }, result.finished);
    EXPECT_TRUE(std::ranges::is_sorted(result.keys));
    for (std::size_t i = 0; i < shapes.size(); ++i) {
      EXPECT_TRUE(finished.emplace(result.keys[i], shapes[i]).second);
    }
    most_open_bytes = std::max(most_open_bytes, result.open.size());
    return std::move(result.open);
  }

  std::vector<Shape> all() {
    run(0, 0, static_cast<int>(raster.rows) - 1, static_cast<int>(raster.columns) - 1);
    std::vector<Shape> shapes;
    shapes.reserve(finished.size());
    for (const auto& [key, shape] : finished) shapes.push_back(shape);
    return shapes;
  }

  /// The size is in cells.
  stream::ChunkResult contour_or_join(int row, int column, int rows, int columns) {
    if (rows * columns <= most_cells) {
      Raster chunk = raster;
      chunk.samples = std::get<const std::int16_t*>(raster.samples) + row * raster.columns + column;
      chunk.rows = rows + 1;
      chunk.columns = columns + 1;
      chunk.row_stride = raster.columns;
      return stream::contour_chunk(context, kind, chunk, {row, column, raster.rows, raster.columns},
                                   levels);
    }
    const bool stacked = random.integer(1, rows + columns - 2) < rows;
    const int cut = random.integer(1, (stacked ? rows : columns) - 1);
    const auto first = stacked ? run(row, column, cut, columns) : run(row, column, rows, cut);
    const auto second = stacked ? run(row + cut, column, rows - cut, columns)
                                : run(row, column + cut, rows, columns - cut);
    return stream::join_chunks(context, first, second);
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
  const std::vector<double> level_sets[] = {{0, 1, 2, 2.5, 4}, {1, 2}, {0.5, 1, 3}, {1}};
  const int runs = GetParam().processor == Processor::cpu ? 120 : 8;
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

TEST(ChunkJoins, CarryOnlyWhatTouchesASeam) {
  auto grid = integer_noise<std::int16_t>(200, 200, 9, 1);
  scatter<std::int16_t>(grid, -1, 100, 2);
  Raster raster = grid.raster();
  raster.nodata = -1;
  const std::vector<double> levels = even_levels(0.5, 2, 5);
  const std::size_t line_bytes =
      Runner::plainest().isolines(raster, levels).coords.size() * sizeof(Point<double>);
  for (const detail::Shapes kind : {detail::Shapes::lines, detail::Shapes::bands}) {
    ChunkedRun run{Runner::plainest().context(), kind, raster, levels, 20'000, Random(3)};
    run.all();
    // Lines at the middle level wander far, and so do their bands.
    EXPECT_LT(run.most_open_bytes, line_bytes / 2);
  }
}

TEST(ChunkJoins, RefuseChunksThatDoNotFit) {
  const Context context = Context::cpu(1);
  const Samples16 grid = integer_noise<std::int16_t>(4, 4, 3, 1);
  const auto at = [&](int row, int column, double level = 1) {
    return stream::contour_chunk(context, detail::Shapes::lines, grid.raster(),
                                 {row, column, 10, 10}, std::vector{level})
        .open;
  };
  const auto join = [&](std::span<const std::byte> a, std::span<const std::byte> b) {
    return [&, a, b] { return stream::join_chunks(context, a, b); };
  };
  EXPECT_TRUE(refuses([&] { return at(7, 0); }, "row 7, column 0"));
  EXPECT_TRUE(refuses(join(at(0, 0), at(3, 3)), "share"));
  EXPECT_TRUE(refuses(join(at(0, 0), at(3, 0, 2)), "alike"));
  const Buffer<std::byte> whole = at(0, 3);
  EXPECT_TRUE(refuses(join(at(0, 0), std::span(whole).first(whole.size() - 1)), "bytes"));
}

}  // namespace
}  // namespace transect::test
