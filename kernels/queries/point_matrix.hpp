#pragma once

#include <functional>

#include "backend/queries.hpp"
#include "kernels/primitives/numbering.hpp"

namespace transect::TRANSECT_EXECUTOR {

/// The pairs of a matrix that need a ray. Within one set of n points, each takes itself and the
/// n / 2 that follow it, going round, and the answer is written on both sides of the diagonal.
struct MatrixEntries {
  bool symmetric;
  std::size_t columns;
  std::size_t per_row;

  [[nodiscard]] TRANSECT_RULE std::size_t row(std::size_t line) const { return line / per_row; }
  [[nodiscard]] TRANSECT_RULE std::size_t column(std::size_t line) const {
    const std::size_t place = line % per_row + (symmetric ? row(line) : 0);
    return place < columns ? place : place - columns;
  }
};

template <class T>
using FindBlocked = std::function<void(const SegmentColumns<T>&, std::size_t, std::uint8_t*)>;

/// Sets the entries whose segments are free. `find_blocked(segments, size, blocked)` writes a 0 for
/// each of those, and gives the same for a segment in reverse.
template <class T>
void fill_matrix(Executor& executor, detail::PointMatrix<T> batch,
                 const std::type_identity_t<FindBlocked<T>>& find_blocked) {
  const bool symmetric = batch.rows == batch.columns && batch.row_count == batch.column_count;
  const MatrixEntries lines{symmetric, batch.column_count,
                            symmetric ? batch.column_count / 2 + 1 : batch.column_count};
  const std::size_t row_words = (batch.column_count + 63) / 64;
  for_each(executor, batch.row_count * row_words,
           [=] TRANSECT_STEP(std::size_t i) { batch.words[i] = 0; });

  const std::size_t total = batch.row_count * lines.per_row;
  const std::size_t per_pass = rules::lesser(items_per_pass(executor), total);
  Scratch<Segment<T>> ray_array = scratch<Segment<T>>(executor, per_pass);
  Scratch<std::uint8_t> answers = scratch<std::uint8_t>(executor, per_pass);
  Segment<T>* rays = ray_array.data();
  std::uint8_t* blocked = answers.data();
  for (std::size_t first = 0; first < total; first += per_pass) {
    const std::size_t size = rules::lesser(per_pass, total - first);
    for_each(executor, size, [=] TRANSECT_STEP(std::size_t i) {
      rays[i] = {batch.rows[lines.row(first + i)], batch.columns[lines.column(first + i)]};
    });
    find_blocked(Segments<T>(std::span(rays, size)).columns(), size, blocked);
    for_each(executor, size, [=] TRANSECT_STEP(std::size_t i) {
      if (blocked[i] != 0) return;
      const std::size_t a = lines.row(first + i);
      const std::size_t b = lines.column(first + i);
      atomic_or(batch.words + a * row_words + b / 64, std::uint64_t{1} << b % 64);
      if (symmetric) atomic_or(batch.words + b * row_words + a / 64, std::uint64_t{1} << a % 64);
    });
  }
}

}  // namespace transect::TRANSECT_EXECUTOR
