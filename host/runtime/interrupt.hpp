#pragma once

#include <cstddef>
#include <cstdint>

#include "transect/interrupt.hpp"

namespace transect {

/// The scope of the call that this thread is working for, or null.
[[nodiscard]] InterruptScope* current_interrupt_scope();

/// Throws `Interrupted` if that call is to stop. `Workers` does this between ranges, so only a long
/// loop within one range needs to.
void check_interrupt();

/// The same, at every 65,536th step of a loop.
inline void check_interrupt_at(std::size_t step) {
  if (static_cast<std::uint16_t>(step + 1) == 0) [[unlikely]] {
    check_interrupt();
  }
}

/// Makes a worker thread answer to a caller's scope for the length of a task.
class WorkingFor {
 public:
  explicit WorkingFor(InterruptScope* scope);
  ~WorkingFor();
  WorkingFor(const WorkingFor&) = delete;
  WorkingFor& operator=(const WorkingFor&) = delete;

 private:
  InterruptScope* previous_;
};

}  // namespace transect
