#pragma once

#include <algorithm>
#include <cstddef>
#include <string>

#include "cli/number_text.hpp"
#include "cli/output/text_stream.hpp"
#include "cli/run/job.hpp"

namespace transect::cli {

/// Times a step of the demo, the allocation of its result included.
class Rate {
 public:
  /// Gives the result of `step(context)`, which is verified if the job asks for that.
  template <class Step>
  auto measure(Job& job, const Step& step) {
    auto result = timed([&] { return job.compute(step); });
    // A GPU's first run includes starting it.
    backend_ = job.context().last_backend();
    for (int run = 1; run < most_runs && (spent_ < enough_seconds || backend_ == Backend::cuda);
         ++run) {
      timed([&] { return step(job.context()); });
    }
    return result;
  }

  /// Such as "1.2 ms on cpu".
  [[nodiscard]] std::string time_text() const {
    return rounded_text(1000 * best_, 1) + " ms on " + std::string(name(backend_));
  }

  /// Prints the best time, and the rate of so many items.
  void print_as(const std::string& work, std::size_t items, const std::string& unit) const {
    const double rate = static_cast<double>(items) / best_;
    const double shown = rate / (rate < 1e6 ? 1e3 : 1e6);
    print(work + ": " + time_text() + ", " + rounded_text(shown, shown < 100 ? 1 : 0) +
          (rate < 1e6 ? " thousand " : " million ") + unit + " a second\n");
  }

 private:
  static constexpr int most_runs = 5;
  static constexpr double enough_seconds = 0.3;

  template <class Run>
  auto timed(const Run& run) {
    const double before = spent_;
    auto result = [&] {
      const Stopwatch stopwatch(spent_);
      return run();
    }();
    best_ = before == 0 ? spent_ : std::min(best_, spent_ - before);
    return result;
  }

  double best_ = 0;
  double spent_ = 0;
  Backend backend_ = Backend::cpu;
};

}  // namespace transect::cli
