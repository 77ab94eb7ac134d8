#pragma once

#include "api/query_back_ends.hpp"

namespace transect::detail {

/// A tree over walls or boxes. Items from the host get one on each back end when it is first used.
template <class T>
class IndexState : public QueryBackEnds {
 public:
  /// Copies the walls, and refuses an invalid one.
  template <Memory Where>
  IndexState(const Context& context, const BasicSegments<T, Where>& walls)
      : QueryBackEnds(context), size_(walls.size()), leaves_(rules::Kind::walls) {
    require_indexable(size_, "walls");
    require_valid<Where>(walls.columns(), size_, "wall");
    index<Where>().items = steps<Where>().answer(PackSegments<T, Where>{walls.columns(), size_});
    build_for<Where>();
  }

  /// Over the rising diagonals of boxes. `queries` is the memory that they will come from.
  IndexState(const Context& context, Buffer<Segment<T>> boxes, Memory queries)
      : QueryBackEnds(context),
        size_(boxes.size()),
        leaves_(rules::Kind::boxes),
        cpu_{std::move(boxes)} {
    queries == Memory::host ? build_for<Memory::host>() : build_for<Memory::device>();
  }

  [[nodiscard]] std::size_t size() const { return size_; }

  /// The walls, in the memory that they came from.
  template <Memory Where>
  [[nodiscard]] const BufferIn<Where, Segment<T>>& items() {
    return index<Where>().items;
  }

  template <Memory Side>
  [[nodiscard]] const Index<T, Side>& on() {
    (Side == Memory::host ? has_cpu_tree_ : has_gpu_tree_).get([&] {
      Index<T, Side>& own = index<Side>();
      if constexpr (Side == Memory::device) {
        if (own.items.size() != size_) own.items = upload(context(), cpu_.items);
      }
      own.tree = steps<Side>().answer(BuildTree<T, Side>{own.items, leaves_});
      return true;
    });
    return index<Side>();
  }

  /// As `QueryBackEnds::run`, with `job(index)`.
  template <Memory Where, class Job>
  auto run(std::size_t queries, double bus_bytes, const Job& job) {
    const double items = has_gpu_tree_.is_made() ? 0 : size_ * sizeof(Segment<T>);
    return QueryBackEnds::run<Where>(queries, bus_bytes + items,
                                     [&]<Memory Side>() { return job(on<Side>()); });
  }

 private:
  template <Memory Side>
  Index<T, Side>& index() {
    if constexpr (Side == Memory::host) {
      return cpu_;
    } else {
      return gpu_;
    }
  }

  /// Building takes about as long for an item as a query does.
  template <Memory Where>
  void build_for() {
    run<Where>(size_, 0, [](const auto&) {});
  }

  std::size_t size_;
  rules::Kind leaves_;
  Index<T, Memory::host> cpu_;
  Index<T, Memory::device> gpu_;
  Lazy<bool> has_cpu_tree_;
  Lazy<bool> has_gpu_tree_;
};

}  // namespace transect::detail
