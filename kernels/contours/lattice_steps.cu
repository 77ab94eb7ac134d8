#include "kernels/contours/lattice_steps.hpp"
#include "kernels/primitives/numbering.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

/// Reads a pane of the samples and writes the same pane of the lattice.
template <class Sample, class Out>
struct LatticePane {
  rules::SampleGrid<Sample> samples;
  rules::Resampling how;
  Out* values;

  /// NaN for a void, and beyond the raster.
  [[nodiscard]] TRANSECT_RULE Out read(std::int32_t row, std::int32_t column) const {
    if (how.wraps && column == samples.columns) column = 0;
    if (row < 0 || row >= samples.rows || column < 0 || column >= samples.columns) {
      return rules::undefined<Out>;
    }
    const rules::Value<Sample> value = samples.row(row)[column];
    return samples.is_void(value) ? rules::undefined<Out> : value;
  }

  TRANSECT_RULE void write(std::int32_t row, std::int32_t column, Out value) const {
    if (row < 0 || row >= how.rows || column < 0 || column >= how.columns) return;
    const bool has_no_place =
        how.voids.given() && how.voids.is_void(how.first_row + row, how.first_column + column);
    values[std::int64_t{row} * how.columns + column] = has_no_place ? rules::undefined<Out> : value;
  }
};

/// Calls `step(pane, row, first, last)` on stretches of so many rows and columns of each pane.
template <class Sample, class Out, class Step>
void for_pane_points(Executor& executor, LatticePane<Sample, Out> all, std::size_t rows,
                     std::int32_t columns, Step step) {
  // A CPU thread takes a stretch of a row, and neighbouring GPU threads take neighbouring points.
  constexpr std::int32_t stretch = executor_memory == Memory::host ? 256 : 1;
  const std::size_t in_row = (columns + stretch - 1) / stretch;
  all.samples.rows /= all.how.panes;
  for_each(executor, all.how.panes * rows * in_row, [=] TRANSECT_STEP(std::size_t i) {
    const auto number = static_cast<std::int64_t>(i / in_row / rows);
    LatticePane<Sample, Out> pane = all;
    pane.samples.data = all.samples.row(number * all.samples.rows);
    pane.values += number * all.how.rows * all.how.columns;
    const auto row = static_cast<std::int32_t>(i / in_row % rows);
    const std::int32_t first = static_cast<std::int32_t>(i % in_row) * stretch;
    step(pane, row, first, rules::lesser(first + stretch, columns));
  });
}

template <class Sample, class Out>
void copy_samples(Executor& executor, LatticePane<Sample, Out> all) {
  for_pane_points(executor, all, all.how.rows, all.how.columns,
                  [] TRANSECT_STEP(LatticePane<Sample, Out> pane, std::int32_t row,
                                   std::int32_t first, std::int32_t last) {
                    // Without the tests of `read` and `write`, the usual case is a vector loop.
                    const Sample* samples = pane.samples.row(row);
                    Out* values = pane.values + std::int64_t{row} * pane.how.columns;
                    const std::int32_t plain =
                        pane.how.voids.given() ? first : rules::lesser(last, pane.samples.columns);
                    for (std::int32_t column = first; column < plain; ++column) {
                      const Out value = samples[column];
                      values[column] = pane.samples.is_void(value) ? rules::undefined<Out> : value;
                    }
                    for (std::int32_t column = plain; column < last; ++column)
                      pane.write(row, column, pane.read(row, column));
                  });
}

/// An item is a sample, with the three points of the lattice above it and to its left.
template <class Sample>
void refine_samples(Executor& executor, LatticePane<Sample, double> all) {
  const std::int32_t top = all.how.first_row == 0 ? 1 : 0;
  const std::int32_t left = all.how.first_column == 0 ? all.how.refinement.first_sample_column : 0;
  for_pane_points(executor, all, all.samples.rows / all.how.panes + 1, all.samples.columns + 1,
                  [=] TRANSECT_STEP(LatticePane<Sample, double> pane, std::int32_t row,
                                    std::int32_t first, std::int32_t last) {
                    double above_left = pane.read(row - 1, first - 1);
                    double before = pane.read(row, first - 1);
                    for (std::int32_t column = first; column < last; ++column) {
                      const double above = pane.read(row - 1, column);
                      const double own = pane.read(row, column);
                      const std::int32_t y = 2 * row + top;
                      const std::int32_t x = 2 * column + left;
                      pane.write(y - 1, x - 1, rules::corner_value(above_left, above, before, own));
                      pane.write(y - 1, x, rules::edge_value(above, own));
                      pane.write(y, x - 1, rules::edge_value(before, own));
                      pane.write(y, x, own);
                      above_left = above;
                      before = own;
                    }
                  });
}

template <class Sample>
void write_lattice_of(Executor& executor, const rules::SampleGrid<Sample>& samples,
                      const rules::Resampling& how, void* values) {
  using Value = rules::Value<Sample>;
  if (how.refinement.on) {
    refine_samples<Sample>(executor, {samples, how, static_cast<double*>(values)});
  } else {
    copy_samples<Sample, Value>(executor, {samples, how, static_cast<Value*>(values)});
  }
}

}  // namespace

void write_lattice(Executor& executor, const rules::AnySampleGrid& samples,
                   const rules::Resampling& how, void* values) {
  std::visit([&](const auto& grid) { write_lattice_of(executor, grid, how, values); }, samples);
}

void thin_paths(Executor& executor, Result<Point<double>>& coords, Result<std::int64_t>& offsets) {
  if (coords.size() == 0) return;
  Point<double>* all = coords.data();
  std::int64_t* starts = offsets.data();
  // Only a closed path can start with such a vertex. It has to end with its new first one.
  for_each(executor, offsets.size() - 1, [=] TRANSECT_STEP(std::size_t path) {
    const std::int64_t last = starts[path + 1] - 1;
    std::int64_t first = starts[path];
    while (first < last && all[first].x == rules::dropped) ++first;
    if (first != starts[path]) all[last] = all[first];
  });
  const Scratch<std::uint64_t> numbers = number<std::uint64_t>(
      executor, coords.size(),
      [=] TRANSECT_STEP(std::size_t i) { return all[i].x != rules::dropped ? 1 : 0; });
  const std::uint64_t* before = numbers.data();
  auto fewer = result<Point<double>>(executor, fetch(executor, total_of(numbers)));
  Point<double>* out = fewer.data();
  for_each(executor, coords.size(), [=] TRANSECT_STEP(std::size_t i) {
    if (before[i] != before[i + 1]) out[before[i]] = all[i];
  });
  for_each(executor, offsets.size(), [=] TRANSECT_STEP(std::size_t i) {
    starts[i] = static_cast<std::int64_t>(before[starts[i]]);
  });
  coords = std::move(fewer);
}

}  // namespace transect::TRANSECT_EXECUTOR
