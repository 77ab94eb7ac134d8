#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>

#include "api/query_limits.hpp"
#include "backend/context_state.hpp"
#include "backend/query_steps.hpp"
#include "cpu/queries.hpp"

namespace transect::detail {

/// A value that is made when it is first used, from any thread. A failure may be tried again.
template <class Value>
class Lazy {
 public:
  template <class Make>
  const Value& get(const Make& make) {
    if (!is_made_) {
      const std::scoped_lock lock(mutex_);
      if (!is_made_) value_.emplace(make());
      is_made_ = true;
    }
    return *value_;
  }
  [[nodiscard]] bool is_made() const { return is_made_; }

 private:
  std::mutex mutex_;
  std::optional<Value> value_;
  std::atomic<bool> is_made_ = false;
};

/// The query steps of a context's two back ends, and the choice between them. In the API, `Where`
/// is the memory of a call's arrays, and `Side` that of the back end which runs it.
class QueryBackEnds {
 public:
  explicit QueryBackEnds(Context context)
      : context_(std::move(context)), cpu_(cpu::query_steps(context_.state().workers())) {}

  [[nodiscard]] const Context& context() const { return context_; }

  template <Memory Side>
  [[nodiscard]] const QuerySteps<Side>& steps() {
    if constexpr (Side == Memory::host) {
      return *cpu_;
    } else {
      return *gpu_.get([&] { return context_.state().gpu()->query_steps(); });
    }
  }

  /// Runs `job<Side>()` where the queries lie; for host memory, on the back end that suits so many.
  template <Memory Where, class Job>
  auto run(std::size_t queries, double bus_bytes, const Job& job) {
    const auto on_gpu = [&] { return job.template operator()<Memory::device>(); };
    if constexpr (Where == Memory::device) {
      context_.state().use_gpu();
      return on_gpu();
    } else {
      constexpr double seconds_per_query = 60e-9;
      return context_.state().run_host_job(
          {static_cast<double>(queries) * seconds_per_query, bus_bytes, 15},
          [&] { return job.template operator()<Memory::host>(); }, on_gpu);
    }
  }

  /// Refuses the first invalid one, calling it `item` and numbering them from `first`.
  template <Memory Where, class T>
  void require_valid(const SegmentColumns<T>& segments, std::size_t size, const char* item,
                     std::size_t first = 0) {
    const auto invalid = steps<Where>().answer(CheckSegments<T, Where>{segments, size});
    if (invalid) refuse_invalid(item, first + *invalid);
  }
  template <Memory Where, class T>
  void require_valid(const Point<T>* points, std::size_t size, const char* item,
                     std::size_t first = 0) {
    const auto invalid = steps<Where>().answer(CheckPoints<T, Where>{points, size});
    if (invalid) refuse_invalid(item, first + *invalid);
  }

 private:
  Context context_;
  std::shared_ptr<QuerySteps<Memory::host>> cpu_;
  Lazy<std::unique_ptr<QuerySteps<Memory::device>>> gpu_;
};

}  // namespace transect::detail
