#pragma once

#include <ctime>

namespace transect::cli {

/// Adds the length of its own life, by the given clock, to a count of seconds.
class Stopwatch {
 public:
  explicit Stopwatch(double& seconds, clockid_t clock = CLOCK_MONOTONIC)
      : seconds_(seconds), clock_(clock) {}
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;
  ~Stopwatch() { seconds_ += now() - start_; }

 private:
  [[nodiscard]] double now() const {
    timespec time{};
    clock_gettime(clock_, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
  }

  double& seconds_;
  clockid_t clock_;
  double start_ = now();
};

}  // namespace transect::cli
