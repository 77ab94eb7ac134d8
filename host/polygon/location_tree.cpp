// The top of the tree is divided level by level, until there is a subtree for each of many tasks.
// Those are built depth first, each in arrays of its own, which are then laid end to end.
#include "polygon/location_tree.hpp"

#include <algorithm>
#include <deque>
#include <vector>

#include "polygon/box_about.hpp"
#include "polygon/location_cells.hpp"

namespace transect::polygon {
namespace {

using rules::CellLink;

/// What a point in the cell costs, in edges. Each run lies elsewhere in memory.
std::size_t cost_of(const Cell& cell) { return cell.edges + 16 * cell.runs.size(); }

/// Smaller leaves gain less in a query than they take to build.
constexpr std::size_t leaf_cost = 320;
/// Ends the division round a point where many edges meet.
constexpr int deepest_cell = 64;
constexpr std::size_t edges_per_task = 1 << 14;

/// The bytes that a cell needs as a leaf.
std::size_t bytes_of(const Cell& cell) {
  return sizeof(rules::Leaf) + cell.borders * sizeof(rules::Border) +
         cell.runs.size() * sizeof(rules::EdgeRun) + cell.covers.size() * sizeof(rules::Cover);
}

/// What a cell has from the cells round it.
struct Ancestry {
  std::size_t spare_bytes;  ///< That its subtree may take beyond `bytes_of` the cell.
  int depth = 0;
  std::uint32_t cover = rules::no_cover;
  std::uint32_t lowest_cover = rules::no_polygon;
};

struct Division {
  std::optional<Divider> divider;  ///< None for a leaf.
  std::array<Cell, 2> halves;
  std::size_t spare_bytes[2];

  /// Long edges go into both halves, so a cell is divided only as far as its spare bytes allow.
  void make(const Vertex* vertices, bool even_odd, const Cell& cell, const Ancestry& ancestry) {
    const bool is_leaf = cost_of(cell) <= leaf_cost || ancestry.depth == deepest_cell;
    divider = is_leaf ? std::nullopt : choose_divider(vertices, cell);
    if (!divider) return;
    if (cell.edges >= edges_per_task) check_interrupt();
    divide(vertices, even_odd, cell, *divider, halves);
    const std::size_t allowed =
        ancestry.spare_bytes + bytes_of(cell) - cell.covers.size() * sizeof(rules::Cover);
    const std::size_t needed = sizeof(rules::Split) + bytes_of(halves[0]) + bytes_of(halves[1]);
    if (needed > allowed) return divider.reset();
    const double share = static_cast<double>(cost_of(halves[0])) /
                         static_cast<double>(cost_of(halves[0]) + cost_of(halves[1]) + 1);
    spare_bytes[0] = static_cast<std::size_t>(static_cast<double>(allowed - needed) * share);
    spare_bytes[1] = allowed - needed - spare_bytes[0];
  }
};

/// A part of the tree, whose links are to its own arrays, or to the covers of the top.
struct TreePart {
  Array<rules::Split> splits;
  Array<rules::Leaf> leaves;
  Array<rules::Border> borders;
  Array<rules::EdgeRun> runs;
  Array<rules::Cover> covers;
  std::uint32_t top_covers = 0;  ///< Its own covers are numbered after these.

  CellLink add_leaf(const Vertex* vertices, bool even_odd, const Cell& cell,
                    const Ancestry& ancestry) {
    const auto first_border = static_cast<std::uint32_t>(borders.size());
    for (const PolygonRun *first = cell.runs.begin(), *last = first; last != cell.runs.end();
         first = last) {
      const auto first_run = static_cast<std::uint32_t>(runs.size());
      for (; last != cell.runs.end() && last->polygon == first->polygon; ++last) {
        runs.push_back({last->first, last->last});
      }
      borders.push_back(border_of(vertices, even_odd, cell.box, {first, last}));
      borders.back().first_run = first_run;
    }
    leaves.push_back({cell.box, first_border, static_cast<std::uint32_t>(borders.size()),
                      ancestry.cover, ancestry.lowest_cover});
    return CellLink::to(CellLink::leaf, leaves.size() - 1);
  }

  CellLink add_split(Divider divider) {
    splits.push_back({divider.at, {}});
    return CellLink::to(divider.axis, splits.size() - 1);
  }

