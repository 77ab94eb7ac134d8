// Where the order of items does not matter, a group of queries goes down the tree together. Every
// loop runs over many of them without a branch, and blocks are fetched a level ahead.
#include <atomic>
#include <bit>
#include <numeric>
#include <vector>

#include "prefetch.hpp"
#include "walks.hpp"

namespace transect::cpu::steps {
namespace {

using rules::Branch;
using rules::Kind;

constexpr std::size_t group_size = 256;

struct Visit {
  std::uint32_t query;  ///< Within the group.
  Branch to;
};

/// Grows without writing.
class VisitStack {
 public:
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const Visit* data() const { return visits_.data(); }

  /// Makes room for so many more, and returns where they go.
  Visit* reserve(std::size_t more) {
    if (size_ + more > visits_.size()) {
      Buffer<Visit> larger(2 * (size_ + more));
      std::copy_n(visits_.data(), size_, larger.data());
      visits_ = std::move(larger);
    }
    return visits_.data() + size_;
  }
  void end_at(const Visit* end) { size_ = end - data(); }

 private:
  Buffer<Visit> visits_;
  std::size_t size_ = 0;
};

template <class T>
class Descent {
 public:
  Descent(const Tree<T>& tree, const detail::Pass<T>& pass, bool self)
      : tree_(tree), pass_(pass), self_(self) {}

  /// Finds the candidates of a group of queries, unless there are more than `most`.
  bool run(std::size_t first, std::size_t count, std::size_t most) {
    first_ = first;
    items_.end_at(items_.data());
    VisitStack& roots = rules::kind_of(tree_.root) == Kind::boxes ? boxes_ : walls_;
    Visit* out = roots.reserve(count);
    for (std::uint32_t i = 0; i < count; ++i) {
      probes_[i] = {pass_.queries[first + i], 0};
      *out++ = {i, tree_.root};
    }
    roots.end_at(out);
    while (boxes_.size() + walls_.size() != 0 && items_.size() <= most) {
      if (boxes_.size() != 0 && walls_.size() < 2 * group_size) {
        open<Kind::boxes>(boxes_);
      } else {
        open<Kind::walls>(walls_);
      }
    }
    return items_.size() <= most;
  }

  /// What was found, by a counting sort on the queries and then by item.
  [[nodiscard]] Buffer<Match> sorted(std::size_t count) const {
    const std::span<const Visit> items(items_.data(), items_.size());
    std::size_t ends[group_size + 1];
    std::fill_n(ends, count + 1, 0);
    for (const Visit& visit : items) ++ends[visit.query + 1];
    std::partial_sum(ends, ends + count, ends);
    Buffer<Match> pairs(items.size());
    for (const Visit& visit : items) {
      pairs[ends[visit.query]++] = {static_cast<std::uint32_t>(first_ + visit.query),
                                    rules::index_of(visit.to)};
    }
    // Most queries are in order already, so only those are looked at that show a fall.
    for (std::size_t i = 1; i < pairs.size(); ++i) {
      if ((pairs[i].query != pairs[i - 1].query) | (pairs[i].item >= pairs[i - 1].item)) continue;
      const std::size_t query = pairs[i].query - first_;
      i = ends[query];
      std::ranges::sort(pairs.begin() + (query != 0 ? ends[query - 1] : 0), pairs.begin() + i, {},
                        &Match::item);
    }
    return pairs;
  }

 private:
  struct Opened {
    const Branch* branches;
    std::uint32_t query;
    std::uint32_t lanes;  ///< A bit for each that is still to be followed.
  };

  template <Kind Lanes>
  [[nodiscard]] std::uint32_t lanes_met(const Block<T>& block, std::uint32_t query) const {
    const Branch own = rules::branch(Kind::item, pass_.first + first_ + query);
    const Branch highest_left_out = self_ ? own : rules::no_branch;
    const rules::Probe<T>& probe = probes_[query];
    std::uint32_t lanes = 0;
    TRANSECT_LANES
    for (int lane = 0; lane < tree_width; ++lane) {
      rules::Approach<T> approach = probe.template approach<Lanes>(block[lane]);
      bool met = approach.may_meet & (approach.entry <= probe.end);
      if constexpr (Lanes == Kind::walls) met &= block.branches[lane] > highest_left_out;
      lanes |= static_cast<std::uint32_t>(met) << lane;
    }
    return lanes;
  }

