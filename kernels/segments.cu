#include <string>

#include "chains.hpp"
#include "primitives.hpp"
#include "segments.hpp"
#include "transect/error.hpp"

namespace transect::TRANSECT_KERNELS {
namespace {

using rules::Cell;
using rules::GridPoint;
using rules::LevelRange;
using rules::Passage;

/// Ranks nearby samples, searching only when one leaves the band of the one before.
template <class Sample>
class NearbyRanks {
  using Value = rules::Value<Sample>;

 public:
  TRANSECT_RULE std::int32_t operator()(const rules::RasterField<Sample>& field, Value value) {
    if (field.samples.is_void(value)) return rules::void_rank;
    if (value < low_ || value >= high_) {
      rank_ = field.search_rank(value);
      low_ = rank_ > 0 ? field.thresholds[rank_ - 1] : -rules::largest<Value>;
      high_ = rank_ < field.level_count ? field.thresholds[rank_] : rules::largest<Value>;
    }
    return rank_;
  }

 private:
  Value low_ = 0;
  Value high_ = 0;
  std::int32_t rank_ = 0;
};

/// The cells that a line passes through, in order.
struct ActiveCells {
  DeviceBuffer<GridPoint> points;
  DeviceBuffer<Cell> ranks;
  DeviceBuffer<std::int32_t> saddle_splits;
};

/// A bit for each cell, each row starting a new word. This is the only step that reads all samples.
template <class Sample>
DeviceBuffer<std::uint64_t> flag_active_cells(Stream& stream, rules::RasterField<Sample> field,
                                              std::size_t row_words) {
  auto buffer = scratch<std::uint64_t>(stream, row_words * (field.samples.rows - 1));
  auto* bytes = reinterpret_cast<std::uint8_t*>(buffer.data());
  const std::size_t row_bytes = 8 * row_words;
  for_each(stream, 8 * buffer.size(), [=] TRANSECT_STEP(std::size_t byte) {
    const auto row = static_cast<std::int64_t>(byte / row_bytes);
    const auto first = static_cast<std::int32_t>(8 * (byte - row * row_bytes));
    // All loads come first, so that they are in flight together. Past the last column a row
    // repeats its last sample, and those cells' flags are dropped.
    Sample upper[9];
    Sample lower[9];
    const std::int32_t last = field.samples.columns - 1;
    for (int i = 0; i < 9; ++i) {
      upper[i] = field.samples.row(row)[rules::lesser(first + i, last)];
      lower[i] = field.samples.row(row + 1)[rules::lesser(first + i, last)];
    }
    NearbyRanks<Sample> rank;
    Cell cell{};
    unsigned flags = 0;
    TRANSECT_UNROLL
    for (int i = 0; i < 9; ++i) {
      cell = {{cell.rank[1], rank(field, upper[i]), rank(field, lower[i]), cell.rank[2]}};
      const bool active = first + i <= last && !cell.has_void() && cell.levels().size() > 0;
      flags |= (active ? 1U : 0U) << i;
    }
    bytes[byte] = static_cast<std::uint8_t>(flags >> 1);
  });
  return buffer;
}

DeviceBuffer<GridPoint> list_flagged(Stream& stream, DeviceSpan<const std::uint64_t> flags,
                                     std::size_t row_words) {
  const std::uint64_t* words = flags.data();
  const Numbering<std::uint64_t> cells = number<std::uint64_t>(
      stream, flags.size(), [=] TRANSECT_STEP(std::size_t i) { return count_bits(words[i]); });
  const std::uint64_t* starts = cells.starts.data();
  auto buffer = scratch<GridPoint>(stream, cells.total);
  GridPoint* points = buffer.data();
  for_each(stream, flags.size(), [=] TRANSECT_STEP(std::size_t i) {
    std::uint64_t word = words[i];
    if (word == 0) return;
    const GridPoint first = rules::grid_point(static_cast<std::int64_t>(i / row_words),
                                              static_cast<std::int64_t>(i % row_words * 64));
    for (GridPoint* out = points + starts[i]; word != 0; word &= word - 1) {
      *out++ = first + count_bits(~word & (word - 1));
    }
  });
  return buffer;
}

template <class Sample>
ActiveCells find_active_cells(Stream& stream, rules::RasterField<Sample> field) {
  const std::size_t row_words = (field.samples.columns - 2) / 64 + 1;
  ActiveCells cells;
  cells.points = list_flagged(stream, flag_active_cells(stream, field, row_words), row_words);
  cells.ranks = scratch<Cell>(stream, cells.points.size());
  cells.saddle_splits = scratch<std::int32_t>(stream, cells.points.size());
  const GridPoint* points = cells.points.data();
  Cell* ranks = cells.ranks.data();
  std::int32_t* saddle_splits = cells.saddle_splits.data();
  for_each(stream, cells.points.size(), [=] TRANSECT_STEP(std::size_t i) {
    const GridPoint point = points[i];
    const Cell cell{{field.search_rank(field.samples[point]),
                     field.search_rank(field.samples[point + 1]),
                     field.search_rank(field.samples[point + rules::next_row + 1]),
                     field.search_rank(field.samples[point + rules::next_row])}};
    ranks[i] = cell;
    saddle_splits[i] = field.saddle_split(point, cell.saddles());
  });
  return cells;
}

/// Finds the segments of the active cells by number.
struct SegmentIndex {
  const GridPoint* points;
  const Cell* ranks;
  const std::uint64_t* starts;
  std::int64_t size;
  std::int64_t columns;
  rules::Passages passages;

