// A radix sort from the most significant bit. Each range takes its digit from the highest bits in
// which its keys differ, so clustered keys cost few extra passes.
#include <algorithm>
#include <bit>
#include <functional>
#include <vector>

#include "kernels/executor.hpp"
#include "runtime/bucket_sort.hpp"

namespace transect::cpu::steps {
namespace {

constexpr int widest_digit = 11;
/// A range that is worth sharing among threads.
constexpr std::size_t long_range = std::size_t{1} << 15;

struct Digit {
  std::uint64_t SortKey::* part;
  int shift;
  std::size_t values;  ///< 1 if the keys are all the same.

  Digit(const SortKey* keys, std::size_t size) {
    SortKey differing{0, 0};
    for (std::size_t i = 0; i < size; ++i) {
      differing.major |= keys[i].major ^ keys[0].major;
      differing.minor |= keys[i].minor ^ keys[0].minor;
    }
    part = differing.major != 0 ? &SortKey::major : &SortKey::minor;
    const int top = static_cast<int>(std::bit_width(differing.*part));
    const int width = std::min({top, static_cast<int>(std::bit_width(size)) + 1, widest_digit});
    shift = top - width;
    values = std::size_t{1} << width;
  }

  std::size_t operator()(const SortKey& key) const { return key.*part >> shift & (values - 1); }
};

/// Sorts the keys at `from` into `to`, which is either `from` or `spare`. Each call takes off at
/// least six bits, which bounds the recursion.
// NOLINTNEXTLINE(misc-no-recursion)
void sort_range(const Workers& workers, SortKey* from, SortKey* spare, SortKey* to,
                std::size_t size) {
  if (size <= short_range) return sort_by_insertion(from, to, size, std::less());
  const Digit digit(from, size);
  if (digit.values == 1) return sort_by_insertion(from, to, size, std::less());

  // Each share of the keys has its own places in every bucket.
  const std::size_t shares = std::clamp<std::size_t>(size / long_range, 1, workers.threads());
  std::vector<std::size_t> places(shares * digit.values);
  const auto for_shares = [&](const auto& step) {
    workers.for_each(shares, [&](std::size_t share) {
      std::size_t* own = places.data() + share * digit.values;
      const Digit own_digit = digit;
      const SortKey* end = from + size * (share + 1) / shares;
      for (const SortKey* key = from + size * share / shares; key != end; ++key) {
        step(own[own_digit(*key)], *key);
      }
    });
  };
  for_shares([](std::size_t& count, const SortKey&) { ++count; });
  std::vector<std::pair<std::size_t, std::size_t>> long_buckets;
  for (std::size_t value = 0, place = 0; value < digit.values; ++value) {
    const std::size_t start = place;
    for (std::size_t i = value; i < places.size(); i += digit.values) {
      place += std::exchange(places[i], place);
    }
    if (place - start > short_range) long_buckets.emplace_back(start, place);
  }
  for_shares([spare](std::size_t& place, const SortKey& key) { spare[place++] = key; });

  // The short buckets between two long ones are finished together.
  long_buckets.emplace_back(size, size);
  const std::size_t grain = size < long_range ? long_buckets.size() : 1;
  // NOLINTNEXTLINE(misc-no-recursion)
  workers.for_ranges(long_buckets.size(), grain, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      const std::size_t done = i == 0 ? 0 : long_buckets[i - 1].second;
      const auto [start, end] = long_buckets[i];
      sort_by_insertion(spare + done, to + done, start - done, std::less());
      sort_range(workers, spare + start, from + start, to + start, end - start);
    }
  });
}

}  // namespace

void sort(Executor& executor, Scratch<SortKey>& array, SortBits /*bits*/) {
  SortKey* keys = array.data();
  const std::size_t size = array.size();
  if (executor.spill == nullptr) {
    Buffer<SortKey> spare(size);
    return sort_range(executor.workers, keys, spare.data(), keys, size);
  }
  // On disk, a second array and scattered writes would cost more than comparisons do.
  Spill::Pace pace(executor.spill);
  std::sort(keys, keys + size, [&](const SortKey& a, const SortKey& b) {
    pace.step();
    return a < b;
  });
}

}  // namespace transect::cpu::steps
