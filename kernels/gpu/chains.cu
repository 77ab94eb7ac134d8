// List ranking with no wait for the stream, since the size of every list is known beforehand.
//
// A long list is contracted. One node in each group of eight is a leader, and sums up the run of
// nodes from itself to the next leader. The runs are the nodes of a list an eighth as long, which
// is ranked in the same way; each leader then walks its run again to hand out the positions. A
// short list is ranked by pointer jumping.
#include "kernels/contours/chains.hpp"
#include "kernels/primitives/numbering.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

/// A walk ends at each node with a chance of one in so many, whatever the list's order.
constexpr std::uint32_t group_size = 8;
/// How many pointers a thread follows in a round of jumping.
constexpr std::uint32_t hops_per_round = 16;
/// Four rounds go twice round a loop of so many nodes.
constexpr std::size_t longest_short_list = std::size_t{1} << 15;

/// Consecutive nodes of the original list.
struct alignas(16) Run {
  std::uint32_t length;
  std::uint32_t highest;
  std::uint32_t first;  ///< As in a `Link`: a head if there is one, or else the lowest node.
  std::uint32_t first_at;

  [[nodiscard]] TRANSECT_RULE bool has_head() const { return first < loop_flag; }

  TRANSECT_RULE void append(const Run& after) {
    if (after.first < first) {
      first = after.first;
      first_at = length + after.first_at;
    }
    highest = rules::greater(highest, after.highest);
    length += after.length;
  }

  /// Of the run's start, once it is a whole chain.
  [[nodiscard]] TRANSECT_RULE Link link() const {
    return {highest, first_at > 0 ? length - first_at : 0, length, first};
  }
};

enum Mark : std::uint8_t { head, follower, walked };

struct List {
  std::uint32_t size;
  const std::uint32_t* next;
  const Run* runs;             ///< Null in the original list,
  const std::uint8_t* origin;  ///< where these marks tell the heads.

  [[nodiscard]] TRANSECT_RULE Run run(std::uint32_t node) const {
    if (runs != nullptr) return runs[node];
    return {1, node, origin[node] == head ? node : node | loop_flag, 0};
  }
  /// For a node that is known to have a predecessor.
  [[nodiscard]] TRANSECT_RULE Run later_run(std::uint32_t node) const {
    return runs != nullptr ? runs[node] : Run{1, node, node | loop_flag, 0};
  }

  /// Chosen by a hash, so that no regular order of the nodes keeps missing the leaders.
  [[nodiscard]] TRANSECT_RULE std::uint32_t leader_of(std::uint32_t group) const {
    std::uint32_t hash = group * 0x9e3779b1U;
    hash = (hash ^ hash >> 15) * 0x85ebca6bU;
    return rules::lesser(group * group_size + (hash >> 16) % group_size, size - 1);
  }
  [[nodiscard]] TRANSECT_RULE bool ends_run(std::uint32_t node) const {
    return node == no_node || node == leader_of(node / group_size);
  }

  /// Gives positions to so many original nodes, from a node on.
  TRANSECT_RULE void hand_out(std::uint32_t node, Link link, std::uint32_t count,
                              Link* links) const {
    for (; count > 0; node = next[node]) {
      links[node] = link;
      const std::uint32_t length = later_run(node).length;
      count -= length;
      link.position += length;
      link.position -= link.position >= link.length ? link.length : 0;
    }
  }
};

/// What a node has seen of its chain so far.
struct Reach {
  enum End : std::uint32_t { open, tail, lap };

  Run run;
  std::uint32_t node;  ///< The next one while the end is open; or the chain's tail.
  End end;

  TRANSECT_RULE void append(const Reach& after) {
    const std::uint32_t to_first = run.length + after.run.first_at;
    const bool meets_first_again = after.run.first == run.first;
    run.append(after.run);
    node = after.node;
    end = meets_first_again ? lap : after.end;
    if (end == lap) run.length = after.end == lap ? after.run.length : to_first - run.first_at;
  }
};

