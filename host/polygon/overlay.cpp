#include <algorithm>
#include <memory>

#include "polygon/box_about.hpp"
#include "polygon/indexed_region.hpp"
#include "polygon/operations.hpp"
#include "polygon/shape_rows.hpp"
#include "polygon/unite.hpp"
#include "runtime/bucket_sort.hpp"

namespace transect::polygon {
namespace {

/// The valid polygons of a layer, with a tree for each large one.
class Layer {
 public:
  Layer(const Workers& workers, const PolygonView& polygons)
      : valid_(valid_rows(workers, polygons)), boxes_(polygons.size()), trees_(polygons.size()) {
    constexpr std::size_t worth_a_tree = 256;
    workers.for_ranges(polygons.size(), 64, [&](std::size_t i, std::size_t last) {
      for (; i < last; ++i) {
        boxes_[i] = box_about(valid_[i].vertices());
        if (size_of(i) < worth_a_tree) continue;
        trees_[i] = std::make_unique<IndexedRegion>(valid_[i], &workers);
      }
    });
  }

  [[nodiscard]] std::size_t size() const { return boxes_.size(); }
  [[nodiscard]] const Rings& operator[](std::size_t i) const { return valid_[i]; }
  [[nodiscard]] const Box& box(std::size_t i) const { return boxes_[i]; }
  [[nodiscard]] std::size_t size_of(std::size_t i) const { return valid_[i].vertices().size(); }

  void append_within(std::size_t i, const Box& box, RingList& out) const {
    trees_[i] ? trees_[i]->append_within(box, out) : polygon::append_within(valid_[i], box, out);
  }

 private:
  ShapeRows valid_;
  Buffer<Box> boxes_;
  std::vector<std::unique_ptr<IndexedRegion>> trees_;
};

class Overlayer {
 public:
  explicit Overlayer(const Workers& workers) : combiner_(workers) {}

  /// The larger polygon is cut short about the smaller one.
  void write_intersection(const Layer& a, std::size_t i, const Layer& b, std::size_t j,
                          PieceList& pieces) {
    if (a.size_of(i) > b.size_of(j)) return write_intersection(b, j, a, i, pieces);
    nearby_.clear();
    b.append_within(j, a.box(i), nearby_);
    combiner_.add(a[i]).add(nearby_.rings(), second_weight).write(Inside::both, pieces);
  }

  /// What is left of polygon i outside those that are paired with it.
  void write_rest(const Layer& a, std::size_t i, const Layer& b, std::span<const RowPair> pairs,
                  std::int64_t RowPair::* other, PieceList& pieces) {
    nearby_.clear();
    for (const RowPair& pair : pairs) b.append_within(pair.*other, a.box(i), nearby_);
    combiner_.add(a[i]).add(nearby_.rings(), second_weight);
    if (combiner_.write_unless_crowded(Inside::first_only, pieces)) return;
    std::vector<Rings> others;
    for (const RowPair& pair : pairs) others.push_back(b[pair.*other]);
    PieceList united;
    unite(combiner_, others, Borders::shared, united);
    combiner_.add(a[i]).add(united.list.rings(), second_weight).write(Inside::first_only, pieces);
  }

 private:
  Combiner combiner_;
  RingList nearby_;
};

std::span<const RowPair> pairs_with(std::span<const RowPair> sorted, std::int64_t RowPair::* key,
                                    std::int64_t row) {
  return std::ranges::equal_range(sorted, row, {}, key);
}

/// The sources of the result's pieces, in order.
Array<RowPair> plan_of(std::span<const RowPair> pairs, std::int64_t a_size, std::int64_t b_size,
                       Overlay how) {
  Array<RowPair> plan;
  for (std::int64_t i = 0; i < a_size; ++i) {
    if (how != Overlay::difference) plan.append(pairs_with(pairs, &RowPair::a, i));
    if (how != Overlay::intersection) plan.push_back({i, none});
  }
  for (std::int64_t j = 0; j < b_size && how == Overlay::union_of; ++j) plan.push_back({none, j});
  return plan;
}

}  // namespace

OverlayPieces overlay(const Workers& workers, const PolygonView& first, const PolygonView& second,
                      std::span<const RowPair> pairs, Overlay how) {
  const Layer a(workers, first);
  const Layer b(workers, second);
  Array<RowPair> by_b;
  if (how == Overlay::union_of) {
    by_b.resize(pairs.size());
    Array<std::size_t> ends(b.size(), 0);
    distribute([&](std::size_t i) { return pairs[i]; }, [](const RowPair& pair) { return pair.b; },
               ends, std::span(by_b));
  }
  const Array<RowPair> plan = plan_of(pairs, std::ssize(a), std::ssize(b), how);
  const auto vertices = [&](std::size_t task) {
    const auto [i, j] = plan[task];
    return i == none   ? b.size_of(j)
           : j == none ? a.size_of(i)
                       : std::min(a.size_of(i), b.size_of(j));
  };
  const auto work = [&](Overlayer& overlayer, PieceList& pieces, std::size_t task) {
    const auto [i, j] = plan[task];
    if (j == none) {
      overlayer.write_rest(a, i, b, pairs_with(pairs, &RowPair::a, i), &RowPair::b, pieces);
    } else if (i == none) {
      overlayer.write_rest(b, j, a, pairs_with(by_b, &RowPair::b, j), &RowPair::a, pieces);
    } else {
      overlayer.write_intersection(a, i, b, j, pieces);
    }
  };
  OverlayPieces pieces{
      concatenate(workers, make_pieces<Overlayer>(workers, plan.size(), vertices, "pair", work)),
      {}};
  pieces.other = Buffer<std::int64_t>(pieces.size());
  for (std::size_t k = 0; k < pieces.size(); ++k) {
    const RowPair& sources = plan[pieces.source[k]];
    pieces.source[k] = sources.a;
    pieces.other[k] = sources.b;
  }
  return pieces;
}

}  // namespace transect::polygon