  /// The active cell across a side of active cell i, or -1.
  [[nodiscard]] TRANSECT_RULE std::int64_t neighbour(std::int64_t i, unsigned side) const {
    const bool later = side == rules::right || side == rules::bottom;
    const bool same_row = side == rules::right || side == rules::left;
    const GridPoint step = same_row ? 1 : rules::next_row;
    if (!later && points[i] < step) return -1;
    const GridPoint wanted = later ? points[i] + step : points[i] - step;
    const std::int64_t reach = same_row ? 1 : columns;
    std::int64_t first = later ? i : rules::greater<std::int64_t>(i - reach, 0);
    std::int64_t last = later ? rules::lesser(i + reach, size - 1) : i;
    while (first < last) {
      const std::int64_t middle = (first + last) / 2;
      first = points[middle] < wanted ? middle + 1 : first;
      last = points[middle] < wanted ? last : middle;
    }
    return points[first] == wanted ? first : -1;
  }

  /// The segment of a level that enters active cell i through a side.
  [[nodiscard]] TRANSECT_RULE std::uint32_t entering(std::int64_t i, std::int32_t level,
                                                     unsigned side) const {
    const Cell cell = ranks[i];
    const LevelRange saddles = cell.saddles();
    const std::int32_t saddles_below =
        rules::clamped(level, saddles.first, saddles.last) - saddles.first;
    const bool second = passages(cell.inside(level)).entry != side;
    return static_cast<std::uint32_t>(starts[i]) + (level - cell.levels().first) + saddles_below +
           (second ? 1 : 0);
  }
};

SegmentGraph link_cells(Stream& stream, const ActiveCells& cells, std::int32_t columns,
                        rules::Passages passages) {
  const Cell* ranks = cells.ranks.data();
  const Numbering<std::uint64_t> numbers =
      number<std::uint64_t>(stream, cells.points.size(), [=] TRANSECT_STEP(std::size_t i) {
        return ranks[i].levels().size() + ranks[i].saddles().size();
      });
  if (numbers.total >= std::uint64_t{1} << 31) {
    throw InvalidInput("the contours have " + std::to_string(numbers.total) +
                       " segments, and the limit on a GPU is 2^31 - 1");
  }

  SegmentGraph graph{scratch<CellSegment>(stream, numbers.total),
                     scratch<std::uint32_t>(stream, numbers.total)};
  CellSegment* segments = graph.segments.data();
  std::uint32_t* next = graph.next.data();
  const std::int32_t* saddle_splits = cells.saddle_splits.data();
  const SegmentIndex index{cells.points.data(),
                           ranks,
                           numbers.starts.data(),
                           static_cast<std::int64_t>(cells.points.size()),
                           columns,
                           passages};
  for_each(stream, cells.points.size(), [=] TRANSECT_STEP(std::size_t i) {
    const Cell cell = index.ranks[i];
    const LevelRange levels = cell.levels();
    const LevelRange saddles = cell.saddles();
    std::uint64_t segment = index.starts[i];
    for (std::int32_t level = levels.first; level < levels.last; ++level) {
      const bool saddle = saddles.contains(level);
      Passage passage = index.passages(cell.inside(level), saddle && level < saddle_splits[i]);
      for (int left = saddle ? 2 : 1; left > 0; --left, ++segment, passage = passage.opposite()) {
        segments[segment] = {index.points[i], level, static_cast<std::uint16_t>(passage.entry),
                             static_cast<std::uint16_t>(passage.exit)};
        const std::int64_t across = index.neighbour(static_cast<std::int64_t>(i), passage.exit);
        next[segment] = across < 0 ? no_node : index.entering(across, level, passage.exit ^ 2);
      }
    }
  });
  return graph;
}

}  // namespace

SegmentGraph link_segments(Stream& stream, const rules::AnyRasterField& raster) {
  return std::visit(
      [&](const auto& field) {
        return link_cells(stream, find_active_cells(stream, field), field.samples.columns,
                          field.passages);
      },
      raster);
}

}  // namespace transect::TRANSECT_KERNELS
