#pragma once

#include <condition_variable>
#include <future>
#include <mutex>
#include <thread>

namespace transect::stream {

/// A thread that does one task at a time while the caller gets on with the next. It is always the
/// same thread, for the sake of libraries that keep state for each.
class Background {
 public:
  Background() : thread_([this](const std::stop_token& stop) { serve(stop); }) {}

  /// Waits for the task before, as `wait` does, and starts this one.
  template <class Task>
  void start(Task task) {
    wait();
    const std::scoped_lock lock(mutex_);
    task_ = std::packaged_task<void()>(std::move(task));
    outcome_ = task_.get_future();
    arrived_.notify_one();
  }

  /// Throws what the latest task threw.
  void wait() {
    if (outcome_.valid()) outcome_.get();
  }

 private:
  void serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (arrived_.wait(lock, stop, [this] { return task_.valid(); })) {
      std::packaged_task<void()> task = std::move(task_);
      lock.unlock();
      task();
      task = {};
      lock.lock();
    }
  }

  std::mutex mutex_;
  std::condition_variable_any arrived_;
  std::packaged_task<void()> task_;
  std::future<void> outcome_;
  std::jthread thread_;  // Last, so that it is joined first.
};

}  // namespace transect::stream
