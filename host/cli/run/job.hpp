#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "cli/run/first_difference.hpp"
#include "cli/run/memory_budget.hpp"
#include "cli/run/recording.hpp"
#include "cli/run/stopwatch.hpp"
#include "transect/context.hpp"
#include "transect/error.hpp"

namespace transect::cli {

/// The options that every command takes.
struct JobOptions {
  Backend backend = Backend::automatic;
  int threads = 0;
  std::size_t memory = 0;  ///< In bytes; 0 for the default.
  bool quiet = false;
  bool timings = false;
  bool verify = false;
};

template <class Batch>
using Sink = std::function<void(const Batch&)>;

/// An index on the job's back end and, when verifying, the same on the CPU.
template <class Index>
struct OnEachBackend {
  Index own;
  std::optional<Index> cpu_reference;
};

/// One run of a command: where it computes, how much it may hold, and how long each stage took.
class Job {
 public:
  /// Throws `Unavailable` if the options need CUDA and there is none.
  explicit Job(const JobOptions& options);

  /// Each times its stage and gives back what the step returns. The two may run on two threads at
  /// once.
  template <class Step>
  auto read(const Step& step) {
    const Stopwatch stopwatch(read_seconds_);
    return step();
  }
  template <class Step>
  auto write(const Step& step) {
    const Stopwatch stopwatch(write_seconds_);
    return step();
  }

  /// Runs `step(context)`. When verifying, runs it on both back ends and throws if they differ.
  template <class Step>
  auto compute(const Step& step, clockid_t clock = CLOCK_MONOTONIC) {
    const Stopwatch stopwatch(compute_seconds_, clock);
    auto result = step(context_);
    if (cpu_reference_) require_none(first_difference(step(*cpu_reference_), result));
    return result;
  }

  /// Makes an index for `query` with `make(context)`.
  template <class Make>
  auto build(const Make& make) {
    const Stopwatch stopwatch(compute_seconds_);
    OnEachBackend<decltype(make(context_))> index{make(context_), std::nullopt};
    if (cpu_reference_) index.cpu_reference = make(*cpu_reference_);
    return index;
  }

  /// As `compute`, with `step(index)`.
  template <class Index, class Step>
  auto query(const OnEachBackend<Index>& index, const Step& step) {
    return compute([&](const Context& context) {
      return step(&context == &context_ ? index.own : *index.cpu_reference);
    });
  }

  /// As `compute`, for a streaming call, whose waits for reading and writing are not computing.
  template <class Step>
  auto compute_streaming(const Step& step) {
    return compute(step, CLOCK_THREAD_CPUTIME_ID);
  }

  /// Runs `step(context, sink, last_run)`, a streaming call whose batches go on to `output`. When
  /// verifying, a run on the CPU comes first and is kept in `spill_folder` for comparison.
  template <class Batch, class Step>
  void stream(const Step& step, const Sink<Batch>& output,
              const std::filesystem::path& spill_folder) {
    const Stopwatch stopwatch(compute_seconds_, CLOCK_THREAD_CPUTIME_ID);
    std::optional<Recording<Batch>> recording;
    if (cpu_reference_) {
      recording.emplace(spill_folder);
      step(*cpu_reference_, [&](const Batch& batch) { recording->record(batch); }, false);
    }
    const auto sink = [&](const Batch& batch) {
      if (recording) require_none(recording->first_difference(batch));
      write([&] { output(batch); });
    };
    step(context_, sink, true);
    if (recording) require_none(recording->different_length());
  }

  /// Runs `step(context)`, which has no GPU form, and so nothing to be verified against.
  template <class Step>
  auto compute_on_cpu(const Step& step) {
    const Stopwatch stopwatch(compute_seconds_);
    return step(context_);
  }

  /// Calls two readers, at once if the job has the threads, and gives both results.
  template <class First, class Second>
  auto read_both(const First& first, const Second& second) {
    std::pair<decltype(first()), decltype(second())> inputs;
    read([&] {
      for_each(2, [&](std::size_t i) {
        if (i == 0) inputs.first = first();
        if (i == 1) inputs.second = second();
      });
    });
    return inputs;
  }

  /// Runs `step(i)` for each i below `count` on the job's threads. Of the steps that fail, the
  /// lowest one's error is thrown.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& step) const;

  /// Prints the notices and, if asked for, the timings.
  void report() const;

  [[nodiscard]] const JobOptions& options() const { return options_; }
  [[nodiscard]] const Context& context() const { return context_; }
  [[nodiscard]] MemoryBudget budget() const { return MemoryBudget(options_.memory); }

 private:
  void require_none(const std::optional<std::string>& difference);

  JobOptions options_;
  Context context_;
  std::optional<Context> cpu_reference_;
  bool compared_ = false;
  double read_seconds_ = 0;
  double compute_seconds_ = 0;
  double write_seconds_ = 0;
};

}  // namespace transect::cli
