// One ray alone leaves the processor waiting: each step needs the result of the last, and which
// kind comes next cannot be predicted. So many rays are under way at once, queued by their next
// step.
#include <cstring>

#include "prefetch.hpp"
#include "transect/rules/ray.hpp"
#include "walks.hpp"

namespace transect::cpu::steps {
namespace {

using rules::Branch;
using rules::Kind;

template <class T>
class Wavefront {
 public:
  Wavefront(const Tree<T>& tree, const rules::RayBatch<T>& batch) : tree_(tree), batch_(batch) {}

  void run(std::size_t first, std::size_t last) {
    std::uint8_t started[lanes];
    std::size_t under_way = 0;
    for (; under_way < lanes && first < last; ++under_way) {
      started[under_way] = under_way;
      begin(under_way, first++);
    }
    enqueue(started, under_way);

    while (under_way != 0) {
      advance<Kind::way_back>(
          [&](auto& cast, Branch) { return cast.walk().go_back(tree_.blocks); });
      advance<Kind::boxes>([&](auto& cast, Branch to) {
        return cast.walk().template open<Kind::boxes>(tree_.blocks, to);
      });
      advance<Kind::walls>([&](auto& cast, Branch to) {
        return cast.walk().template open<Kind::walls>(tree_.blocks, to);
      });
      advance<Kind::item>([&](auto& cast, Branch to) {
        return cast.visit(batch_, tree_, rules::index_of(to)) ? cast.walk().onwards()
                                                              : rules::no_branch;
      });

      const std::size_t ended = take(Kind::end, started);
      const std::size_t fresh = rules::lesser(ended, last - first);
      for (std::size_t i = 0; i < ended; ++i) casts_[started[i]].finish(batch_, rays_[started[i]]);
      for (std::size_t i = 0; i < fresh; ++i) begin(started[i], first++);
      enqueue(started, fresh);
      under_way -= ended - fresh;
    }
  }

 private:
  /// Enough for long loops over each queue, while the walks stay in the first-level cache.
  static constexpr std::size_t lanes = 64;
  static constexpr int kinds = 5;

  static int queue_of(Kind kind) { return static_cast<int>(kind) + 1; }

  void begin(std::size_t lane, std::size_t ray) {
    casts_[lane].begin(batch_, ray, batch_.rays[ray]);
    rays_[lane] = ray;
    next_[lane] = tree_.root;
  }

  std::size_t take(Kind kind, std::uint8_t* taken) {
    std::memcpy(taken, queues_[queue_of(kind)], lanes);
    const int shift = 8 * queue_of(kind);
    const std::size_t count = lengths_ >> shift & 0xff;
    lengths_ -= std::uint64_t{count} << shift;
    return count;
  }

  void enqueue(const std::uint8_t* moved, std::size_t count) {
    std::uint64_t lengths = lengths_;
    for (std::size_t i = 0; i < count; ++i) {
      const int queue = queue_of(rules::kind_of(next_[moved[i]]));
      queues_[queue][lengths >> 8 * queue & 0xff] = moved[i];
      lengths += std::uint64_t{1} << 8 * queue;
    }
    lengths_ = lengths;
  }

  template <Kind Which, class Step>
  void advance(const Step& step) {
    std::uint8_t taken[lanes];
    const std::size_t count = take(Which, taken);
    for (std::size_t i = 0; i < count; ++i) {
      next_[taken[i]] = step(casts_[taken[i]], next_[taken[i]]);
    }
    enqueue(taken, count);
  }

  Tree<T> tree_;
  rules::RayBatch<T> batch_;
  rules::Cast<T, tree_width> casts_[lanes];
  std::size_t rays_[lanes];
  Branch next_[lanes];
  std::uint8_t queues_[kinds][lanes]{};
  std::uint64_t lengths_ = 0;  ///< Of the queues, a byte each, so that they stay in one register.
};

}  // namespace

template <class T>
void cast_rays(Stream& stream, const Tree<T>& tree, const rules::RayBatch<T>& batch) {
  for_ranges(stream, batch.size, [&](std::size_t first, std::size_t last) {
    Wavefront<T>(tree, batch).run(first, last);
  });
}

template void cast_rays(Stream&, const Tree<float>&, const rules::RayBatch<float>&);
template void cast_rays(Stream&, const Tree<double>&, const rules::RayBatch<double>&);

}  // namespace transect::cpu::steps
