#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "cpu/extremes.hpp"
#include "cpu/rank_row.hpp"
#include "transect/rules/raster_field.hpp"

namespace transect::cpu {

/// Ranks a row of samples in vector loops, with the same result as `RasterField::rank`.
template <class Sample>
class RowRanker {
  using Value = rules::Value<Sample>;

 public:
  explicit RowRanker(const rules::RasterField<Sample>& field) : field_(field) {
    if (field.level_count > 2) fit_line();
  }

  void operator()(const Sample* samples, std::int32_t count, RankRow& row) const {
    std::int32_t first = 0;
    for (; first + RankRow::piece <= count; first += RankRow::piece) {
      rank_piece(samples, first, RankRow::piece, row);
    }
    if (first < count) rank_piece(samples, first, count - first, row);
  }

 private:
  void rank_piece(const Sample* row_samples, std::int32_t first, std::int32_t count,
                  RankRow& row) const {
    const Sample* __restrict samples = row_samples + first;
    std::int32_t* __restrict ranks = row.ranks() + first;
    if (row.flat(first) >= 0 && all_have_rank(samples, count, row.flat(first))) return;
    if (evenly_spaced_) {
      by_scaling(samples, count, ranks);
    } else {
      by_comparing(samples, count, ranks);
    }
    std::int32_t differences = 0;
    for (std::int32_t i = 0; i < count; ++i) differences |= ranks[i] ^ ranks[0];
    row.set_flat(first, differences == 0 ? ranks[0] : RankRow::mixed);
  }

  /// May say no when a sample is the largest finite value.
  bool all_have_rank(const Sample* samples, std::int32_t count, std::int32_t rank) const {
    constexpr Value largest = rules::largest<Value>;
    const Value low = rank > 0 ? rules::greater(field_.thresholds[rank - 1], -largest) : -largest;
    const Value high = rank < field_.level_count ? field_.thresholds[rank] : largest;
    const Value nodata = field_.samples.nodata;
    std::int32_t within = 0;
#pragma GCC unroll 4
    for (std::int32_t i = 0; i < count; ++i) {
      const auto value = static_cast<Value>(samples[i]);
      within += (value >= low) & (value < high) & (value != nodata) ? 1 : 0;
    }
    return within == count;
  }

  /// Grows with the value, roundings and all, and is about k + 1 at level k.
  struct Line {
    Value origin;
    Value slope;

    Value operator()(Value value) const { return (value - origin) * slope + 1; }
  };

  /// Measures how far the line strays from a whole number on either side of each threshold. A value
  /// whose image is farther than that from the whole numbers has the image's floor as its rank.
  void fit_line() {
    const Value* thresholds = field_.thresholds;
    const std::int32_t last = field_.level_count - 1;
    const double interval = (field_.levels[last] - field_.levels[0]) / last;
    // Integer samples can equal a level, so put the whole numbers half-way between two of them.
    const double origin = std::is_integral_v<Sample> && interval == std::floor(interval)
                              ? thresholds[0] - 0.5
                              : field_.levels[0];
    line_ = {static_cast<Value>(origin), static_cast<Value>(1 / interval)};
    if (!std::isnormal(line_.slope) || !std::isfinite(line_.origin)) return;
    for (std::int32_t k = 0; k <= last; ++k) {
      const Value below = std::is_integral_v<Sample>
                              ? thresholds[k] - 1
                              : std::nextafter(thresholds[k], -rules::largest<Value>);
      const auto whole = static_cast<Value>(k + 1);
      if (!(std::fabs(line_(thresholds[k]) - whole) <= Value{0.5})) return;
      clear_above_ = std::max(clear_above_, line_(below) - whole);
      clear_below_ = std::min(clear_below_, line_(thresholds[k]) - whole);
    }
    evenly_spaced_ = clear_above_ < Value{0.05} && clear_below_ > Value{-0.05};
  }

  void by_scaling(const Sample* __restrict samples, std::int32_t count,
                  std::int32_t* __restrict ranks) const {
    constexpr std::int32_t unsure = -2;
    rules::SampleGrid<Sample> grid = field_.samples;
    Line line = line_;
    const Value above = clear_above_;
    const Value below = clear_below_;
    const Value top = static_cast<Value>(field_.level_count) + Value{0.5};
    std::int32_t least = 0;
    for (std::int32_t i = 0; i < count; ++i) {
      const auto value = static_cast<Value>(samples[i]);
      const Value image = rules::clamped(line(value), Value{0.5}, top);
      const auto floor = static_cast<std::int32_t>(image);
      const Value past = image - static_cast<Value>(floor);
      const std::int32_t rank = (past > above) & (past - 1 < below) ? floor : unsure;
      ranks[i] = grid.is_void(value) ? rules::void_rank : rank;
      least = rules::lesser(least, ranks[i]);
    }
    if (least != unsure) return;
    for (std::int32_t i = 0; i < count; ++i) {
      if (ranks[i] != unsure) continue;
      // The image is close to a whole number, which names the one threshold in question.
      const auto value = static_cast<Value>(samples[i]);
      const auto nearest = static_cast<std::int32_t>(line(value) + Value{0.5});
      const std::int32_t level = std::clamp(nearest - 1, 0, field_.level_count - 1);
      ranks[i] = level + (field_.thresholds[level] <= value ? 1 : 0);
    }
  }

  /// Only the levels within the piece's range of values can tell its samples apart. Terrain leaves
  /// few of them, and those are counted; otherwise each sample is searched for.
  void by_comparing(const Sample* __restrict samples, std::int32_t count,
                    std::int32_t* __restrict ranks) const {
    constexpr std::int32_t most_counted = 64;
    rules::SampleGrid<Sample> grid = field_.samples;
    rules::LevelRange levels{0, field_.level_count};
    if (levels.size() > 24) {
      rules::Extremes<Value> range = extremes(grid, samples, count);
      levels = rules::levels_between(field_.search_rank(range.low), field_.search_rank(range.high));
      levels.first = std::min(levels.first, field_.level_count - 1);
    }
    if (levels.size() > most_counted) {
      for (std::int32_t i = 0; i < count; ++i) ranks[i] = field_.rank(samples[i]);
      return;
    }
    const Value first = field_.thresholds[levels.first];
    for (std::int32_t i = 0; i < count; ++i) {
      const auto value = static_cast<Value>(samples[i]);
      const std::int32_t rank = levels.first + (first <= value ? 1 : 0);
      ranks[i] = grid.is_void(value) ? rules::void_rank : rank;
    }
    for (std::int32_t level = levels.first + 1; level < levels.last; ++level) {
      const Value threshold = field_.thresholds[level];
      for (std::int32_t i = 0; i < count; ++i) {
        ranks[i] += (threshold <= static_cast<Value>(samples[i])) & (ranks[i] >= 0) ? 1 : 0;
      }
    }
  }

  rules::RasterField<Sample> field_;
  bool evenly_spaced_ = false;
  Line line_{};
  Value clear_above_ = -1;
  Value clear_below_ = 1;
};

}  // namespace transect::cpu