Scratch<Link> rank_by_jumping(Executor& executor, List list) {
  Scratch<Reach> reached;
  Scratch<Run> whole_chains = scratch<Run>(executor, list.size);
  Run* at_tail = whole_chains.data();
  for (std::size_t reach = 1; reach < std::size_t{2} * list.size; reach *= hops_per_round) {
    const Reach* before = reached.data();
    reached = tabulate<Reach>(executor, list.size, [=] TRANSECT_STEP(std::size_t i) {
      const auto reach_of = [&](std::uint32_t node) {
        if (before != nullptr) return before[node];
        const bool is_tail = list.next[node] == no_node;
        return Reach{list.run(node), is_tail ? node : list.next[node],
                     is_tail ? Reach::tail : Reach::open};
      };
      Reach all = reach_of(static_cast<std::uint32_t>(i));
      for (std::uint32_t hop = 1; hop < hops_per_round && all.end == Reach::open; ++hop) {
        all.append(reach_of(all.node));
      }
      if (all.end == Reach::tail && all.run.has_head()) at_tail[all.node] = all.run;
      return all;
    });
  }
  const Reach* ends = reached.data();
  return tabulate<Link>(executor, list.size, [=] TRANSECT_STEP(std::size_t i) {
    const Reach all = ends[i];
    if (all.end == Reach::lap) return all.run.link();
    Link link = at_tail[all.node].link();
    link.position = link.length - all.run.length;
    return link;
  });
}

/// `marks` has a byte for each node, none of them `walked`.
Scratch<Link> rank_list(Executor& executor, List list, std::uint8_t* marks) {
  if (list.size <= longest_short_list) return rank_by_jumping(executor, list);
  const std::uint32_t groups = (list.size + group_size - 1) / group_size;
  auto short_next_buffer = scratch<std::uint32_t>(executor, groups);
  auto short_runs_buffer = scratch<Run>(executor, groups);
  auto short_marks_buffer = scratch<std::uint8_t>(executor, groups);
  auto start_buffer = scratch<std::uint32_t>(executor, groups);
  std::uint32_t* short_next = short_next_buffer.data();
  Run* short_runs = short_runs_buffer.data();
  std::uint8_t* short_marks = short_marks_buffer.data();
  std::uint32_t* starts = start_buffer.data();
  for_each(executor, groups, [=] TRANSECT_STEP(std::size_t group) {
    std::uint32_t node = list.leader_of(static_cast<std::uint32_t>(group));
    starts[group] = node;
    Run run = list.run(node);
    for (marks[node] = walked; !list.ends_run(node = list.next[node]); marks[node] = walked) {
      run.append(list.later_run(node));
    }
    short_runs[group] = run;
    short_next[group] = node == no_node ? no_node : node / group_size;
    short_marks[group] = follower;
  });

  // That leaves the nodes before a chain's first leader, which its head adds to that leader's run,
  // and chains without any leader, which their head or lowest node ranks.
  auto buffer = scratch<Link>(executor, list.size);
  Link* links = buffer.data();
  for_each(executor, list.size, [=] TRANSECT_STEP(std::size_t i) {
    if (marks[i] == walked) return;
    const auto start = static_cast<std::uint32_t>(i);
    Run run = list.run(start);
    std::uint32_t node = list.next[start];
    for (; !list.ends_run(node) && node != start; node = list.next[node]) {
      if (node < start && !run.has_head()) return;
      run.append(list.later_run(node));
    }
    if (node == start || (node == no_node && run.has_head())) {
      list.hand_out(start, run.link(), run.length, links);
    } else if (run.has_head()) {
      run.append(short_runs[node / group_size]);
      short_runs[node / group_size] = run;
      starts[node / group_size] = start;
    }
  });

  const Scratch<Link> short_links_buffer =
      rank_list(executor, {groups, short_next, short_runs, nullptr}, short_marks);
  const Link* short_links = short_links_buffer.data();
  for_each(executor, groups, [=] TRANSECT_STEP(std::size_t group) {
    list.hand_out(starts[group], short_links[group], short_runs[group].length, links);
  });
  return buffer;
}

}  // namespace

Scratch<Link> rank_chains(Executor& executor, const std::uint32_t* next, std::size_t size) {
  Scratch<std::uint8_t> buffer = filled<std::uint8_t>(executor, size, head);
  std::uint8_t* marks = buffer.data();
  for_each(executor, size, [=] TRANSECT_STEP(std::size_t node) {
    if (next[node] != no_node) marks[next[node]] = follower;
  });
  return rank_list(executor, {static_cast<std::uint32_t>(size), next, nullptr, marks}, marks);
}

}  // namespace transect::TRANSECT_EXECUTOR
