#include "kernels/index/tree_order.hpp"
#include "kernels/primitives/numbering.hpp"
#include "transect/rules/boxes.hpp"
#include "transect/rules/predicates.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

/// A GPU sorts by every bit of a code, and the CPU only by as many as tell the codes apart.
constexpr int axis_bits = executor_memory == Memory::host ? 31 : 20;
constexpr int code_bits = 2 * axis_bits;
constexpr int query_code_bits = executor_memory == Memory::host ? code_bits : 24;
/// Segments that share a code are coded again at a finer scale, beside the number of their run.
constexpr int finer_code_bits = 34;
constexpr int finer_rounds = 4;
constexpr std::size_t longest_run = 32;

struct Bounds {
  Segment<double> box = rules::empty_box<double>();

  TRANSECT_RULE void add(const Bounds& other) { box = rules::box_round(box, other.box); }
  [[nodiscard]] TRANSECT_RULE double span() const {
    return rules::greater(box.end.x - box.start.x, box.end.y - box.start.y);
  }
};

template <class T>
TRANSECT_RULE Point<double> centre(const Segment<T>& segment) {
  Segment<double> wide = rules::widened(segment);
  return {(wide.start.x + wide.end.x) / 2, (wide.start.y + wide.end.y) / 2};
}

template <class T>
TRANSECT_RULE Point<double> centre(const Point<T>& point) {
  return rules::widened(point);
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
  TRANSECT_RULE explicit Coder(const Bounds& bounds)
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

/// Sets the order from sorted keys, and those gaps that are still 0. A finer round's are below a
/// coarser one's. Reports whether many share a code.
Report take_order(Executor& executor, const Scratch<SortKey>& sorted, int round, TreeOrder& order) {
  constexpr std::size_t reach = 8;
  const int least = 32 + (finer_rounds - round) * finer_code_bits;
  const SortKey* keys = sorted.data();
  const std::size_t size = sorted.size();
  std::uint32_t* numbers = order.numbers.data();
  std::uint8_t* gaps = order.gaps.data();
  Report report(executor);
  std::uint64_t* many_share_a_code = report.slot();
  for_each(executor, size, [=] TRANSECT_STEP(std::size_t i) {
    numbers[i] = static_cast<std::uint32_t>(keys[i].minor);
    const std::uint64_t difference = keys[i].major ^ keys[i > 0 ? i - 1 : 0].major;
    if (round == 0 || gaps[i] == 0) gaps[i] = difference != 0 ? least + highest_bit(difference) : 0;
    if (i >= reach && keys[i].major == keys[i - reach].major) atomic_min(many_share_a_code, 0);
  });
  return report;
}

/// Codes each run of equal codes by its offsets from its first centre. This is what keeps a tight
/// cluster in order, or a whole map beside one stray coordinate. False if no long run has a size.
template <class T>
bool sort_finer(Executor& executor, const Segment<T>* segments, Scratch<SortKey>& sorted,
                const std::uint8_t* gaps) {
  SortKey* keys = sorted.data();
  const std::size_t size = sorted.size();
  const Selection runs(executor, size + 1, [=] TRANSECT_STEP(std::size_t i) {
    return i == 0 || i == size || gaps[i] != 0;
  });
  const std::uint32_t* starts = runs.places();
  Scratch<Point<double>> offset_array = scratch<Point<double>>(executor, size);
  Point<double>* offsets = offset_array.data();
  const std::size_t run_count = fetch(executor, runs.count()) - 1;
  for_each_run(executor, starts, run_count, size,
               [=] TRANSECT_STEP(std::size_t run, std::size_t first, std::size_t last) {
                 const bool is_long = starts[run + 1] - starts[run] > longest_run;
                 const Point<double> origin = centre(segments[keys[starts[run]].minor]);
                 for (std::size_t i = first; i < last; ++i) {
                   const Point<double> at = is_long ? centre(segments[keys[i].minor]) : origin;
                   offsets[i] = {at.x - origin.x, at.y - origin.y};
                 }
               });
  const auto total = fold<Bounds>(executor, size, [=] TRANSECT_STEP(std::size_t i) {
    return Bounds{{offsets[i], offsets[i]}};
  });
  const Bounds bounds = fetch(executor, total.data());
  if (bounds.span() == 0) return false;

  const Coder coder(bounds);
  for_each_run(executor, starts, run_count, size,
               [=] TRANSECT_STEP(std::size_t run, std::size_t first, std::size_t last) {
                 for (std::size_t i = first; i < last; ++i) {
                   const std::uint64_t code = coder.code(offsets[i]);
                   keys[i].major = run << finer_code_bits | code >> (code_bits - finer_code_bits);
                 }
               });
  sort(executor, sorted, {bits_for(run_count) + finer_code_bits});
  return true;
}

/// The numbers of the segments, sorted by so many leading bits of their centres' codes.
template <class Segments>
Scratch<SortKey> sorted_by_code(Executor& executor, Segments segments, std::size_t size, int bits) {
  const auto total = fold<Bounds>(executor, size, [=] TRANSECT_STEP(std::size_t i) {
    return Bounds{{centre(segments[i]), centre(segments[i])}};
  });
  const Bounds* bounds = total.data();
  auto keys = tabulate<SortKey>(executor, size, [=] TRANSECT_STEP(std::size_t i) {
    return SortKey{Coder(*bounds).code(centre(segments[i])) >> (code_bits - bits), i};
  });
  sort(executor, keys, {bits});
  return keys;
}

struct BoundsAndLength {
  Bounds centres;
  double length = 0;

  TRANSECT_RULE void add(const BoundsAndLength& other) {
    centres.add(other.centres);
    length += other.length;
  }
};

/// Sorts walls by cells a little shorter than they are, and within each by the lines that they lie
/// on: a Morton code of the slope and of the distance from the cell's centre.
template <class T>
Scratch<SortKey> sorted_by_line(Executor& executor, const Segment<T>* walls, std::size_t size) {
  constexpr int bits = 31;
  const auto total = fold<BoundsAndLength>(executor, size, [=] TRANSECT_STEP(std::size_t i) {
    const auto [from, to] = rules::widened(walls[i]);
    return BoundsAndLength{{{centre(walls[i]), centre(walls[i])}},
                           std::fabs(to.x - from.x) + std::fabs(to.y - from.y)};
  });
  const BoundsAndLength* all = total.data();
  auto keys = tabulate<SortKey>(executor, size, [=] TRANSECT_STEP(std::size_t i) {
    const double span = all->centres.span();
    const double side =
        rules::greater(0.7 * all->length / static_cast<double>(size), span * 0x1p-15);
    const int line_bits = bits - highest_bit(2 * static_cast<std::uint64_t>(span / side) + 1);
    const Point<double> middle = centre(walls[i]);
    const Point<double> low = all->centres.box.start;
    const Point<double> place{(middle.x - low.x) / side, (middle.y - low.y) / side};
    const Point<double> cell{std::floor(place.x), std::floor(place.y)};

    const auto [from, to] = rules::widened(walls[i]);
    const double run = std::fabs(to.x - from.x);
    const double rise = to.x > from.x ? to.y - from.y : from.y - to.y;
    const double length = rules::greater(run + std::fabs(rise), 0x1p-500);
    const double offset =
        (run * (place.y - cell.y - 0.5) - rise * (place.x - cell.x - 0.5)) / length;
    const auto code = [](double x, double y) {
      return on_even_bits(static_cast<std::uint32_t>(x)) |
             on_even_bits(static_cast<std::uint32_t>(y)) << 1;
    };
    const auto steps = [&](double share) {
      return rules::clamped(share, 0.0, 1.0) * ((1U << line_bits) - 1);
    };
    return SortKey{code(cell.x, cell.y) << 2 * line_bits |
                       code(steps(offset + 0.5), steps((rise / length + 1) / 2)),
                   i};
  });
  sort(executor, keys, {2 * bits});
  return keys;
}

struct Count {
  std::size_t value = 0;

  TRANSECT_RULE void add(const Count& other) { value += other.value; }
};

/// One wall in so many is compared with the next such one.
constexpr std::size_t overlap_stride = 32;

/// How many of those pairs have boxes that share more than half of the larger.
template <class T>
Scratch<Count> count_overlaps(Executor& executor, const Segment<T>* walls, const SortKey* keys,
                              std::size_t pairs) {
  if (pairs == 0) return filled(executor, 1, Count{});
  return fold<Count>(executor, pairs, [=] TRANSECT_STEP(std::size_t i) {
    const auto area = [](Segment<double> box) {
      return rules::greater(box.end.x - box.start.x, 0.0) *
             rules::greater(box.end.y - box.start.y, 0.0);
    };
    const Segment<double> a = rules::rising(rules::widened(walls[keys[i * overlap_stride].minor]));
    const Segment<double> b =
        rules::rising(rules::widened(walls[keys[(i + 1) * overlap_stride].minor]));
    const Segment<double> shared{
        {rules::greater(a.start.x, b.start.x), rules::greater(a.start.y, b.start.y)},
        {rules::lesser(a.end.x, b.end.x), rules::lesser(a.end.y, b.end.y)}};
    return Count{2 * area(shared) > rules::greater(area(a), area(b)) ? 1U : 0U};
  });
}

/// Whether most queries in host memory are far nearer to the next one than to one in the other
/// half.
template <class Shapes>
bool keep_together(Shapes queries, std::size_t size) {
  constexpr std::size_t samples = 32;
  std::size_t near = 0;
  for (std::size_t sample = 0; sample < samples; ++sample) {
    const std::size_t i = size / 2 / samples * sample;
    const auto distance = [&](std::size_t other) {
      const Point<double> p = centre(queries[i]);
      const Point<double> q = centre(queries[other]);
      return std::fabs(p.x - q.x) + std::fabs(p.y - q.y);
    };
    near += 32 * distance(i + 1) <= distance(i + size / 2) ? 1 : 0;
  }
  return 2 * near > samples;
}

}  // namespace

