#include "kernels/contours/bit_grid.hpp"
#include "kernels/gpu/aligned_access.hpp"
#include "kernels/gpu/raster_cells.hpp"
#include "kernels/primitives/numbering.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

using rules::GridPoint;

/// Ranks nearby samples, searching only when one leaves the band of the one before.
template <class Sample>
class NearbyRanks {
  using Value = rules::Value<Sample>;

 public:
  TRANSECT_RULE std::int32_t operator()(const rules::RasterField<Sample>& field, Value value) {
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

template <class Sample>
struct __attribute__((may_alias, aligned(sizeof(Sample) == 1 ? 8 : 16))) EightSamples {
  Sample values[8];
};

/// The samples along the top or bottom of eight cells.
template <class Sample>
struct NineSamples {
  Sample values[9];

  /// Past the last column a row repeats its last sample.
  TRANSECT_RULE NineSamples(const rules::SampleGrid<Sample>& grid, std::int32_t row,
                            std::int32_t first) {
    using Eight = EightSamples<Sample>;
    const Sample* samples = grid.row(row) + first;
    const std::int32_t last = grid.columns - 1 - first;
    if (last >= 7 && reinterpret_cast<std::uintptr_t>(samples) % alignof(Eight) == 0) {
      const Eight eight = *reinterpret_cast<const Eight*>(samples);
      for (int i = 0; i < 8; ++i) values[i] = eight.values[i];
    } else {
      for (int i = 0; i < 8; ++i) values[i] = samples[rules::lesser(i, last)];
    }
    values[8] = samples[rules::lesser(8, last)];
  }
};

/// Flags the cells that a level passes through and, unless `whole` is null, those with no void.
/// A thread takes eight rows of eight cells, so that it ranks most samples only once.
template <class Sample>
void flag_cells(Executor& executor, rules::RasterField<Sample> field, std::int32_t pane_rows,
                BitGrid grid, std::uint8_t* active, std::uint8_t* whole) {
  constexpr std::int32_t height = 8;
  const std::size_t row_bytes = 8 * grid.row_words;
  for_each(
      executor, (grid.rows + height - 1) / height * row_bytes, [=] TRANSECT_STEP(std::size_t i) {
        const auto top = static_cast<std::int32_t>(i / row_bytes * height);
        const auto first = static_cast<std::int32_t>(8 * (i % row_bytes));
        const std::int32_t bottom = rules::lesser(top + height, field.samples.rows - 1);
        const unsigned cells = (1U << rules::clamped(field.samples.columns - 1 - first, 0, 8)) - 1;
        std::int32_t pane_end = top / pane_rows * pane_rows + pane_rows;

        NearbyRanks<Sample> rank_of;
        std::int32_t above[9]{};
        unsigned voids_above = 0;
        unsigned steps_above = 0;
        NineSamples<Sample> ahead(field.samples, top,
                                  rules::lesser(first, field.samples.columns - 1));
        for (std::int32_t row = top; row <= bottom; ++row) {
          // The next row's loads are in flight while this one is ranked.
          const NineSamples<Sample> samples = ahead;
          if (row < bottom && cells != 0) ahead = {field.samples, row + 1, first};
          // Bit k tells of sample k: a void; another rank than the next one's; or than the one's
          // above.
          unsigned voids = 0;
          unsigned steps = 0;
          unsigned drops = 0;
          TRANSECT_UNROLL
          for (int k = 0; k < 9; ++k) {
            const std::int32_t rank = rank_of(field, samples.values[k]);
            voids |= (field.samples.is_void(samples.values[k]) ? 1U : 0U) << k;
            drops |= (rank != above[k] ? 1U : 0U) << k;
            if (k > 0) steps |= (rank != above[k - 1] ? 1U : 0U) << (k - 1);
            above[k] = rank;
          }
          if (row > top) {
            const unsigned corners = voids | voids_above;
            const unsigned counted = row == pane_end ? 0 : cells & ~(corners | corners >> 1);
            const std::size_t byte = (row - 1) * row_bytes + first / 8;
            active[byte] = static_cast<std::uint8_t>(counted & (steps_above | drops | steps));
            if (whole != nullptr) whole[byte] = static_cast<std::uint8_t>(counted);
          }
          pane_end += row == pane_end ? pane_rows : 0;
          voids_above = voids;
          steps_above = steps;
        }
      });
}

/// With four rows of flags for each row of cells, one for each side, a flag's place is its key.
CountedFlags flag_border(Executor& executor, BitGrid grid, const std::uint64_t* whole) {
  const BitGrid sides(4 * grid.rows, 64 * grid.row_words);
  auto buffer = scratch<std::uint64_t>(executor, sides.words());
  std::uint64_t* flags = buffer.data();
  for_each(executor, grid.words(), [=] TRANSECT_STEP(std::size_t word) {
    const std::size_t row = word / grid.row_words;
    const std::uint64_t across[] = {
        row > 0 ? whole[word - grid.row_words] : 0, grid.from_right(whole, word),
        row + 1 < grid.rows ? whole[word + grid.row_words] : 0, grid.from_left(whole, word)};
    for (unsigned side = rules::top; side <= rules::left; ++side) {
      flags[word + (3 * row + side) * grid.row_words] = whole[word] & ~across[side];
    }
  });
  return count_flags(executor, sides, std::move(buffer));
}

ActiveCells listed(Executor& executor, CountedFlags flags, std::uint32_t count) {
  require_rankable(count, "line segments");
  Scratch<GridPoint> points = list_flags(executor, flags, count);
  return {std::move(flags), std::move(points)};
}

template <class Sample>
RasterCells cells_of(Executor& executor, rules::RasterField<Sample> field, std::int32_t pane_rows,
                     bool with_border) {
  const BitGrid grid(field.samples.rows - 1, field.samples.columns - 1);
  auto crossed = scratch<std::uint64_t>(executor, grid.words());
  auto whole = scratch<std::uint64_t>(executor, with_border ? grid.words() : 0);
  flag_cells(executor, field, pane_rows, grid, reinterpret_cast<std::uint8_t*>(crossed.data()),
             reinterpret_cast<std::uint8_t*>(whole.data()));
  CountedFlags active = count_flags(executor, grid, std::move(crossed));
  if (!with_border) {
    const std::uint32_t count = fetch(executor, total_of(active.before));
    return {listed(executor, std::move(active), count), {}};
  }

  const CountedFlags border = flag_border(executor, grid, whole.data());
  const auto [count, side_count] =
      fetch_all(executor, total_of(active.before), total_of(border.before));
  require_rankable(side_count, "pieces of rings");
  const Scratch<rules::BorderKey> sides = list_flags(executor, border, side_count);
  const rules::BorderKey* keys = sides.data();
  return {listed(executor, std::move(active), count),
          tabulate<rules::BorderSide>(executor, sides.size(), [=] TRANSECT_STEP(std::size_t i) {
            return field.in_pane(rules::cell_of(keys[i]), pane_rows).border_side(keys[i]);
          })};
}

}  // namespace

RasterCells find_cells(Executor& executor, const rules::AnyRasterField& raster,
                       std::int32_t pane_rows, bool with_border) {
  return std::visit(
      [&](const auto& field) { return cells_of(executor, field, pane_rows, with_border); }, raster);
}

}  // namespace transect::TRANSECT_EXECUTOR
