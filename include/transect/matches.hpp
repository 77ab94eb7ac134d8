#pragma once

#include <cstddef>

#include "transect/device_memory.hpp"
#include "transect/rules/records.hpp"

namespace transect {

/// A part of a result that may be too large for memory. By default, all of it.
///
///     for (Page page{.limit = 1 << 24}; page.first < queries.size();) {
///       const auto matches = walls.join(queries, {.page = page});
///       page.first = matches.next;
///     }
struct Page {
  std::size_t first = 0;  ///< The query to begin with.
  /// The most matches to return. A page holds whole queries, and so more if its first has more.
  std::size_t limit = ~std::size_t{0};
};

/// What each query meets, sorted by query and then by item. A call takes fewer than 2^32 queries.
template <Memory Where = Memory::host>
struct Matches {
  BufferIn<Where, Match> pairs;
  std::size_t next = 0;  ///< The query that begins the next page; their number after the last.
};

/// The same with a record for each pair.
template <class Record, Memory Where = Memory::host>
struct MatchesWith : Matches<Where> {
  BufferIn<Where, Record> records;
};

}  // namespace transect
