#pragma once

#include <cstdint>

#include "kernels/primitives/numbering.hpp"
#include "transect/rules/predicates.hpp"
#include "transect/rules/tree.hpp"

// A wall that is far longer than most would make every box above it wide. It goes into the tree
// once for each of its pieces instead. A lane still holds the whole wall, so a query may find it
// twice.
namespace transect::TRANSECT_EXECUTOR {

/// What a tree is built from: for each entry, an item and a diagonal of the box to list it under.
/// A wall runs along that diagonal, within rounding.
template <class T>
struct Entries {
  const Segment<T>* diagonals;
  const std::uint32_t* items;  ///< Null if entry i is item i.
  std::size_t size;
  Scratch<Segment<T>> own_diagonals{};
  Scratch<std::uint32_t> own_items{};
};

template <class T>
TRANSECT_RULE double extent(const Segment<T>& segment) {
  Segment<double> wide = rules::widened(segment);
  return rules::greater(std::fabs(wide.end.x - wide.start.x), std::fabs(wide.end.y - wide.start.y));
}

struct Extents {
  double sum = 0;
  double longest = 0;

  TRANSECT_RULE void add(const Extents& other) {
    sum += other.sum;
    longest = rules::greater(longest, other.longest);
  }
};

/// Bounds, as x and y, on a coordinate between two parameters. Its roundings come to 8u.
template <class T>
TRANSECT_RULE Point<T> stretch(double from, double to, double first, double last) {
  const double one = from + (to - from) * first;
  const double other = from + (to - from) * last;
  const double margin = 16 * rules::roundoff<T> * rules::greater(std::fabs(from), std::fabs(to)) +
                        rules::smallest_normal<T>;
  return {
      static_cast<T>(rules::greater(rules::lesser(one, other) - margin, rules::lesser(from, to))),
      static_cast<T>(rules::lesser(rules::greater(one, other) + margin, rules::greater(from, to)))};
}

/// There are at most 1.5 times as many pieces as walls. Waits to learn their number.
template <class T>
Entries<T> in_pieces(Executor& executor, Entries<T> whole) {
  const Segment<T>* walls = whole.diagonals;
  const std::uint32_t* items = whole.items;
  const auto total = fold<Extents>(executor, whole.size, [=] TRANSECT_STEP(std::size_t i) {
    return Extents{extent(walls[i]), extent(walls[i])};
  });
  const Extents extents = fetch(executor, total.data());
  const double piece = 2 * extents.sum / static_cast<double>(whole.size);
  const double longest_whole = 8 * piece;
  if (extents.longest <= longest_whole) return whole;

  const auto pieces = number<std::uint32_t>(executor, whole.size, [=] TRANSECT_STEP(std::size_t i) {
    return extent(walls[i]) > longest_whole ? extent(walls[i]) / piece : 1;
  });
  const std::uint32_t* starts = pieces.data();
  const std::size_t size = fetch(executor, total_of(pieces));
  Scratch<Segment<T>> diagonal_array = scratch<Segment<T>>(executor, size);
  Scratch<std::uint32_t> item_array = scratch<std::uint32_t>(executor, size);
  Segment<T>* diagonals = diagonal_array.data();
  std::uint32_t* piece_items = item_array.data();
  for_each_run(executor, starts, whole.size, size,
               [=] TRANSECT_STEP(std::size_t wall, std::size_t first, std::size_t last) {
                 const auto [from, to] = walls[wall];
                 const double count = starts[wall + 1] - starts[wall];
                 for (std::size_t i = first; i < last; ++i) {
                   piece_items[i] = items != nullptr ? items[wall] : wall;
                   diagonals[i] = {from, to};
                   if (count == 1) continue;
                   const auto place = static_cast<double>(i - starts[wall]);
                   Point<T> x = stretch<T>(from.x, to.x, place / count, (place + 1) / count);
                   Point<T> y = stretch<T>(from.y, to.y, place / count, (place + 1) / count);
                   const bool rises = (from.x < to.x) == (from.y < to.y);
                   diagonals[i] = {{x.x, rises ? y.x : y.y}, {x.y, rises ? y.y : y.x}};
                 }
               });
  return {diagonals, piece_items, size, std::move(diagonal_array), std::move(item_array)};
}

}  // namespace transect::TRANSECT_EXECUTOR
