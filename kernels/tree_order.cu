// Morton codes with bits for size, after Vinkler, Bittner and Havran, "Extended Morton Codes for
// High Performance Bounding Volume Hierarchy Construction". A long wall so parts from its short
// neighbours near the root, and does not widen their boxes.
#include "numbering.hpp"
#include "transect/rules/tree.hpp"
#include "tree_order.hpp"

namespace transect::TRANSECT_KERNELS {
namespace {

using rules::greater;
using rules::item_limit;
using rules::lesser;

/// A code has groups of one bit for size and three for each axis.
constexpr int code_groups = 9;
constexpr int axis_bits = 3 * code_groups;
constexpr int code_bits = 7 * code_groups;
/// Segments that share a code are coded again at a finer scale, beside the number of their run.
constexpr int finer_code_bits = 35;
constexpr int finer_rounds = 4;
constexpr std::size_t longest_run = 32;

struct Bounds {
  Point<double> low{rules::largest<double>, rules::largest<double>};
  Point<double> high{-rules::largest<double>, -rules::largest<double>};

  TRANSECT_RULE void add(const Bounds& other) {
    low = {lesser(low.x, other.low.x), lesser(low.y, other.low.y)};
    high = {greater(high.x, other.high.x), greater(high.y, other.high.y)};
  }
  [[nodiscard]] double span() const { return greater(high.x - low.x, high.y - low.y); }
};

template <class T>
TRANSECT_RULE Point<double> centre(const Segment<T>& segment) {
  Segment<double> wide = rules::widened(segment);
  return {(wide.start.x + wide.end.x) / 2, (wide.start.y + wide.end.y) / 2};
}

TRANSECT_RULE std::uint64_t on_even_bits(std::uint64_t bits) {
  bits = (bits | bits << 16) & 0x0000ffff0000ffff;
  bits = (bits | bits << 8) & 0x00ff00ff00ff00ff;
  bits = (bits | bits << 4) & 0x0f0f0f0f0f0f0f0f;
  bits = (bits | bits << 2) & 0x3333333333333333;
  return (bits | bits << 1) & 0x5555555555555555;
}

class Coder {
 public:
  explicit Coder(const Bounds& bounds)
      : low_(bounds.low), scale_(bounds.span() > 0 ? last_cell / bounds.span() : 0) {}

  template <class T>
  [[nodiscard]] TRANSECT_RULE std::uint64_t code(const Point<double>& place,
                                                 const Segment<T>& segment) const {
    Segment<double> wide = rules::widened(segment);
    const double extent = scale_ * greater(std::fabs(wide.end.x - wide.start.x),
                                           std::fabs(wide.end.y - wide.start.y));
    const std::uint64_t morton =
        on_even_bits(cell(place.x - low_.x)) | on_even_bits(cell(place.y - low_.y)) << 1;
    std::uint64_t bits = 0;
    TRANSECT_UNROLL
    for (int group = 0; group < code_groups; ++group) {
      // Long: half as wide as the cell that this group divides.
      const std::uint64_t is_long = extent >= static_cast<double>(4 << 3 * group) ? 64 : 0;
      bits |= (is_long | (morton >> 6 * group & 63)) << 7 * group;
    }
    return bits;
  }

 private:
  static constexpr double last_cell = (1 << axis_bits) - 1;

  [[nodiscard]] TRANSECT_RULE std::uint64_t cell(double offset) const {
    return static_cast<std::int32_t>(rules::clamped(offset * scale_, 0.0, +last_cell));
  }

