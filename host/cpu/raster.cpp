#include "cpu/raster.hpp"

#include <mutex>

#include "backend/refusals.hpp"
#include "cpu/extremes.hpp"
#include "cpu/row_ranker.hpp"
#include "transect/vectorised.hpp"

namespace transect::cpu {
namespace {

using rules::GridEdge;
using rules::GridPoint;

template <class Sample>
unsigned seams_of(const rules::RasterField<Sample>& raster) {
  return (raster.first_row > 0) << rules::top | raster.goes_on_right << rules::right |
         raster.goes_on << rules::bottom | (raster.first_column > 0) << rules::left;
}

template <class Sample>
class RasterReader final : public Field {
 public:
  RasterReader(const rules::RasterField<Sample>& raster, InstructionSet instruction_set)
      : Field(raster.samples.rows, raster.samples.columns, raster.passages, seams_of(raster),
              raster.positions.bend()),
        raster_(raster),
        ranker_(raster),
        instruction_set_(instruction_set) {}

  [[nodiscard]] std::span<const std::byte> row_memory(std::int32_t row) const override {
    return std::as_bytes(std::span(raster_.samples.row(row), columns));
  }

  void rank_rows(std::int32_t first, std::int32_t count, RankRow& ranks) const override {
    if (count == 0) return ranks.clear();
    Sample folded[RankRow::most_folded];
    const bool folds = ranks.rows() > 1;
    vectorised(instruction_set_, [&] {
      const std::int32_t pitch = ranks.pitch();
      if (folds) fold_rows(first, count, pitch, folded);
      ranker_(folds ? folded : raster_.samples.row(first), count * pitch, ranks);
      if (folds) ranks.keep(count, columns);
    });
  }

  [[nodiscard]] std::int32_t saddle_split(GridPoint cell,
                                          rules::LevelRange saddles) const override {
    return raster_.saddle_split(cell, saddles);
  }

  [[nodiscard]] bool is_dot(GridPoint hub, std::int32_t level) const override {
    return raster_.is_dot(hub, level);
  }

  [[nodiscard]] rules::BorderSide border_side(rules::BorderKey key) const override {
    return raster_.border_side(key);
  }

  void prepare_to_place(std::int32_t first_row, std::int32_t last_row,
                        std::size_t count) const override {
    const rules::Positions& at = raster_.positions;
    const std::size_t size = static_cast<std::size_t>(last_row - first_row + 1) * columns;
    // Memory gives all positions in order about as fast as those of one cell in sixteen at random.
    if (!at.bend() || count < size / 16) return;
    const std::int64_t first = (raster_.first_row + first_row - at.first_row) * at.x.per_row;
    for (std::size_t i = 0; i < size; i += 64 / sizeof(double)) {
      // Loads, since a processor may drop so many prefetches.
      asm volatile(""
                   :
                   : "r"(rules::bits_of(at.x.values[first + i])),
                     "r"(rules::bits_of(at.y.values[first + i])));
    }
  }

  void place(const GridEdge* edges, const std::int32_t* levels, std::size_t count,
             Point<double>* vertices) const override {
    for (std::size_t first = 0; first < count; first += piece) {
      const std::size_t size = std::min(piece, count - first);
      bool crowded = false;
      vectorised(instruction_set_, [&] {
        crowded = place_uncrowded(edges + first, levels + first, size, vertices + first);
      });
      for (std::size_t i = first; crowded && i < first + size; ++i) {
        vertices[i] = raster_.vertex(edges[i], levels[i]);
        if (std::isnan(vertices[i].x)) {
          detail::refuse_crowded_edge(edges[i], raster_);
        }
      }
    }
  }

 private:
  static constexpr std::size_t piece = 256;

  void fold_rows(std::int32_t first, std::size_t count, std::size_t pitch,
                 Sample* __restrict folded) const {
    const Sample* samples = raster_.samples.row(first);
    const std::int64_t stride = raster_.samples.row_stride;
    // A sample stands in for the voids, so that they widen the range of levels little.
    std::fill_n(folded, count * pitch, samples[0]);
    for (std::int32_t column = 0; column < columns; ++column) {
#pragma GCC unroll 4
      for (std::size_t row = 0; row < count; ++row) {
        folded[row * pitch + column] = samples[static_cast<std::int64_t>(row) * stride + column];
        asm volatile("");  // As a vector loop, this would be slower.
      }
    }
  }

