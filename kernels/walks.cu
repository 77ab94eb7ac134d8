#include "aligned_access.hpp"
#include "device.hpp"
#include "numbering.hpp"
#include "query_steps.hpp"
#include "transect/rules/ray.hpp"
#include "walks.hpp"

namespace transect::TRANSECT_KERNELS {
namespace {

/// Calls `found(item)` for each item from `least` upwards that a query may meet. A walk with times
/// narrower than T may give up, and then returns false.
template <class Time, class T, class Found>
TRANSECT_RULE bool find_items(const Tree<T>& tree, const Segment<T>& query, std::size_t least,
                              const Found& found) {
  rules::Walk<T, tree_width, Time> walk;
  rules::Trail<tree_width> trail;
  walk.begin({query, 0}, trail);
  return walk_through(tree, query, walk, [&](std::uint32_t item) {
    if (item >= least) found(item);
    return true;
  });
}

/// The same, with float32 times first. `restart()` takes back what was found with those.
template <class T, class Found, class Restart>
TRANSECT_RULE void find_all_items(const Tree<T>& tree, const Segment<T>& query, std::size_t least,
                                  const Found& found, const Restart& restart) {
  if (find_items<float>(tree, query, least, found)) return;
  restart();
  find_items<T>(tree, query, least, found);
}

}  // namespace

template <class T>
void cast_rays(Stream& stream, const Tree<T>& tree, const rules::RayBatch<T>& batch) {
  const SegmentReader<T> rays(batch.rays);
  // The exact level has a kernel of its own, or its registers would be taken from every ray.
  for_each(stream, batch.size, [=] TRANSECT_STEP(std::size_t i) {
    rules::cast_alone<rules::Effort::compensated>(tree, batch, i, rays[i]);
  });
  for_each_lean(stream, batch.size, [=] TRANSECT_STEP(std::size_t i) {
    if (batch.is_left_open(i)) rules::cast_alone<rules::Effort::exact>(tree, batch, i, rays[i]);
  });
}

template <class T>
std::optional<Scratch<Match>> list_candidates(Stream& stream, const Tree<T>& tree,
                                              const detail::Pass<T>& pass, bool self,
                                              const std::uint32_t* order) {
  const SegmentReader<T> queries(pass.queries);
  const std::size_t after_first = std::size_t{pass.first} + 1;
  Scratch<std::uint64_t> start_array = filled(stream, pass.size + 1, std::uint64_t{0});
  std::uint64_t* starts = start_array.data();
  for_each(stream, pass.size, [=] TRANSECT_STEP(std::size_t thread) {
    const std::size_t i = order[thread];
    std::uint32_t count = 0;
    find_all_items(
        tree, queries[i], self ? after_first + i : 0, [&](std::uint32_t) { ++count; },
        [&] { count = 0; });
    starts[i] = count;
  });
  prefix_sum(stream, starts, pass.size + 1);
  const std::uint64_t total = fetch(stream, starts + pass.size);
  if (total > pass.effort && pass.size > 1) return std::nullopt;

  Scratch<SortKey> key_array = scratch<SortKey>(stream, total);
  SortKey* keys = key_array.data();
  for_each(stream, pass.size, [=] TRANSECT_STEP(std::size_t thread) {
    const std::size_t i = order[thread];
    if (starts[i] == starts[i + 1]) return;
    std::uint64_t place = starts[i];
    const std::uint64_t end = starts[i + 1];
    const auto write = [&](std::uint32_t item) {
      // A walk that will be taken back may find more than was counted.
      if (place < end) keys[place++] = {i, item};
    };
    find_all_items(tree, queries[i], self ? after_first + i : 0, write, [&] { place = starts[i]; });
  });
  sort(stream, keys, total);
  return tabulate<Match>(stream, total, [=] TRANSECT_STEP(std::size_t i) {
    return Match{static_cast<std::uint32_t>(keys[i].major),
                 static_cast<std::uint32_t>(keys[i].minor)};
  });
}

template void cast_rays(Stream&, const Tree<float>&, const rules::RayBatch<float>&);
template void cast_rays(Stream&, const Tree<double>&, const rules::RayBatch<double>&);
template std::optional<Scratch<Match>> list_candidates(Stream&, const Tree<float>&,
                                                       const detail::Pass<float>&, bool,
                                                       const std::uint32_t*);
template std::optional<Scratch<Match>> list_candidates(Stream&, const Tree<double>&,
                                                       const detail::Pass<double>&, bool,
                                                       const std::uint32_t*);

std::unique_ptr<detail::QuerySteps<float, Memory::device>> Device::query_steps(float /*kind*/) {
  return query_steps_on<float>(*this);
}

std::unique_ptr<detail::QuerySteps<double, Memory::device>> Device::query_steps(double /*kind*/) {
  return query_steps_on<double>(*this);
}

}  // namespace transect::TRANSECT_KERNELS
