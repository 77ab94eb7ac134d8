#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "backend/context_state.hpp"
#include "backend/index.hpp"

namespace transect::detail {

/// An index and the steps that work on it, on one back end.
template <class T, Memory Side>
struct Built {
  Index<T, Side> index;
  std::shared_ptr<QuerySteps<T, Side>> steps;
};

/// What `Walls`, `ConvexIndex` and `PolygonIndex` hold. Shapes from the host get a tree on each
/// back end when it is first used.
template <class T>
class IndexState {
 public:
  /// `size` is the number of walls or polygons; `queries` is the memory that they will come from.
  IndexState(Context context, std::size_t size, IndexedShapes<T, Memory::host> shapes,
             Memory queries);
  IndexState(Context context, IndexedShapes<T, Memory::device> walls);

  [[nodiscard]] const Context& context() const { return context_; }
  [[nodiscard]] std::size_t size() const { return size_; }

  template <Memory Side>
  [[nodiscard]] const Built<T, Side>& on() {
    if constexpr (Side == Memory::host) {
      if (!has_cpu_tree_) build_on_cpu();
      return cpu_;
    } else {
      if (!has_gpu_tree_) build_on_gpu();
      return gpu_;
    }
  }

  /// The shapes and steps for the memory that the shapes came from, which may have no tree yet.
  template <Memory Where>
  [[nodiscard]] const Built<T, Where>& at_home() {
    if constexpr (Where == Memory::host) {
      return cpu_;
    } else {
      return on<Where>();
    }
  }

  /// Runs `job(built)` where the queries lie; for host memory, on the back end that suits so many.
  template <Memory Where, class Job>
  auto run(std::size_t queries, double bus_bytes, const Job& job) {
    ContextState& state = context_.state();
    const auto on_gpu = [&] { return job(on<Memory::device>()); };
    if constexpr (Where == Memory::device) {
      state.use_gpu();
      return on_gpu();
    } else {
      constexpr double seconds_per_query = 60e-9;
      const double shapes = has_gpu_tree_ ? 0 : cpu_.index.items.size() * sizeof(Segment<T>);
      return state.run_host_job(
          {static_cast<double>(queries) * seconds_per_query, bus_bytes + shapes, 15},
          [&] { return job(on<Memory::host>()); }, on_gpu);
    }
  }

 private:
  void build_on_cpu();
  void build_on_gpu();

  Context context_;
  std::size_t size_;
  std::mutex mutex_;
  Built<T, Memory::host> cpu_;
  Built<T, Memory::device> gpu_;
  std::atomic<bool> has_cpu_tree_ = false;
  std::atomic<bool> has_gpu_tree_ = false;
};

/// Refuses more items than a tree can number.
void require_indexable(std::size_t count, const char* items);

[[noreturn]] void refuse_invalid(const char* item, std::size_t number, bool has_start);

/// Refuses the first invalid segment or start parameter, numbering them from `first`.
template <class T, Memory Where>
void require_valid(const QuerySteps<T, Where>& steps, const BasicSegments<T, Where>& segments,
                   const char* item, const T* start = nullptr, std::size_t first = 0) {
  const auto invalid = steps.first_invalid(segments.columns(), segments.size(), start);
  if (invalid) refuse_invalid(item, first + *invalid, start != nullptr);
}

/// Points as segments of no length.
template <Memory Where, class T>
BasicSegments<T, Where> as_segments(const Point<T>* points, std::size_t size) {
  if (size == 0) return {{}, 0};
  const T* first = reinterpret_cast<const T*>(points);
  return {{first, first + 1, first, first + 1, 2}, size};
}

}  // namespace transect::detail
