#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "cpu/rank_row.hpp"
#include "transect/rules/border.hpp"

namespace transect::cpu {

/// A `RasterField` of any sample type, read a batch at a time.
class Field {
 public:
  Field(std::int32_t row_count, std::int32_t column_count, rules::Passages directions,
        unsigned seam_sides, bool is_curvilinear)
      : rows(row_count),
        columns(column_count),
        passages(directions),
        seams(seam_sides),
        bends(is_curvilinear) {}
  virtual ~Field() = default;

  /// What `rank_rows` will read, so that it can be fetched ahead.
  [[nodiscard]] virtual std::span<const std::byte> row_memory(std::int32_t row) const = 0;
  /// Writes the rank of each sample of as many rows as `ranks` holds, or of fewer and then voids.
  virtual void rank_rows(std::int32_t first, std::int32_t count, RankRow& ranks) const = 0;
  [[nodiscard]] virtual std::int32_t saddle_split(rules::GridPoint cell,
                                                  rules::LevelRange saddles) const = 0;
  [[nodiscard]] virtual bool is_dot(rules::GridPoint hub, std::int32_t level) const = 0;
  [[nodiscard]] virtual rules::BorderSide border_side(rules::BorderKey key) const = 0;
  /// Starts to fetch what `place` will read for so many vertices between two rows.
  virtual void prepare_to_place(std::int32_t first_row, std::int32_t last_row,
                                std::size_t count) const = 0;
  /// Writes the vertex of each crossing.
  virtual void place(const rules::GridEdge* edges, const std::int32_t* levels, std::size_t count,
                     Point<double>* vertices) const = 0;

  const std::int32_t rows;
  const std::int32_t columns;
  const rules::Passages passages;
  const unsigned seams;  ///< A bit for each side on which a larger raster goes on.
  const bool bends;      ///< No stretch of its border is straight.
};

}  // namespace transect::cpu
