#include "stream/tiles.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <variant>

#include "backend/raster_input.hpp"
#include "cpu/contours.hpp"
#include "cpu/polygons.hpp"
#include "cpu/raster.hpp"
#include "runtime/tapes.hpp"
#include "stream/lattice_values.hpp"
#include "stream/row_blocks.hpp"
#include "stream/windows.hpp"

namespace transect::stream {
namespace {

/// Rows or columns of the lattice, `last` included.
struct PointRange {
  std::int64_t first;
  std::int64_t last;

  [[nodiscard]] std::int64_t size() const { return last - first + 1; }
  /// With one more sample on each side, where there is one.
  [[nodiscard]] PointRange widened(const TileAxis& axis) const {
    return {std::max<std::int64_t>(first - axis.step, 0),
            std::min(last + axis.step, axis.size - 1)};
  }
};

PointRange range_of(const TileAxis& axis, std::int64_t tile) {
  return {axis.seam(tile), axis.seam(tile + 1)};
}

/// One tile, and the values of a sample's width around it.
class Tile {
 public:
  Tile(const Workers& workers, const detail::ContourPlan& plan, const Tiling& tiling,
       std::int64_t row, std::int64_t column, const Raster& type, Tapes& tapes)
      : workers_(workers),
        plan_(plan),
        tiling_(tiling),
        rows_(range_of(tiling.rows, row)),
        columns_(range_of(tiling.columns, column)),
        type_(type),
        values_(tapes.bytes_left(column)) {
    tapes.read_all(column, values_.data(), values_.size());
  }

  [[nodiscard]] ShapeBatch contour(detail::Shapes shapes, const Specks& specks) const {
    const bool bands = shapes == detail::Shapes::bands;
    detail::Contours lines = contours_of(
        rows_, columns_, bands ? detail::Extras::edges_and_border : detail::Extras::edges);
    const rules::GridPoint origin = rules::grid_point(rows_.first, columns_.first);
    std::vector<std::uint8_t> gone = specks.find(workers_, lines, origin);
    find_dots(lines, gone);
    remove_lines(lines, gone);
    if (!bands) return ShapeBatch(thinned<Lines>(workers_, plan_.refined(), std::move(lines)));
    specks.mend(lines.border, origin, plan_.mirrored());
    meet_corners_of_voids(lines.border);
    const detail::Outlines outlines = outlines_of(lines, plan_.mirrored(), plan_.bands());
    return ShapeBatch(
        thinned(workers_, plan_.refined(), cpu::close_bands(workers_, outlines, plan_.levels())));
  }

 private:
  [[nodiscard]] Raster values_of(const PointRange& rows, const PointRange& columns) const {
    const PointRange held = columns_.widened(tiling_.columns);
    const std::int64_t start = (rows.first - rows_.widened(tiling_.rows).first) * held.size() +
                               (columns.first - held.first);
    return {detail::samples_at(type_.samples, &values_[start * detail::sample_size(type_.samples)]),
            rows.size(), columns.size(), held.size(), type_.nodata};
  }

  [[nodiscard]] detail::Contours contours_of(const PointRange& rows, const PointRange& columns,
                                             detail::Extras extras) const {
    const detail::Seams seams{
        static_cast<std::int32_t>(rows.first), rows.last + 1 < tiling_.rows.size,
        static_cast<std::int32_t>(columns.first), columns.last + 1 < tiling_.columns.size};
    const auto field =
        cpu::make_field(plan_.field(values_of(rows, columns), seams), workers_.instruction_set());
    return cpu::contours(workers_, *field, plan_.levels(), extras);
  }

  /// Where a void of the next tile begins or ends along a seam, that tile's polygon has a corner.
  /// This one's gets a vertex there too, so that the two share whole edges.
  void meet_corners_of_voids(std::span<rules::BorderSide> sides) const {
    const PointRange rows = rows_.widened(tiling_.rows);
    const PointRange columns = columns_.widened(tiling_.columns);
    const rules::GridPoint origin =
        rules::grid_point(rows_.first - rows.first, columns_.first - columns.first);
    const auto mark = [&](const auto& values) {
      const auto counts = [&](rules::GridPoint cell) {
        if (cell / rules::next_row + 1 >= static_cast<std::uint64_t>(rows.size()) ||
            rules::column_of(cell) >= columns.size() - 1) {
          return false;
        }
        return std::ranges::none_of(std::array{0U, 1U, 2U, 3U}, [&](unsigned corner) {
          return values.is_void(values[rules::corner_of(cell, corner)]);
        });
      };
      for (rules::BorderSide& side : sides) {
        const unsigned facing = rules::side_of(side.key);
        const rules::GridPoint across =
            origin + rules::cell_of(side.key) + rules::step_across(facing);
        const rules::GridPoint ahead =
            rules::step_across(rules::side_ahead(facing, plan_.mirrored()));
        if (side.skipped == 0 && counts(across) != counts(across + ahead)) side.bends = 1;
      }
    };
    std::visit(mark, detail::checked_samples(values_of(rows, columns)));
  }

