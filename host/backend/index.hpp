#pragma once

#include <cstddef>
#include <cstdint>

#include "transect/device_memory.hpp"
#include "transect/rules/records.hpp"
#include "transect/rules/tree.hpp"

// A tree in one back end's memory, and the passes in which its matches are found.
namespace transect::detail {

/// The arrays of a `rules::Tree`. The width of its blocks is the back end's own.
template <Memory Where>
struct TreeArrays {
  BufferIn<Where, std::byte> blocks{};
  rules::Branch root = rules::no_branch;
  std::uint32_t leaves = 0;
  BufferIn<Where, std::byte> wedges{};
  BufferIn<Where, std::uint32_t> duplicate_starts{};
  BufferIn<Where, std::uint32_t> duplicate_members{};
};

template <class T, Memory Where>
struct Index {
  /// Walls; or for any other shapes, the rising diagonals of their boxes.
  BufferIn<Where, Segment<T>> items{};
  TreeArrays<Where> tree{};
};

/// Consecutive queries of a search for matches.
struct Pass {
  std::uint32_t first;
  std::size_t size;
  std::size_t most_pairs;  ///< To hold. There is no limit for a single query.
  std::size_t room;        ///< The pass ends before the query that takes the matches beyond this.
  bool opens_page;         ///< Its first query is taken even so.
};

struct NoRecord {};

/// What a pass or a whole page gives.
template <Memory Where, class Record = NoRecord>
struct Found {
  explicit Found(std::size_t taken = 0, std::uint64_t matches = 0, std::size_t held = 0)
      : queries(taken), count(matches), pairs_held(held) {}

  std::size_t queries;
  std::uint64_t count;
  std::size_t pairs_held;
  BufferIn<Where, Match> pairs;
  BufferIn<Where, Record> records;
};

}  // namespace transect::detail
