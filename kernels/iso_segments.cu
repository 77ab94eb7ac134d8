#include "iso_segments.hpp"
#include "transect/rules/false_position.hpp"

namespace transect::TRANSECT_KERNELS {
namespace {

using rules::GridPoint;

Scratch<double> coarse_positions(Stream& stream, rules::IsoAxis axis) {
  return tabulate<double>(stream, axis.coarse.samples, [=] TRANSECT_STEP(std::size_t i) {
    return axis.position(axis.fine_of(static_cast<std::int32_t>(i)));
  });
}

/// The rank of each coarse sample, a bit each. Only a few rows of values exist at a time.
Scratch<std::uint64_t> sample_coarse_grid(Stream& stream, const Sample& sample,
                                          const rules::IsoGrid& grid, BitGrid shape) {
  const Scratch<double> x = coarse_positions(stream, grid.x);
  const Scratch<double> y = coarse_positions(stream, grid.y);
  const std::size_t columns = x.size();
  // `IsoFunction` takes rows four at a time.
  const std::size_t fitting = 1 + items_per_pass(stream) / columns;
  const std::size_t height = rules::lesser(shape.rows, fitting < 4 ? fitting : fitting / 4 * 4);
  auto buffer = scratch<double>(stream, height * columns);
  double* values = buffer.data();
  auto ranks = scratch<std::uint64_t>(stream, shape.words());
  for (std::size_t first = 0; first < shape.rows; first += height) {
    const std::size_t rows = rules::lesser(height, shape.rows - first);
    sample({x.data(), y.data() + first, columns, rows * columns, values});
    auto* bytes = reinterpret_cast<std::uint8_t*>(ranks.data() + first * shape.row_words);
    const auto row_bytes = static_cast<std::uint32_t>(8 * shape.row_words);
    for_each(stream, rows * row_bytes, [=] TRANSECT_STEP(std::size_t byte) {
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

Scratch<ColumnFlags> flag_columns(Stream& stream, rules::TiledAxis axis, std::size_t words) {
  return tabulate<ColumnFlags>(stream, words, [=] TRANSECT_STEP(std::size_t word) {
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

/// Without subdivision, the coarse grid is the fine one.
LinkedSegments march(Stream& stream, const Sample& sample, rules::IsoGrid grid, BitGrid shape,
                     const std::uint64_t* ranks, const ColumnFlags* columns) {
  auto flags = tabulate<std::uint64_t>(stream, shape.words(), [=] TRANSECT_STEP(std::size_t i) {
    if (!grid.y.fine.starts_cell(static_cast<std::int32_t>(i / shape.row_words))) {
      return std::uint64_t{0};
    }
    const std::size_t below = i + shape.row_words;
    const std::uint64_t mixed = (ranks[i] ^ shape.from_right(ranks, i)) |
                                (ranks[i] ^ ranks[below]) |
                                (ranks[i] ^ shape.from_right(ranks, below));
    return mixed & columns[i % shape.row_words].start_cells;
  });
  FlagList listed = list_flags(stream, shape, flags.data());
  const GridPoint* points = listed.points.data();
  auto active =
      tabulate<ActiveCell>(stream, listed.points.size(), [=] TRANSECT_STEP(std::size_t i) {
        const GridPoint point = points[i];
        const auto rank = [&](unsigned corner) {
          return static_cast<std::int32_t>(shape.test(ranks, rules::corner_of(point, corner)));
        };
        return ActiveCell{{{rank(0), rank(1), rank(2), rank(3)}}, point, 0};
      });

  ActiveCell* cells = active.data();
  const auto saddle_cells = collect<std::size_t>(
      stream, active.size(),
      [=] TRANSECT_STEP(std::size_t i) { return cells[i].ranks.saddles().size() > 0; },
      [] TRANSECT_STEP(std::size_t i) { return i; });
  const std::size_t* saddles = saddle_cells.data();
  const Scratch<double> values =
      sample_at(stream, sample, saddle_cells.size(),
                [=] TRANSECT_STEP(std::size_t i) { return grid.centre(cells[saddles[i]].point); });
  const double* centres = values.data();
  for_each(stream, saddle_cells.size(), [=] TRANSECT_STEP(std::size_t i) {
    cells[saddles[i]].saddle_split = rules::iso_rank(centres[i]);
  });
  return segments_of(stream, {shape, std::move(flags), std::move(listed.before), std::move(active)},
                     rules::Passages(false));
}

/// The coarse edges whose ends differ, and all those on the border.
Scratch<std::uint64_t> flag_edges(Stream& stream, rules::TiledAxis y, BitGrid shape,
                                  const std::uint64_t* ranks, const ColumnFlags* columns) {
  return tabulate<std::uint64_t>(stream, 2 * shape.words(), [=] TRANSECT_STEP(std::size_t i) {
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

LinkedSegments find_segments(Stream& stream, const Sample& sample, const rules::IsoGrid& grid) {
  const BitGrid shape(grid.y.coarse.samples, grid.x.coarse.samples);
  const Scratch<std::uint64_t> ranks = sample_coarse_grid(stream, sample, grid, shape);
  const Scratch<ColumnFlags> columns = flag_columns(stream, grid.x.coarse, shape.row_words);
  if (grid.x.halvings == 0) return march(stream, sample, grid, shape, ranks.data(), columns.data());
  Scratch<std::uint64_t> edges =
      flag_edges(stream, grid.y.coarse, shape, ranks.data(), columns.data());
  const BitGrid edge_shape(2 * shape.rows, grid.x.coarse.samples);
  return link_segments(stream, follow_boundaries(stream, sample, grid, edge_shape, edges.data()));
}

}  // namespace transect::TRANSECT_KERNELS
