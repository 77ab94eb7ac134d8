#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <thread>

#include "transect/error.hpp"

namespace transect {

/// An `InterruptScope` stopped the call. Its output may be partly written.
class Interrupted : public Error {
 public:
  Interrupted() : Error("the call was interrupted") {}
};

/// While it lives, long CPU calls made by this thread ask `wanted()` about 20 times a second, and
/// always on this thread. Once it returns true they throw `Interrupted`. `wanted` must not throw.
///
/// Work stops between items, or within a large polygon. A GPU kernel runs to its end.
class InterruptScope {
 public:
  explicit InterruptScope(std::function<bool()> wanted);
  ~InterruptScope();
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;

  /// Throws `Interrupted` if the call is to stop. Any thread that works for the call may ask.
  void check();

 private:
  std::function<bool()> wanted_;
  InterruptScope* outer_;
  std::thread::id owner_ = std::this_thread::get_id();
  std::chrono::steady_clock::time_point next_question_{};
  std::atomic<bool> stopped_ = false;
};

}  // namespace transect