  Point<double> low_;
  double scale_;
};

/// The minor part of a key: a hash, which brings twins together, and then the segment's number.
template <class T>
TRANSECT_RULE std::uint64_t tagged(const Segment<T>& segment, std::size_t number) {
  Segment<double> wide = rules::widened(segment);
  const auto mixed = [](std::uint64_t hash, double coordinate) {
    return (hash ^ hash >> 32 ^ rules::bits_of(coordinate)) * 0x9e3779b97f4a7c15;
  };
  const std::uint64_t hash =
      mixed(mixed(mixed(mixed(0, wide.start.x), wide.start.y), wide.end.x), wide.end.y);
  return hash / item_limit * item_limit + number;
}

TRANSECT_RULE std::uint32_t number_of(const SortKey& key) { return key.minor % item_limit; }

/// Sorts the keys, and sets the gaps that are still 0. A finer round's are below a coarser one's.
void sort_round(Stream& stream, SortKey* keys, std::uint8_t* gaps, std::size_t size, int round) {
  sort(stream, keys, size);
  const int least = 32 + (finer_rounds - round) * finer_code_bits;
  for_each(stream, size - 1, [=] TRANSECT_STEP(std::size_t i) {
    const std::uint64_t difference = keys[i].major ^ keys[i + 1].major;
    if (difference != 0 && gaps[i + 1] == 0) gaps[i + 1] = least + highest_bit(difference);
  });
}

bool has_crowds(Stream& stream, const SortKey* keys, std::size_t size) {
  constexpr std::size_t reach = 8;
  if (size <= reach) return false;
  Report report(stream);
  std::uint64_t* crowd = report.slot();
  for_each(stream, size - reach, [=] TRANSECT_STEP(std::size_t i) {
    if (keys[i].major == keys[i + reach].major) atomic_min(crowd, 0);
  });
  return report.read(stream) != Report::none;
}

/// Codes each run of equal codes by its offsets from its first centre. This is what keeps a tight
/// cluster in order, or a whole map beside one stray coordinate. False if no long run has a size.
template <class T>
bool code_finer(Stream& stream, const Segment<T>* segments, SortKey* keys, const std::uint8_t* gaps,
                std::size_t size) {
  const Scratch<std::uint32_t> runs = places<std::uint32_t>(
      stream, size + 1, [=] TRANSECT_STEP(std::size_t i) { return i % size == 0 || gaps[i] != 0; });
  const std::uint32_t* starts = runs.data();
  Scratch<Point<double>> offset_array = scratch<Point<double>>(stream, size);
  Point<double>* offsets = offset_array.data();
  const std::size_t run_count = runs.size() - 1;
  for_each_run(stream, starts, run_count, size,
               [=] TRANSECT_STEP(std::size_t run, std::size_t first, std::size_t last) {
                 const bool is_long = starts[run + 1] - starts[run] > longest_run;
                 const Point<double> origin = centre(segments[number_of(keys[starts[run]])]);
                 for (std::size_t i = first; i < last; ++i) {
                   const Point<double> at = is_long ? centre(segments[number_of(keys[i])]) : origin;
                   offsets[i] = {at.x - origin.x, at.y - origin.y};
                 }
               });
  const auto bounds = fold<Bounds>(
      stream, size, [=] TRANSECT_STEP(std::size_t i) { return Bounds{offsets[i], offsets[i]}; });
  if (bounds.span() == 0) return false;

  const Coder coder(bounds);
  for_each_run(stream, starts, run_count, size,
               [=] TRANSECT_STEP(std::size_t run, std::size_t first, std::size_t last) {
                 for (std::size_t i = first; i < last; ++i) {
                   const std::uint64_t code = coder.code(offsets[i], segments[number_of(keys[i])]);
                   keys[i].major = run << finer_code_bits | code >> (code_bits - finer_code_bits);
                 }
               });
  return true;
}

template <class T>
TreeOrder merged(Stream& stream, const Segment<T>* segments, TreeOrder all) {
  const std::size_t size = all.items.size();
  const std::uint32_t* members = all.items.data();
  const std::uint8_t* gaps = all.gaps.data();
  Scratch<std::uint32_t> sets =
      places<std::uint32_t>(stream, size + 1, [=] TRANSECT_STEP(std::size_t i) {
        if (i % size == 0 || gaps[i] != 0 || members[i] < members[i - 1]) return true;
        const Segment<T> one = segments[members[i - 1]];
        const Segment<T> other = segments[members[i]];
        return !(one.start == other.start && one.end == other.end);
      });
  const std::size_t count = sets.size() - 1;
  if (count == size) return all;
  const std::uint32_t* starts = sets.data();
  return {tabulate<std::uint32_t>(stream, count,
                                  [=] TRANSECT_STEP(std::size_t set) {
                                    return starts[set + 1] - starts[set] == 1
                                               ? members[starts[set]]
                                               : rules::Twins::flag + set;
                                  }),
          tabulate<std::uint8_t>(stream, count,
                                 [=] TRANSECT_STEP(std::size_t set) { return gaps[starts[set]]; }),
          std::move(sets), std::move(all.items)};
}

}  // namespace

template <class T>
TreeOrder tree_order(Stream& stream, const Segment<T>* segments, std::size_t size,
                     bool merge_twins) {
  const Coder coder(fold<Bounds>(stream, size, [=] TRANSECT_STEP(std::size_t i) {
    return Bounds{centre(segments[i]), centre(segments[i])};
  }));
  Scratch<SortKey> key_array = tabulate<SortKey>(stream, size, [=] TRANSECT_STEP(std::size_t i) {
    return SortKey{coder.code(centre(segments[i]), segments[i]), tagged(segments[i], i)};
  });
  SortKey* keys = key_array.data();
  TreeOrder order;
  order.gaps = filled(stream, size, std::uint8_t{0});
  std::uint8_t* gaps = order.gaps.data();
  sort_round(stream, keys, gaps, size, 0);

  const bool crowded = has_crowds(stream, keys, size);
  for (int round = 1; crowded && round <= finer_rounds; ++round) {
    if (!code_finer(stream, segments, keys, gaps, size)) break;
    sort_round(stream, keys, gaps, size, round);
  }
  order.items = tabulate<std::uint32_t>(
      stream, size, [=] TRANSECT_STEP(std::size_t i) { return number_of(keys[i]); });
  if (crowded && merge_twins) return merged(stream, segments, std::move(order));
  return order;
}

template TreeOrder tree_order(Stream&, const Segment<float>*, std::size_t, bool);
template TreeOrder tree_order(Stream&, const Segment<double>*, std::size_t, bool);

}  // namespace transect::TRANSECT_KERNELS
