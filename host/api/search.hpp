#pragma once

#include "api/index_state.hpp"
#include "transect/matches.hpp"

namespace transect::detail {

/// One page of matches, taken in passes that fit the cache or the card. `Found::queries` is the
/// query that begins the next page. `name` is what an error calls a query. `lowest_items` is
/// written if that is what is wanted.
template <class T, Memory Where>
[[nodiscard]] Found<T, Where> search(IndexState<T>& state, const BasicSegments<T, Where>& queries,
                                     const char* name, const SearchOptions& options,
                                     const Page& page = {}, std::int32_t* lowest_items = nullptr);

}  // namespace transect::detail
