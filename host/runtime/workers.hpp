#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "runtime/interrupt.hpp"
#include "transect/context.hpp"

namespace transect {

/// The threads and the instruction set that a context's CPU work runs on.
class Workers {
 public:
  /// At most `threads` threads; 0 for all cores.
  Workers(int threads, InstructionSet instruction_set);
  ~Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  [[nodiscard]] int threads() const { return threads_; }
  [[nodiscard]] InstructionSet instruction_set() const { return instruction_set_; }

  /// Calls `work()` so that oneTBB algorithms within it keep to these threads.
  void run(const std::function<void()>& work) const;

  /// Calls `body(begin, end)` on ranges that cover [0, size) and start at multiples of `grain`.
  /// An `InterruptScope` can stop it before any range.
  template <class Body>
  void for_ranges(std::size_t size, std::size_t grain, const Body& body) const {
    if (size <= grain) {
      check_interrupt();
      body(std::size_t{0}, size);
    } else {
      share_out(size, grain, std::cref(body));
    }
  }

  /// Calls `body(i)` for each i in [0, size), each being worth a task of its own.
  template <class Body>
  void for_each(std::size_t size, const Body& body) const {
    for_ranges(size, 1, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) body(i);
    });
  }

 private:
  struct Arena;

  void share_out(std::size_t size, std::size_t grain,
                 const std::function<void(std::size_t, std::size_t)>& body) const;

  int threads_;
  InstructionSet instruction_set_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace transect