  /// Lists the covers of one half.
  Ancestry descend(Ancestry ancestry, const Division& division, int side) {
    for (const std::uint32_t polygon : division.halves[side].covers) {
      covers.push_back({polygon, ancestry.cover});
      ancestry.cover = top_covers + covers.size() - 1;
      ancestry.lowest_cover = std::min(ancestry.lowest_cover, polygon);
    }
    ancestry.spare_bytes = division.spare_bytes[side];
    ++ancestry.depth;
    return ancestry;
  }
};

struct Subtree {
  Cell cell;
  Ancestry ancestry;
  std::uint32_t parent = 0;  ///< The split of the top that it hangs from, unless it is the root.
  int side = 0;
};

class LocationTreeBuilder {
 public:
  LocationTreeBuilder(const Workers& workers, const Vertex* vertices, bool even_odd)
      : workers_(workers), vertices_(vertices) {
    tree_.even_odd = even_odd;
  }

  detail::LocationArrays<Memory::host> build(Subtree whole) {
    tree_.bounds = whole.cell.box;
    top_.add_leaf(vertices_, tree_.even_odd, {}, {});
    divide_top(std::move(whole));
    std::vector<TreePart> parts(subtrees_.size());
    std::vector<CellLink> roots(subtrees_.size());
    workers_.for_each(subtrees_.size(), [&](std::size_t i) {
      std::deque<Division> divisions;
      parts[i].top_covers = top_.covers.size();
      const Cell cell = std::move(subtrees_[i].cell);
      roots[i] = grow(parts[i], cell, subtrees_[i].ancestry, divisions, 0);
    });
    join(parts, roots);
    return std::move(tree_);
  }

 private:
  /// Where a part's arrays begin in the tree's.
  struct Starts {
    std::uint32_t splits = 0;
    std::uint32_t leaves = 0;
    std::uint32_t borders = 0;
    std::uint32_t runs = 0;
    std::uint32_t covers = 0;

    [[nodiscard]] Starts after(const TreePart& part) const {
      const auto sum = [](std::uint32_t start, const auto& array) {
        return static_cast<std::uint32_t>(start + array.size());
      };
      return {sum(splits, part.splits), sum(leaves, part.leaves), sum(borders, part.borders),
              sum(runs, part.runs), sum(covers, part.covers)};
    }
    [[nodiscard]] CellLink moved(CellLink link) const {
      return CellLink::to(link.kind(),
                          link.index() + (link.kind() == CellLink::leaf ? leaves : splits));
    }
  };

  CellLink& link_to(const Subtree& subtree) {
    return subtree.ancestry.depth == 0 ? tree_.root
                                       : top_.splits[subtree.parent].halves[subtree.side];
  }

  void divide_top(Subtree whole) {
    const std::size_t largest_task =
        std::max(edges_per_task, whole.cell.edges / (16 * workers_.threads()));
    std::vector<Subtree> level;
    const auto queue = [&](Subtree subtree) {
      (subtree.cell.edges > largest_task ? level : subtrees_).push_back(std::move(subtree));
    };
    for (queue(std::move(whole)); !level.empty();) {
      const std::vector<Subtree> parents = std::exchange(level, {});
      std::vector<Division> divisions(parents.size());
      workers_.for_each(parents.size(), [&](std::size_t i) {
        divisions[i].make(vertices_, tree_.even_odd, parents[i].cell, parents[i].ancestry);
      });
      for (std::size_t i = 0; i < parents.size(); ++i) {
        const auto& [cell, ancestry, parent, parents_side] = parents[i];
        Division& division = divisions[i];
        const CellLink link = division.divider
                                  ? top_.add_split(*division.divider)
                                  : top_.add_leaf(vertices_, tree_.even_odd, cell, ancestry);
        link_to(parents[i]) = link;
        for (int side = 0; division.divider && side < 2; ++side) {
          const Ancestry own = top_.descend(ancestry, division, side);
          queue({std::move(division.halves[side]), own, link.index(), side});
        }
      }
    }
  }

  /// `divisions` is scratch memory for each level of the subtree.
  CellLink grow(TreePart& part, const Cell& cell, const Ancestry& ancestry,
                std::deque<Division>& divisions, std::size_t level) const {
    Division& division = level < divisions.size() ? divisions[level] : divisions.emplace_back();
    division.make(vertices_, tree_.even_odd, cell, ancestry);
    if (!division.divider) return part.add_leaf(vertices_, tree_.even_odd, cell, ancestry);
    const CellLink link = part.add_split(*division.divider);
    for (int side = 0; side < 2; ++side) {
      const CellLink half = grow(part, division.halves[side],
                                 part.descend(ancestry, division, side), divisions, level + 1);
      part.splits[link.index()].halves[side] = half;
    }
    return link;
  }

