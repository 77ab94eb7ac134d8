#include "numbering.hpp"
#include "transect/rules/boxes.hpp"
#include "transect/rules/predicates.hpp"
#include "tree_order.hpp"

namespace transect::TRANSECT_KERNELS {
namespace {

constexpr int axis_bits = 31;
constexpr int code_bits = 2 * axis_bits;
/// Segments that share a code are coded again at a finer scale, beside the number of their run.
constexpr int finer_code_bits = 34;
constexpr int finer_rounds = 4;
constexpr std::size_t longest_run = 32;

struct Bounds {
  Segment<double> box = rules::empty_box<double>();

  TRANSECT_RULE void add(const Bounds& other) { box = rules::box_round(box, other.box); }
  [[nodiscard]] double span() const {
    return rules::greater(box.end.x - box.start.x, box.end.y - box.start.y);
  }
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

/// Morton codes: the bits of a cell's column and row, interleaved.
class Coder {
 public:
  explicit Coder(const Bounds& bounds)
      : low_(bounds.box.start), scale_(bounds.span() > 0 ? last_cell / bounds.span() : 0) {}

  [[nodiscard]] TRANSECT_RULE std::uint64_t code(const Point<double>& place) const {
    return on_even_bits(cell(place.x - low_.x)) | on_even_bits(cell(place.y - low_.y)) << 1;
  }

 private:
  static constexpr double last_cell = (1U << axis_bits) - 1;

  [[nodiscard]] TRANSECT_RULE std::uint64_t cell(double offset) const {
    return static_cast<std::int32_t>(rules::clamped(offset * scale_, 0.0, +last_cell));
  }

  Point<double> low_;
  double scale_;
};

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
      stream, size + 1,
      [=] TRANSECT_STEP(std::size_t i) { return i == 0 || i == size || gaps[i] != 0; });
  const std::uint32_t* starts = runs.data();
  Scratch<Point<double>> offset_array = scratch<Point<double>>(stream, size);
  Point<double>* offsets = offset_array.data();
  const std::size_t run_count = runs.size() - 1;
  for_each_run(stream, starts, run_count, size,
               [=] TRANSECT_STEP(std::size_t run, std::size_t first, std::size_t last) {
                 const bool is_long = starts[run + 1] - starts[run] > longest_run;
                 const Point<double> origin = centre(segments[keys[starts[run]].minor]);
                 for (std::size_t i = first; i < last; ++i) {
                   const Point<double> at = is_long ? centre(segments[keys[i].minor]) : origin;
                   offsets[i] = {at.x - origin.x, at.y - origin.y};
                 }
               });
  const auto bounds = fold<Bounds>(
      stream, size, [=] TRANSECT_STEP(std::size_t i) { return Bounds{{offsets[i], offsets[i]}}; });
  if (bounds.span() == 0) return false;

  const Coder coder(bounds);
  for_each_run(stream, starts, run_count, size,
               [=] TRANSECT_STEP(std::size_t run, std::size_t first, std::size_t last) {
                 for (std::size_t i = first; i < last; ++i) {
                   const std::uint64_t code = coder.code(offsets[i]);
                   keys[i].major = run << finer_code_bits | code >> (code_bits - finer_code_bits);
                 }
               });
  return true;
}

template <class Segments>
Scratch<SortKey> coded(Stream& stream, Segments segments, std::size_t size) {
  const Coder coder(fold<Bounds>(stream, size, [=] TRANSECT_STEP(std::size_t i) {
    return Bounds{{centre(segments[i]), centre(segments[i])}};
  }));
  return tabulate<SortKey>(stream, size, [=] TRANSECT_STEP(std::size_t i) {
    return SortKey{coder.code(centre(segments[i])), i};
  });
}

Scratch<std::uint32_t> numbers_of(Stream& stream, const SortKey* keys, std::size_t size) {
  return tabulate<std::uint32_t>(stream, size,
                                 [=] TRANSECT_STEP(std::size_t i) { return keys[i].minor; });
}

struct Tally {
  int count = 0;

  TRANSECT_RULE void add(const Tally& other) { count += other.count; }
};

/// Whether most queries are far nearer to the next one than to one in the other half.
template <class T>
bool keep_together(Stream& stream, SegmentColumns<T> queries, std::size_t size) {
  constexpr int samples = 32;
  const auto tally = fold<Tally>(stream, samples, [=] TRANSECT_STEP(std::size_t sample) {
    const std::size_t i = size / 2 / samples * sample;
    const auto distance = [&](std::size_t other) {
      const Point<double> p = centre(queries[i]);
      const Point<double> q = centre(queries[other]);
      return std::fabs(p.x - q.x) + std::fabs(p.y - q.y);
    };
    return Tally{32 * distance(i + 1) <= distance(i + size / 2) ? 1 : 0};
  });
  return 2 * tally.count > samples;
}

}  // namespace

template <class T>
Scratch<std::uint32_t> query_order(Stream& stream, const SegmentColumns<T>& queries,
                                   std::size_t size) {
  if (size < 256 || keep_together(stream, queries, size)) {
    return tabulate<std::uint32_t>(stream, size, [] TRANSECT_STEP(std::size_t i) { return i; });
  }
  Scratch<SortKey> keys = coded(stream, queries, size);
  sort(stream, keys.data(), size);
  return numbers_of(stream, keys.data(), size);
}

template <class T>
TreeOrder tree_order(Stream& stream, const Segment<T>* segments, std::size_t size) {
  Scratch<SortKey> key_array = coded(stream, segments, size);
  SortKey* keys = key_array.data();
  TreeOrder order{};
  order.gaps = filled(stream, size, std::uint8_t{0});
  std::uint8_t* gaps = order.gaps.data();
  sort_round(stream, keys, gaps, size, 0);

  order.crowded = has_crowds(stream, keys, size);
  for (int round = 1; order.crowded && round <= finer_rounds; ++round) {
    if (!code_finer(stream, segments, keys, gaps, size)) break;
    sort_round(stream, keys, gaps, size, round);
    order.crowded = has_crowds(stream, keys, size);
  }
  order.numbers = numbers_of(stream, keys, size);
  return order;
}

template Scratch<std::uint32_t> query_order(Stream&, const SegmentColumns<float>&, std::size_t);
template Scratch<std::uint32_t> query_order(Stream&, const SegmentColumns<double>&, std::size_t);
template TreeOrder tree_order(Stream&, const Segment<float>*, std::size_t);
template TreeOrder tree_order(Stream&, const Segment<double>*, std::size_t);

}  // namespace transect::TRANSECT_KERNELS