  /// Returns whether any edge is crowded after all.
  bool place_uncrowded(const GridEdge* __restrict edges, const std::int32_t* __restrict levels,
                       std::size_t count, Point<double>* __restrict vertices) const {
    rules::RasterField<Sample> raster = raster_;
    Sample a[piece];
    Sample b[piece];
    double level[piece];
    for (std::size_t i = 0; i < count; ++i) {
      const GridPoint start = rules::start_of(edges[i]);
      const Sample* sample = raster.samples.row(rules::row_of(start)) + rules::column_of(start);
      a[i] = sample[0];
      b[i] = sample[1 + static_cast<std::int64_t>(edges[i] & 1) * (raster.samples.row_stride - 1)];
      level[i] = raster.levels[levels[i]];
    }
    std::int64_t crowded = 0;
    if (raster.positions.given()) {
      crowded = place_by_positions(edges, a, b, level, count, vertices);
    } else {
      for (std::size_t i = 0; i < count; ++i) {
        Point<double> vertex =
            raster.along_even(edges[i], rules::crossing_fraction(a[i], b[i], level[i]));
        vertices[i].x = vertex.x;
        vertices[i].y = vertex.y;
        crowded += raster.crowded(a[i], b[i]) ? 1 : 0;
      }
    }
    // Only float64 values make a refined lattice.
    if constexpr (std::is_same_v<Sample, double>) {
      for (std::size_t i = 0; raster.refinement.on && i < count; ++i) {
        if (raster.is_within_cell(edges[i])) vertices[i].x = rules::dropped;
      }
    }
    return crowded != 0;
  }

  /// Gathering is a loop of its own, so that many of its loads are in flight at once.
  std::int64_t place_by_positions(const GridEdge* __restrict edges, const Sample* a,
                                  const Sample* b, const double* level, std::size_t count,
                                  Point<double>* __restrict vertices) const {
    rules::RasterField<Sample> raster = raster_;
    const Coordinate x = raster.positions.x;
    const Coordinate y = raster.positions.y;
    const std::int64_t top = raster.first_row - raster.positions.first_row;
    const std::int64_t left = raster.first_column - raster.positions.first_column;
    double ends[4][piece];
    for (std::size_t i = 0; i < count; ++i) {
      const std::int64_t row = top + rules::row_of(rules::start_of(edges[i]));
      const std::int64_t column = left + rules::column_of(rules::start_of(edges[i]));
      const auto down = static_cast<std::int64_t>(edges[i] & 1);
      ends[0][i] = x(row, column);
      ends[1][i] = y(row, column);
      ends[2][i] = x(row + down, column + 1 - down);
      ends[3][i] = y(row + down, column + 1 - down);
      asm volatile("");  // As a vector loop, this would be slower.
    }
    std::int64_t crowded = 0;
    for (std::size_t i = 0; i < count; ++i) {
      Point<double> vertex = rules::part_way({ends[0][i], ends[1][i]}, {ends[2][i], ends[3][i]},
                                             rules::crossing_fraction(a[i], b[i], level[i]));
      vertices[i].x = vertex.x;
      vertices[i].y = vertex.y;
      crowded += raster.crowded(a[i], b[i]) ? 1 : 0;
    }
    return crowded;
  }

  rules::RasterField<Sample> raster_;
  RowRanker<Sample> ranker_;
  InstructionSet instruction_set_;
};

}  // namespace

std::unique_ptr<Field> make_field(const rules::AnyRasterField& raster,
                                  InstructionSet instruction_set) {
  return std::visit(
      [&]<class Sample>(const rules::RasterField<Sample>& typed) -> std::unique_ptr<Field> {
        return std::make_unique<RasterReader<Sample>>(typed, instruction_set);
      },
      raster);
}

rules::Extremes<double> extremes(const Workers& workers, const rules::AnySampleGrid& samples) {
  rules::Extremes<double> all;
  std::mutex mutex;
  const auto scan = [&](const auto& grid) {
    const std::size_t grain = 1 + (std::size_t{1} << 17) / grid.columns;
    workers.for_ranges(grid.rows, grain, [&](std::size_t first, std::size_t last) {
      rules::Extremes<double> some;
      vectorised(workers.instruction_set(), [&] {
        for (std::size_t row = first; row < last; ++row) {
          some.add(extremes(grid, grid.row(static_cast<std::int64_t>(row)), grid.columns));
        }
      });
      const std::scoped_lock lock(mutex);
      all.add(some);
    });
  };
  std::visit(scan, samples);
  return all;
}

}  // namespace transect::cpu
