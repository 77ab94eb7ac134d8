#include "runtime/interrupt.hpp"

#include <utility>

namespace transect {
namespace {

thread_local InterruptScope* current_scope = nullptr;

}  // namespace

InterruptScope::InterruptScope(std::function<bool()> wanted)
    : wanted_(std::move(wanted)), outer_(std::exchange(current_scope, this)) {}

InterruptScope::~InterruptScope() { current_scope = outer_; }

void InterruptScope::check() {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds interval(50);
  if (std::this_thread::get_id() == owner_ && !stopped_) {
    const Clock::time_point now = Clock::now();
    if (now >= next_question_) {
      // The first check only starts the clock, so a short call never asks.
      const bool started = std::exchange(next_question_, now + interval) != Clock::time_point{};
      if (started && wanted_()) stopped_ = true;
    }
  }
  if (stopped_) throw Interrupted();
}

InterruptScope* current_interrupt_scope() { return current_scope; }

void check_interrupt() {
  if (current_scope != nullptr) current_scope->check();
}

WorkingFor::WorkingFor(InterruptScope* scope) : previous_(std::exchange(current_scope, scope)) {}

WorkingFor::~WorkingFor() { current_scope = previous_; }

}  // namespace transect
