#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include "cli/run/first_difference.hpp"
#include "cli/run/stopwatch.hpp"
#include "transect/context.hpp"
#include "transect/error.hpp"

namespace transect::cli {

/// The options that every command takes.
struct JobOptions {
  Backend backend = Backend::automatic;
  int threads = 0;
  std::size_t memory = 0;  ///< In bytes; 0 for no budget.
  bool quiet = false;
  bool timings = false;
  bool verify = false;
};

/// One run of a command: where it computes, how much it may hold, and how long each stage took.
class Job {
 public:
  /// Throws `Unavailable` if the options need CUDA and there is none.
  explicit Job(const JobOptions& options);

  /// Each times its stage and gives back what the step returns.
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
  auto compute(const Step& step) {
    const Stopwatch stopwatch(compute_seconds_);
    auto result = step(context_);
    if (cpu_reference_) {
      if (const auto difference = first_difference(step(*cpu_reference_), result)) {
        throw Error("the back ends differ: " + *difference);
      }
    }
    return result;
  }

  /// Runs two steps, at once if the job has the threads. The first one's error takes precedence.
  void run_both(const std::function<void()>& first, const std::function<void()>& second) const;

  /// Throws `FileError` if data of this size is beyond the budget or the machine's memory.
  void require_memory(const std::string& path, double bytes) const;

  /// Prints the notices and, if asked for, the timings.
  void report() const;

  [[nodiscard]] const Context& context() const { return context_; }

 private:
  JobOptions options_;
  Context context_;
  std::optional<Context> cpu_reference_;
  double read_seconds_ = 0;
  double compute_seconds_ = 0;
  double write_seconds_ = 0;
};

}  // namespace transect::cli