  /// A line about a sample on a seam is part of a dot if the cells on both sides lack it too.
  void find_dots(const detail::Contours& lines, std::span<std::uint8_t> gone) const {
    const auto alone =
        cpu::make_field(plan_.field(values_of(rows_, columns_)), workers_.instruction_set());
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const std::int32_t level = lines.level_index[i];
      const rules::GridEdge* edges = &lines.edges[lines.offsets[i]];
      const rules::GridPoint pivot =
          rules::pivot_of(*alone, edges, lines.offsets[i + 1] - lines.offsets[i], level);
      if (pivot == rules::no_point) continue;
      const auto around = [](std::int64_t point, const TileAxis& axis) {
        const std::int64_t between = (point + axis.first_sample) % axis.step;
        if (between == 0) return PointRange{point, point}.widened(axis);
        return PointRange{std::max<std::int64_t>(point - 1, 0), std::min(point + 1, axis.size - 1)};
      };
      const PointRange rows = around(rows_.first + rules::row_of(pivot), tiling_.rows);
      const PointRange columns = around(columns_.first + rules::column_of(pivot), tiling_.columns);
      const detail::Contours near = contours_of(rows, columns, detail::Extras::edges);
      const rules::GridEdge edge = edges[0] + 2 * (rules::grid_point(rows_.first, columns_.first) -
                                                   rules::grid_point(rows.first, columns.first));
      bool is_there = false;
      for (std::size_t j = 0; j < near.size(); ++j) {
        if (near.level_index[j] != level) continue;
        is_there |= std::count(near.edges.data() + near.offsets[j],
                               near.edges.data() + near.offsets[j + 1], edge) != 0;
      }
      if (!is_there) gone[i] = 1;
    }
  }

  const Workers& workers_;
  const detail::ContourPlan& plan_;
  const Tiling& tiling_;
  PointRange rows_;
  PointRange columns_;
  const Raster& type_;
  Buffer<std::byte> values_;
};

/// Deals each row of the lattice out to the tiles that need it, a tape for each.
class TileRun {
 public:
  TileRun(const Workers& workers, const detail::ContourPlan& plan, detail::Shapes shapes,
          const Tiling& tiling, const Specks& specks, const StreamOptions& options,
          const ShapeSink& sink)
      : workers_(workers),
        plan_(plan),
        shapes_(shapes),
        tiling_(tiling),
        specks_(specks),
        options_(options),
        sink_(sink) {}

  void add(const RowBlock& block) {
    for (; row_ < block.first_row + block.raster.rows; ++row_) {
      const auto needed_by = [&](std::int64_t tile) {
        return range_of(tiling_.rows, tile).widened(tiling_.rows);
      };
      for (std::int64_t next = done_ + std::ssize(open_);
           next < tiling_.rows.tiles() && needed_by(next).first == row_; ++next) {
        open_.emplace_back(tiling_.columns.tiles(), options_.memory / 3, options_.spill_folder);
      }
      const Raster row = detail::rows_of(block.raster, row_ - block.first_row, 1);
      for (Tapes& tapes : open_) deal_out(row, tapes);
      for (; !open_.empty() && needed_by(done_).last == row_; ++done_) {
        contour_row(block.raster);
        open_.pop_front();
      }
    }
  }

 private:
  void deal_out(const Raster& row, Tapes& tapes) const {
    std::visit(
        [&](const auto* samples) {
          for (std::int64_t tile = 0; tile < tiling_.columns.tiles(); ++tile) {
            const PointRange range = range_of(tiling_.columns, tile).widened(tiling_.columns);
            tapes.write_all(tile, std::span(samples + range.first, range.size()));
          }
        },
        row.samples);
  }

  void contour_row(const Raster& type) {
    // For a tile's values, work and result, if it has a vertex for every other cell.
    constexpr std::size_t bytes_per_cell = 64;
    const std::int64_t across = tiling_.columns.tiles();
    const std::size_t cells =
        range_of(tiling_.rows, done_).size() * range_of(tiling_.columns, 0).size();
    const auto at_once = static_cast<std::int64_t>(
        std::clamp<std::size_t>(options_.memory / 3 / bytes_per_cell / cells, 1, 1024));
    for (std::int64_t first = 0; first < across; first += at_once) {
      std::deque<Tile> tiles;
      for (std::int64_t column = first; column < std::min(first + at_once, across); ++column) {
        tiles.emplace_back(workers_, plan_, tiling_, done_, column, type, open_.front());
      }
      std::vector<ShapeBatch> batches(tiles.size());
      workers_.for_each(tiles.size(),
                        [&](std::size_t i) { batches[i] = tiles[i].contour(shapes_, specks_); });
      for (ShapeBatch& batch : batches) {
        if (batch.size() > 0) sink_(std::move(batch));
      }
      options_.progress(static_cast<double>(done_ * across + first + std::ssize(tiles)) /
                        static_cast<double>(tiling_.rows.tiles() * across));
    }
  }

  const Workers& workers_;
  const detail::ContourPlan& plan_;
  detail::Shapes shapes_;
  const Tiling& tiling_;
  const Specks& specks_;
  const StreamOptions& options_;
  const ShapeSink& sink_;
  std::int64_t row_ = 0;    ///< The next of the lattice.
  std::int64_t done_ = 0;   ///< Rows of tiles.
  std::deque<Tapes> open_;  ///< For the rows of tiles from there on that have begun.
};

}  // namespace

void contour_tiles(const Workers& workers, const RasterSource& source,
                   const detail::ContourPlan& plan, detail::Shapes shapes, const Tiling& tiling,
                   const Specks& specks, const StreamOptions& options, const ShapeSink& sink) {
  TileRun run(workers, plan, shapes, tiling, specks, options, sink);
  for_lattice_blocks(workers, source, plan.lattice(), options.memory,
                     [&](const RowBlock& block) { run.add(block); });
}

}  // namespace transect::stream