template <class Shapes>
Scratch<std::uint32_t> query_order(Executor& executor, Shapes queries, std::size_t size) {
  // A GPU would have to wait for the answer, which takes about as long as the sort.
  if (size < 256 || (executor_memory == Memory::host && keep_together(queries, size))) {
    return tabulate<std::uint32_t>(executor, size, [] TRANSECT_STEP(std::size_t i) { return i; });
  }
  const Scratch<SortKey> sorted = sorted_by_code(executor, queries, size, query_code_bits);
  const SortKey* keys = sorted.data();
  return tabulate<std::uint32_t>(executor, size,
                                 [=] TRANSECT_STEP(std::size_t i) { return keys[i].minor; });
}

template <class T>
TreeOrder tree_order(Executor& executor, const Segment<T>* segments, std::size_t size,
                     bool of_walls) {
  Scratch<SortKey> keys = sorted_by_code(executor, segments, size, code_bits);
  TreeOrder order{scratch<std::uint32_t>(executor, size), scratch<std::uint8_t>(executor, size),
                  false, false};
  const std::size_t pairs = of_walls ? (size - 1) / overlap_stride : 0;
  const auto [equal, overlaps] =
      fetch_all(executor, take_order(executor, keys, 0, order).slot(),
                count_overlaps(executor, segments, keys.data(), pairs).data());
  order.has_equal_codes = equal != Report::none;
  order.is_slanted = 32 * overlaps.value > pairs;
  const auto take_again = [&](int round) {
    order.has_equal_codes =
        fetch(executor, take_order(executor, keys, round, order).slot()) != Report::none;
  };
  if (order.is_slanted) {
    keys = sorted_by_line(executor, segments, size);
    take_again(0);
  }
  for (int round = 1; order.has_equal_codes && round <= finer_rounds; ++round) {
    if (!sort_finer(executor, segments, keys, order.gaps.data())) break;
    take_again(round);
  }
  return order;
}

template Scratch<std::uint32_t> query_order(Executor&, SegmentColumns<float>, std::size_t);
template Scratch<std::uint32_t> query_order(Executor&, const Point<float>*, std::size_t);
template TreeOrder tree_order(Executor&, const Segment<float>*, std::size_t, bool);
template Scratch<std::uint32_t> query_order(Executor&, SegmentColumns<double>, std::size_t);
template Scratch<std::uint32_t> query_order(Executor&, const Point<double>*, std::size_t);
template TreeOrder tree_order(Executor&, const Segment<double>*, std::size_t, bool);

}  // namespace transect::TRANSECT_EXECUTOR
