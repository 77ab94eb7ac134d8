#pragma once

#include <algorithm>
#include <string>

#include "api/query_back_ends.hpp"
#include "transect/bit_matrix.hpp"

// A bit for each pair of points.
namespace transect::detail {

/// Checks the points, and gives an uninitialised matrix for them.
template <Memory Where, class Points>
BitMatrix<Where> matrix_for(QueryBackEnds& back_ends, const Points& rows, const Points& columns) {
  if (static_cast<double>(rows.size()) * static_cast<double>(columns.size()) > 0x1p38) {
    throw InvalidInput("a visibility matrix has up to 2^38 entries, not " +
                       std::to_string(rows.size()) + " x " + std::to_string(columns.size()) +
                       "; take it in blocks of rows");
  }
  back_ends.require_valid<Where>(rows.data(), rows.size(), "point");
  back_ends.require_valid<Where>(columns.data(), columns.size(), "column point");
  BitMatrix<Where> matrix{rows.size(), columns.size(), {}};
  matrix.words =
      allocate<Where, std::uint64_t>(back_ends.context(), rows.size() * matrix.row_words());
  return matrix;
}

/// Fills a matrix on the back end of `Side`, where `ask(part)` makes the query. From the host it
/// goes in as few blocks of rows as fit the card; one block keeps its symmetry.
template <Memory Where, Memory Side, class T, class Ask>
void fill_matrix(QueryBackEnds& back_ends, const PointMatrix<T>& whole, const Ask& ask) {
  const QuerySteps<Side>& steps = back_ends.steps<Side>();
  if (whole.row_count == 0 || whole.column_count == 0) return;
  if constexpr (Where == Side) {
    steps.answer(ask(whole));
  } else {
    const Context& context = back_ends.context();
    const std::size_t row_words = (whole.column_count + 63) / 64;
    const DeviceBuffer<Point<T>> columns =
        upload(context, std::span(whole.columns, whole.column_count));
    const std::size_t per_block =
        std::clamp<std::size_t>(8 * steps.pairs_per_pass() / (row_words + 2), 1, whole.row_count);
    DeviceBuffer<std::uint64_t> words(context, per_block * row_words);
    for (std::size_t first = 0; first < whole.row_count; first += per_block) {
      const std::size_t count = std::min(per_block, whole.row_count - first);
      const bool square = whole.rows == whole.columns && count == whole.column_count && first == 0;
      const DeviceBuffer<Point<T>> rows =
          upload(context, std::span(whole.rows + first, square ? 0 : count));
      steps.answer(ask(PointMatrix<T>{square ? columns.data() : rows.data(), count, columns.data(),
                                      whole.column_count, words.data()}));
      copy_to_host(context, whole.words + first * row_words, words.data(),
                   count * row_words * sizeof(std::uint64_t));
    }
  }
}

}  // namespace transect::detail