  void join(std::vector<TreePart>& parts, const std::vector<CellLink>& roots) {
    std::vector<Starts> starts{Starts{}.after(top_)};
    for (std::size_t i = 0; i < parts.size(); ++i) {
      link_to(subtrees_[i]) = starts[i].moved(roots[i]);
      starts.push_back(starts[i].after(parts[i]));
    }
    tree_.splits = Buffer<rules::Split>(starts.back().splits);
    tree_.leaves = Buffer<rules::Leaf>(starts.back().leaves);
    tree_.borders = Buffer<rules::Border>(starts.back().borders + 1);
    tree_.borders[starts.back().borders] = {{}, 0, 0, 0, 0, starts.back().runs};
    tree_.runs = Buffer<rules::EdgeRun>(starts.back().runs);
    tree_.covers = Buffer<rules::Cover>(starts.back().covers);
    place(top_, {});
    workers_.for_each(parts.size(),
                      [&](std::size_t i) { place(std::exchange(parts[i], {}), starts[i]); });
  }

  void place(const TreePart& part, const Starts& starts) {
    const auto moved_cover = [&](std::uint32_t cover) {
      const bool is_own = cover != rules::no_cover && cover >= part.top_covers;
      return is_own ? cover - part.top_covers + starts.covers : cover;
    };
    std::ranges::transform(part.splits, tree_.splits.data() + starts.splits,
                           [&](rules::Split split) {
                             for (CellLink& half : split.halves) half = starts.moved(half);
                             return split;
                           });
    std::ranges::transform(part.leaves, tree_.leaves.data() + starts.leaves, [&](rules::Leaf leaf) {
      return rules::Leaf{leaf.cell, leaf.first_border + starts.borders,
                         leaf.last_border + starts.borders, moved_cover(leaf.cover),
                         leaf.lowest_cover};
    });
    std::ranges::transform(part.borders, tree_.borders.data() + starts.borders,
                           [&](rules::Border border) {
                             border.first_run += starts.runs;
                             return border;
                           });
    std::ranges::copy(part.runs, tree_.runs.data() + starts.runs);
    std::ranges::transform(
        part.covers, tree_.covers.data() + starts.covers,
        [&](rules::Cover cover) { return rules::Cover{cover.polygon, moved_cover(cover.next)}; });
  }

  const Workers& workers_;
  const Vertex* vertices_;
  detail::LocationArrays<Memory::host> tree_;
  TreePart top_;
  std::vector<Subtree> subtrees_;
};

/// In proportion to the input, with a floor that gives a few long edges room to be divided.
std::size_t spare_bytes_for(std::size_t edges, std::size_t rings) {
  constexpr std::size_t floor = 8 << 20;
  // Links and runs are numbered in 30 and 32 bits.
  constexpr std::size_t ceiling = std::size_t{1} << 34;
  return std::min(20 * edges + 96 * rings + std::min(floor, 1024 * edges), ceiling);
}

Cell cell_about(Path vertices, std::span<const rules::Chain> rings) {
  Cell cell{box_about(Path()), {}, 0, 0, {}};
  cell.runs.reserve(rings.size());
  for (const rules::Chain& ring : rings) {
    if (ring.first == ring.last) continue;
    const Box box = box_about(vertices.subspan(ring.first, ring.last - ring.first));
    cell.box = {std::min(cell.box.x0, box.x0), std::min(cell.box.y0, box.y0),
                std::max(cell.box.x1, box.x1), std::max(cell.box.y1, box.y1)};
    cell.edges += ring.last - ring.first;
    cell.borders += cell.runs.empty() || cell.runs.back().polygon != ring.shape ? 1 : 0;
    cell.runs.push_back({ring.first, ring.last, ring.shape, 0});
  }
  return cell;
}

}  // namespace

detail::LocationArrays<Memory::host> build_location_tree(const Workers& workers, Path vertices,
                                                         std::span<const rules::Chain> rings,
                                                         bool even_odd) {
  Subtree whole{cell_about(vertices, rings), {}};
  whole.ancestry.spare_bytes = spare_bytes_for(whole.cell.edges, whole.cell.runs.size());
  return LocationTreeBuilder(workers, vertices.data(), even_odd).build(std::move(whole));
}

}  // namespace transect::polygon