  /// Opens the blocks at the top of a stack.
  template <Kind Lanes>
  void open(VisitStack& stack) {
    const std::size_t taken = rules::lesser(stack.size(), 2 * group_size);
    const Visit* visits = stack.data() + stack.size() - taken;
    Opened opened[2 * group_size];
    for (std::size_t i = 0; i < taken; ++i) {
      constexpr std::size_t ahead = 8;
      prefetch(tree_.blocks[rules::index_of(visits[rules::lesser(i + ahead, taken - 1)].to)]);
      const Block<T>& block = tree_.blocks[rules::index_of(visits[i].to)];
      opened[i] = {block.branches, visits[i].query, lanes_met<Lanes>(block, visits[i].query)};
    }
    stack.end_at(visits);

    // Each round follows one lane of every block that has any left.
    for (std::size_t left = without_empty(opened, taken); left != 0;) {
      Visit* boxes = boxes_.reserve(left);
      Visit* walls = walls_.reserve(left);
      Visit* items = items_.reserve(left);
      std::size_t kept = 0;
      for (std::size_t i = 0; i < left; ++i) {
        Opened block = opened[i];
        const Visit visit{block.query, block.branches[std::countr_zero(block.lanes)]};
        if constexpr (Lanes == Kind::walls) {
          *items++ = visit;
        } else {
          *boxes = *walls = *items = visit;
          boxes += rules::kind_of(visit.to) == Kind::boxes ? 1 : 0;
          walls += rules::kind_of(visit.to) == Kind::walls ? 1 : 0;
          items += rules::kind_of(visit.to) == Kind::item ? 1 : 0;
        }
        block.lanes &= block.lanes - 1;
        opened[kept] = block;
        kept += block.lanes != 0 ? 1 : 0;
      }
      boxes_.end_at(boxes);
      walls_.end_at(walls);
      items_.end_at(items);
      left = kept;
    }
  }

  static std::size_t without_empty(Opened* opened, std::size_t count) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const Opened block = opened[i];
      opened[kept] = block;
      kept += block.lanes != 0 ? 1 : 0;
    }
    return kept;
  }

  Tree<T> tree_;
  const detail::Pass<T>& pass_;
  bool self_;
  std::size_t first_ = 0;
  rules::Probe<T> probes_[group_size];
  VisitStack boxes_;
  VisitStack walls_;
  VisitStack items_;
};

}  // namespace

template <class T>
std::optional<Scratch<Match>> list_candidates(Stream& stream, const Tree<T>& tree,
                                              const detail::Pass<T>& pass, bool self) {
  if (tree.root == rules::no_branch) return Scratch<Match>();
  const Workers& workers = stream.workers;
  const std::size_t per_group =
      std::clamp<std::size_t>(pass.size / workers.threads(), 1, group_size);
  const std::size_t most = pass.size > 1 ? pass.effort : ~std::size_t{0};
  std::vector<Buffer<Match>> groups((pass.size + per_group - 1) / per_group);
  std::atomic<std::size_t> total = 0;
  workers.for_ranges(groups.size(), 1, [&](std::size_t begin, std::size_t end) {
    vectorised(workers.instruction_set(), [&] {
      Descent<T> descent(tree, pass, self);
      for (std::size_t group = begin; group < end && total <= most; ++group) {
        const std::size_t count = std::min(per_group, pass.size - group * per_group);
        const bool fits = descent.run(group * per_group, count, most);
        if (fits) groups[group] = descent.sorted(count);
        total += fits ? groups[group].size() : most + 1;
      }
    });
  });
  if (total > most) return std::nullopt;

  Scratch<Match> pairs = scratch<Match>(stream, total);
  Match* out = pairs.data();
  for (const Buffer<Match>& group : groups) out = std::ranges::copy(group, out).out;
  return pairs;
}

template std::optional<Scratch<Match>> list_candidates(Stream&, const Tree<float>&,
                                                       const detail::Pass<float>&, bool);
template std::optional<Scratch<Match>> list_candidates(Stream&, const Tree<double>&,
                                                       const detail::Pass<double>&, bool);

}  // namespace transect::cpu::steps
