#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "api/query_back_ends.hpp"
#include "transect/matches.hpp"

// A page of matches, taken in passes that fit the cache or the card.
namespace transect::detail {

/// How many queries a page of so many will probably take. Refuses a page that is not among them.
inline std::size_t queries_in(const Page& page, std::size_t queries) {
  if (queries >= std::size_t{1} << 32) {
    throw InvalidInput("a call takes fewer than 2^32 queries, not " + std::to_string(queries));
  }
  if (page.first > queries) {
    throw InvalidInput("a page starts at query " + std::to_string(page.first) + " of " +
                       std::to_string(queries));
  }
  return std::min(queries - page.first, page.limit);
}

/// The parts' arrays as one. Frees each as it goes.
template <Memory Where, class Part, class Array>
Array joined_parts(QueryBackEnds& back_ends, std::vector<Part>& parts, Array Part::* array) {
  if (parts.size() == 1) return std::move(parts[0].*array);
  std::size_t size = 0;
  for (const Part& part : parts) size += (part.*array).size();
  if (size == 0) return {};
  Array whole = allocate<Where, typename Array::value_type>(back_ends.context(), size);
  auto* out = whole.data();
  for (Part& part : parts) {
    const Array items = std::exchange(part.*array, {});
    back_ends.steps<Where>().copy(out, items.data(), items.size() * sizeof *out);
    out += items.size();
  }
  return whole;
}

/// `take(pass)` answers a query on the back end of `Side`. The result's `queries` is the one that
/// begins the next page.
template <Memory Where, Memory Side, class Take>
auto take_page(QueryBackEnds& back_ends, std::size_t queries, const Page& page, const Take& take) {
  using Record = typename decltype(take(Pass{})->records)::value_type;
  using Part = Found<Where, Record>;
  const std::size_t pairs_per_pass = back_ends.steps<Side>().pairs_per_pass();
  // A small page must not cost as much as a large one.
  const std::size_t most_pairs = std::min(pairs_per_pass, std::max<std::size_t>(page.limit, 256));
  // Where matches are few, a GPU's passes may outgrow the page, since each one waits.
  const std::size_t longest_pass =
      std::max<std::size_t>((Side == Memory::host ? most_pairs : pairs_per_pass) / 4, 1);
  // A short first pass shows how many pairs a query has. A GPU would idle through it.
  std::size_t size =
      std::clamp<std::size_t>(most_pairs / 4, 1, Side == Memory::host ? 2048 : longest_pass);
  std::vector<Part> parts;
  Part whole(page.first);
  while (whole.queries < queries) {
    size = std::min(size, queries - whole.queries);
    auto part = take(Pass{static_cast<std::uint32_t>(whole.queries), size,
                          size > 1 ? most_pairs : ~std::size_t{0}, page.limit - whole.count,
                          whole.queries == page.first});
    if (!part) {
      size = (size + 3) / 4;
      continue;
    }
    whole.queries += part->queries;
    whole.count += part->count;
    const bool full = part->queries < size || whole.count > page.limit;
    size = std::clamp<std::size_t>(size * most_pairs / 2 / (part->pairs_held + 1), 1, longest_pass);
    if (part->pairs.size() + part->records.size() != 0) {
      if constexpr (Where == Side) {
        parts.push_back(std::move(*part));
      } else {
        parts.emplace_back().pairs = download(back_ends.context(), part->pairs);
        parts.back().records = download(back_ends.context(), part->records);
      }
    }
    if (full) break;
  }
  whole.pairs = joined_parts<Where>(back_ends, parts, &Part::pairs);
  whole.records = joined_parts<Where>(back_ends, parts, &Part::records);
  return whole;
}

/// `use(segments)` with the segments of a pass in the memory of `Side`. Refuses an invalid one by
/// its `name`, if there is one.
template <Memory Where, Memory Side, class T, class Use>
auto with_pass(QueryBackEnds& back_ends, const SegmentColumns<T>& all, const Pass& pass,
               const char* name, const Use& use) {
  const SegmentColumns<T> segments = all.after(pass.first);
  if (name != nullptr) back_ends.require_valid<Where>(segments, pass.size, name, pass.first);
  if constexpr (Where == Side) {
    return use(segments);
  } else {
    DeviceBuffer<Segment<T>> copy(back_ends.context(), pass.size);
    back_ends.context().state().bus().upload(
        copy.data(), host_column(Segments<T>(segments, pass.size)), pass.size);
    return use(DeviceSegments<T>(copy).columns());
  }
}

/// The same for points.
template <Memory Where, Memory Side, class T, class Use>
auto with_pass(QueryBackEnds& back_ends, const Point<T>* all, const Pass& pass, const char* name,
               const Use& use) {
  const Point<T>* points = all + pass.first;
  if (name != nullptr) back_ends.require_valid<Where>(points, pass.size, name, pass.first);
  if constexpr (Where == Side) {
    return use(points);
  } else {
    const DeviceBuffer<Point<T>> copy = upload(back_ends.context(), std::span(points, pass.size));
    return use(copy.data());
  }
}

/// A page for points or segments in a tree. `ask(index, shapes, pass)` makes the query of a pass.
template <Memory Where, class State, class Shapes, class Ask>
auto search(State& state, Shapes shapes, std::size_t count, const char* name, const Page& page,
            const Ask& ask) {
  const std::size_t expected = queries_in(page, count);
  return state.template run<Where>(
      expected, static_cast<double>(expected * (sizeof shapes[0] + sizeof(Match))),
      [&]<class T, Memory Side>(const Index<T, Side>& index) {
        return take_page<Where, Side>(state, count, page, [&](const Pass& pass) {
          return with_pass<Where, Side>(state, shapes, pass, name, [&](Shapes own) {
            return state.template steps<Side>().answer(ask(index, own, pass));
          });
        });
      });
}

}  // namespace transect::detail
