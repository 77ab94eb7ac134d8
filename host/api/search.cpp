#include "api/search.hpp"

#include <algorithm>
#include <string>
#include <vector>

namespace transect::detail {
namespace {

/// A search for queries in memory `Where`, on the back end that has memory `Side`.
template <class T, Memory Where, Memory Side>
class Search {
  using Part = Found<T, Where>;

 public:
  Search(IndexState<T>& state, const Built<T, Side>& built, const SearchOptions& options)
      : context_(state.context()),
        home_(*state.template at_home<Where>().steps),
        built_(built),
        options_(options) {}

  Part run(const BasicSegments<T, Where>& queries, const char* name, const Page& page,
           std::int32_t* lowest_items) const {
    // A small page must not cost as much as a large one.
    const std::size_t most_pairs =
        std::min(built_.steps->pairs_per_pass(), std::max<std::size_t>(page.limit, 256));
    // Where matches are few, a GPU's passes may outgrow the page, since each one waits.
    const std::size_t longest_pass = std::max<std::size_t>(
        (Side == Memory::host ? most_pairs : built_.steps->pairs_per_pass()) / 4, 1);
    std::vector<Part> parts;
    Part whole{page.first};
    // A short first pass shows how many pairs a query has. A GPU would idle through it.
    const std::size_t first_pass =
        std::clamp<std::size_t>(most_pairs / 4, 1, Side == Memory::host ? 2048 : longest_pass);
    for (std::size_t size = first_pass; whole.queries < queries.size();) {
      const std::size_t first = whole.queries;
      size = std::min(size, queries.size() - first);
      const SegmentColumns<T> columns = queries.columns().after(first);
      if (!options_.self) require_valid<T, Where>(home_, {columns, size}, name, nullptr, first);
      std::optional<Part> part = take({columns, size, static_cast<std::uint32_t>(first), most_pairs,
                                       page.limit - whole.count, first == page.first});
      if (!part) {
        size = (size + 3) / 4;
        continue;
      }
      whole.queries += part->queries;
      whole.count += part->count;
      const bool full = part->queries < size || whole.count > page.limit;
      size =
          std::clamp<std::size_t>(size * most_pairs / 2 / (part->pairs_held + 1), 1, longest_pass);
      if (options_.wanted == Wanted::lowest_items) {
        append(lowest_items + first, part->lowest_items);
      } else if (part->pairs.size() != 0) {
        parts.push_back(std::move(*part));
      }
      if (full) break;
    }
    whole.pairs = joined(parts, &Part::pairs);
    whole.intersections = joined(parts, &Part::intersections);
    whole.clips = joined(parts, &Part::clips);
    return whole;
  }

 private:
  [[nodiscard]] std::optional<Part> take(Pass<T> pass) const {
    if constexpr (Where == Side) {
      return built_.steps->search(built_.index, options_, pass);
    } else {
      DeviceBuffer<Segment<T>> queries(context_, pass.size);
      context_.state().bus().upload(queries.data(),
                                    host_column(Segments<T>(pass.queries, pass.size)), pass.size);
      pass.queries = DeviceSegments<T>(queries).columns();
      const auto found = built_.steps->search(built_.index, options_, pass);
      if (!found) return std::nullopt;
      return Part{found->queries,
                  found->count,
                  found->pairs_held,
                  download(context_, found->pairs),
                  download(context_, found->intersections),
                  download(context_, found->clips),
                  download(context_, found->lowest_items)};
    }
  }

  template <class Item>
  Item* append(Item* out, const BufferIn<Where, Item>& items) const {
    home_.copy(out, items.data(), items.size() * sizeof(Item));
    return out + items.size();
  }

  /// Frees each part's array as it goes.
  template <class Array>
  Array joined(std::vector<Part>& parts, Array Part::* array) const {
    if (parts.size() == 1) return std::move(parts[0].*array);
    std::size_t size = 0;
    for (const Part& part : parts) size += (part.*array).size();
    if (size == 0) return {};
    Array whole = allocate<Where, typename Array::value_type>(context_, size);
    auto* out = whole.data();
    for (Part& part : parts) out = append(out, std::exchange(part.*array, {}));
    return whole;
  }

  const Context& context_;
  const QuerySteps<T, Where>& home_;
  const Built<T, Side>& built_;
  const SearchOptions& options_;
};

}  // namespace

template <class T, Memory Where>
Found<T, Where> search(IndexState<T>& state, const BasicSegments<T, Where>& queries,
                       const char* name, const SearchOptions& options, const Page& page,
                       std::int32_t* lowest_items) {
  if (queries.size() >= std::size_t{1} << 32) {
    throw InvalidInput("a call takes fewer than 2^32 queries, not " +
                       std::to_string(queries.size()));
  }
  if (page.first > queries.size()) {
    throw InvalidInput("a page starts at query " + std::to_string(page.first) + " of " +
                       std::to_string(queries.size()));
  }
  const std::size_t expected = std::min(queries.size() - page.first, page.limit);
  return state.template run<Where>(
      expected, static_cast<double>(expected * (sizeof(Segment<T>) + sizeof(Match))),
      [&]<Memory Side>(const Built<T, Side>& built) {
        return Search<T, Where, Side>(state, built, options).run(queries, name, page, lowest_items);
      });
}

template Found<float, Memory::host> search(IndexState<float>&, const Segments<float>&, const char*,
                                           const SearchOptions&, const Page&, std::int32_t*);
template Found<double, Memory::host> search(IndexState<double>&, const Segments<double>&,
                                            const char*, const SearchOptions&, const Page&,
                                            std::int32_t*);
template Found<float, Memory::device> search(IndexState<float>&, const DeviceSegments<float>&,
                                             const char*, const SearchOptions&, const Page&,
                                             std::int32_t*);
template Found<double, Memory::device> search(IndexState<double>&, const DeviceSegments<double>&,
                                              const char*, const SearchOptions&, const Page&,
                                              std::int32_t*);

}  // namespace transect::detail
