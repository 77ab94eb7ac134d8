#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "cli/output/destination.hpp"
#include "cli/run/job.hpp"
#include "cli/run/messages.hpp"
#include "transect/matches.hpp"

namespace transect::cli {

/// Streams a result that may be too large for memory: `write` gets each `find(index, page)` in
/// turn.
template <class Index, class Find, class Write>
void for_each_page(Job& job, const OnEachBackend<Index>& index, std::size_t queries,
                   const Destination& destination, const Find& find, const Write& write) {
  Progress progress("searching", destination.is_terminal() ? 0 : queries);
  for (Page page{.limit = job.budget().page_matches()}; page.first < queries;) {
    const auto found = job.query(index, [&](const Index& built) { return find(built, page); });
    job.write([&] { write(found); });
    page.first = found.next;
    progress.advance_to(page.first);
  }
}

/// Of an input that is joined with itself, each pair is wanted once, and no item with itself.
[[nodiscard]] inline std::vector<Match> wanted_pairs(const Matches<>& found, bool with_itself) {
  std::vector<Match> pairs;
  std::ranges::copy_if(found.pairs, std::back_inserter(pairs),
                       [&](const Match& pair) { return !with_itself || pair.query < pair.item; });
  return pairs;
}

}  // namespace transect::cli
