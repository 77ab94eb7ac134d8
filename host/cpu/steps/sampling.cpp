#include "cpu/polygons.hpp"
#include "kernels/trace/trace.hpp"

namespace transect::cpu {
namespace {

void sample_rows(const Workers& workers, const IsoFunction& f, const rules::SamplePoints& grid) {
  const std::size_t rows = grid.size / grid.columns;
  workers.for_ranges(rows, std::clamp<std::size_t>(rows / workers.threads() / 4 * 4, 4, 32),
                     [&](std::size_t first, std::size_t last) {
                       f.evaluate(workers.instruction_set(), {grid.x, grid.y + first, grid.columns,
                                                              (last - first) * grid.columns,
                                                              grid.values + first * grid.columns});
                     });
}

void sample_points(const Workers& workers, const IsoFunction& f,
                   const rules::SamplePoints& points) {
  constexpr std::size_t block = 4096;
  workers.for_ranges(points.size, block, [&](std::size_t first, std::size_t last) {
    double x[block];
    double y[block];
    for (; first < last; first += block) {
      const std::size_t count = std::min(block, last - first);
      const bool is_grid = points.columns != 0;
      for (std::size_t done = 0; is_grid && done < count;) {
        const std::size_t column = (first + done) % points.columns;
        const std::size_t some = std::min(count - done, points.columns - column);
        std::copy_n(points.x + column, some, x + done);
        std::fill_n(y + done, some, points[first + done].y);
        done += some;
      }
      f.evaluate(workers.instruction_set(), is_grid ? x : points.x + first,
                 is_grid ? y : points.y + first, count, points.values + first);
    }
  });
}

}  // namespace

Region trace(const Workers& workers, const IsoFunction& f, const rules::IsoGrid& grid) {
  const auto sample = [&](const rules::SamplePoints& points) {
    // Shorter rows do not fill vectors, and of longer ones a pass has too few.
    const bool by_rows = f.knows_grids() && points.columns >= 64 && points.columns <= 4096;
    (by_rows ? sample_rows : sample_points)(workers, f, points);
  };
  steps::Executor executor{workers};
  return steps::trace_region(executor, sample, grid);
}

}  // namespace transect::cpu
