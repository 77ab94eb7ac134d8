#pragma once

#include <functional>

#include "kernels/primitives/numbering.hpp"
#include "transect/rules/arithmetic.hpp"
#include "transect/rules/sample_points.hpp"

namespace transect::TRANSECT_EXECUTOR {

/// Evaluates the iso function, in stream order. Each back end has its own.
using Sample = std::function<void(const rules::SamplePoints&)>;

/// The function's value at `point(i)` for each i.
template <class PointAt>
Scratch<double> sample_at(Executor& executor, const Sample& sample, std::size_t size,
                          PointAt point) {
  auto values = scratch<double>(executor, size);
  // In pieces, which bounds the scratch and, on a CPU, keeps it in the cache.
  const std::size_t piece = rules::lesser(size, items_per_pass(executor));
  auto coordinates = scratch<double>(executor, 2 * piece);
  double* x = coordinates.data();
  double* y = x + piece;
  for (std::size_t first = 0; first < size; first += piece) {
    const std::size_t count = rules::lesser(piece, size - first);
    for_each(executor, count, [=] TRANSECT_STEP(std::size_t i) {
      const Point<double> at = point(first + i);
      x[i] = at.x;
      y[i] = at.y;
    });
    sample({x, y, 0, count, values.data() + first});
  }
  return values;
}

/// Calls `use(i, value)` with the function's value at `point(i)`, for each i that is `wanted`.
template <class Wanted, class PointAt, class Use>
void sample_some(Executor& executor, const Sample& sample, std::size_t size, Wanted wanted,
                 PointAt point, Use use) {
  const Selection selection(executor, size, wanted);
  const std::uint32_t* places = selection.places();
  const Size some = selection.size();
  const Scratch<double> sampled =
      sample_at(executor, sample, some.most, [=] TRANSECT_STEP(std::size_t i) -> Point<double> {
        return i < some.get() ? point(places[i]) : rules::SamplePoints::skipped();
      });
  const double* values = sampled.data();
  for_each(executor, some, [=] TRANSECT_STEP(std::size_t i) { use(places[i], values[i]); });
}

}  // namespace transect::TRANSECT_EXECUTOR
