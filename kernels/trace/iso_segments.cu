#include "kernels/trace/iso_segments.hpp"
#include "transect/rules/false_position.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

using rules::GridPoint;

/// Those of the columns, and then those of the rows.
Scratch<double> coarse_positions(Executor& executor, rules::IsoAxis x, rules::IsoAxis y) {
  return tabulate<double>(
      executor, x.coarse.samples + y.coarse.samples, [=] TRANSECT_STEP(std::size_t place) {
        const auto i = static_cast<std::int32_t>(place);
        return i < x.coarse.samples ? x.position(x.fine_of(i))
                                    : y.position(y.fine_of(i - x.coarse.samples));
      });
}

/// The rank of each coarse sample, a bit each. Only a few rows of values exist at a time.
Scratch<std::uint64_t> sample_coarse_grid(Executor& executor, const Sample& sample,
                                          const rules::IsoGrid& grid, BitGrid shape) {
  const Scratch<double> positions = coarse_positions(executor, grid.x, grid.y);
  const std::size_t columns = grid.x.coarse.samples;
  // `IsoFunction` takes rows four at a time.
  const std::size_t fitting = 1 + items_per_pass(executor) / columns;
  const std::size_t height = rules::lesser(shape.rows, fitting < 4 ? fitting : fitting / 4 * 4);
  auto buffer = scratch<double>(executor, height * columns);
  double* values = buffer.data();
  auto ranks = scratch<std::uint64_t>(executor, shape.words());
  for (std::size_t first = 0; first < shape.rows; first += height) {
    const std::size_t rows = rules::lesser(height, shape.rows - first);
    sample({positions.data(), positions.data() + columns + first, columns, rows * columns, values});
    auto* bytes = reinterpret_cast<std::uint8_t*>(ranks.data() + first * shape.row_words);
    const auto row_bytes = static_cast<std::uint32_t>(8 * shape.row_words);
    for_each(executor, rows * row_bytes, [=] TRANSECT_STEP(std::size_t byte) {
      const double* row = values + static_cast<std::uint32_t>(byte) / row_bytes * columns;
      const std::size_t column = std::size_t{8} * (static_cast<std::uint32_t>(byte) % row_bytes);
      const auto ranks_of = [row](auto column_of) {
        std::uint64_t bits = 0;
        for (std::uint64_t i = 0; i < 8; ++i) {
          bits |= static_cast<std::uint64_t>(rules::iso_rank(row[column_of(i)])) << i;
        }
        return bits;
      };
      const std::uint64_t bits =
          column + 8 <= columns
              ? ranks_of([=](std::size_t i) { return column + i; })
              : ranks_of([=](std::size_t i) { return rules::lesser(column + i, columns - 1); });
      bytes[byte] = static_cast<std::uint8_t>(bits);
    });
  }
  return ranks;
}

/// What the columns of one word of flags are.
struct ColumnFlags {
  std::uint64_t exist;
  std::uint64_t start_cells;
  std::uint64_t on_border;
};

Scratch<ColumnFlags> flag_columns(Executor& executor, rules::TiledAxis axis, std::size_t words) {
  return tabulate<ColumnFlags>(executor, words, [=] TRANSECT_STEP(std::size_t word) {
    ColumnFlags flags{};
    for (int bit = 0; bit < 64; ++bit) {
      const auto column = static_cast<std::int32_t>(64 * word) + bit;
      flags.exist |= std::uint64_t{column < axis.samples} << bit;
      flags.start_cells |= std::uint64_t{axis.starts_cell(column)} << bit;
      flags.on_border |= std::uint64_t{axis.on_border(column)} << bit;
    }
    return flags;
  });
}

struct CornerRanks {
  BitGrid shape;
  const std::uint64_t* ranks;

  TRANSECT_RULE rules::Cell operator()(GridPoint cell) const {
    const std::size_t word = shape.word_of(cell);
    const std::size_t next = word + (cell % 64 == 63 ? 1 : 0);
    const auto bit = [&](std::size_t at, GridPoint sample) {
      return static_cast<std::int32_t>(ranks[at] >> sample % 64 & 1);
    };
    return {{bit(word, cell), bit(next, cell + 1), bit(next + shape.row_words, cell + 1),
             bit(word + shape.row_words, cell)}};
  }
};

/// Without subdivision, the coarse grid is the fine one.
LinkedSegments march(Executor& executor, const Sample& sample, rules::IsoGrid grid, BitGrid shape,
                     const std::uint64_t* ranks, const ColumnFlags* columns) {
  auto flags = tabulate<std::uint64_t>(executor, shape.words(), [=] TRANSECT_STEP(std::size_t i) {
    if (!grid.y.fine.starts_cell(static_cast<std::int32_t>(i / shape.row_words))) {
      return std::uint64_t{0};
    }
    const std::size_t below = i + shape.row_words;
    const std::uint64_t mixed = (ranks[i] ^ shape.from_right(ranks, i)) |
                                (ranks[i] ^ ranks[below]) |
                                (ranks[i] ^ shape.from_right(ranks, below));
    return mixed & columns[i % shape.row_words].start_cells;
  });
  ActiveCells cells{count_flags(executor, shape, std::move(flags)), {}};
  const std::uint32_t count = fetch(executor, total_of(cells.flags.before));
  require_rankable(count, "line segments");
  cells.points = list_flags(executor, cells.flags, count);
  const GridPoint* points = cells.points.data();
  const CornerRanks ranks_of{shape, ranks};

  auto split_buffer = scratch<std::uint8_t>(executor, count);
  std::uint8_t* splits = split_buffer.data();
  sample_some(
      executor, sample, count,
      [=] TRANSECT_STEP(std::size_t i) { return ranks_of(points[i]).saddles().size() > 0; },
      [=] TRANSECT_STEP(std::size_t i) { return grid.centre(points[i]); },
      [=] TRANSECT_STEP(std::size_t i, double value) { splits[i] = rules::iso_rank(value); });
  return segments_of(executor, std::move(cells), rules::Passages(false), ranks_of,
                     [=] TRANSECT_STEP(std::size_t i, rules::LevelRange) { return splits[i]; });
}

/// The coarse edges whose ends differ, and all those on the border.
Scratch<std::uint64_t> flag_edges(Executor& executor, rules::TiledAxis y, BitGrid shape,
                                  const std::uint64_t* ranks, const ColumnFlags* columns) {
  return tabulate<std::uint64_t>(executor, 2 * shape.words(), [=] TRANSECT_STEP(std::size_t i) {
    const auto row = static_cast<std::int32_t>(i / shape.row_words / 2);
    const std::size_t word = row * shape.row_words + i % shape.row_words;
    const ColumnFlags column = columns[i % shape.row_words];
    if (i / shape.row_words % 2 == 0) {
      const std::uint64_t differ = ranks[word] ^ shape.from_right(ranks, word);
      return column.start_cells & (y.on_border(row) ? column.exist : differ);
    }
    if (!y.starts_cell(row)) return std::uint64_t{0};
    return column.exist & (column.on_border | (ranks[word] ^ ranks[word + shape.row_words]));
  });
}

}  // namespace

LinkedSegments find_segments(Executor& executor, const Sample& sample, const rules::IsoGrid& grid) {
  const BitGrid shape(grid.y.coarse.samples, grid.x.coarse.samples);
  const Scratch<std::uint64_t> ranks = sample_coarse_grid(executor, sample, grid, shape);
  const Scratch<ColumnFlags> columns = flag_columns(executor, grid.x.coarse, shape.row_words);
  if (grid.x.halvings == 0)
    return march(executor, sample, grid, shape, ranks.data(), columns.data());
  CountedFlags edges =
      count_flags(executor, BitGrid(2 * shape.rows, grid.x.coarse.samples),
                  flag_edges(executor, grid.y.coarse, shape, ranks.data(), columns.data()));
  return link_segments(executor, follow_boundaries(executor, sample, grid, std::move(edges)));
}

}  // namespace transect::TRANSECT_EXECUTOR
