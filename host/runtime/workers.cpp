#include "runtime/workers.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <future>

#include "transect/interrupt.hpp"

namespace transect {
namespace {

/// Runs a range in slices with a check before each. Slices grow while they are quick.
void in_slices(InterruptScope& scope, std::size_t begin, std::size_t end, std::size_t grain,
               const std::function<void(std::size_t, std::size_t)>& body) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds quick(5);
  constexpr std::size_t most_grains = 64;  // Bounds the wait where cheap items turn costly.
  for (std::size_t grains = 1; begin < end;) {
    scope.check();
    const Clock::time_point start = Clock::now();
    const std::size_t last = std::min(begin + grains * grain, end);
    body(begin, last);
    begin = last;
    grains = Clock::now() - start < quick ? std::min(4 * grains, most_grains) : (grains + 1) / 2;
  }
}

}  // namespace

struct Workers::Arena : tbb::task_arena {
  using task_arena::task_arena;
};

Workers::Workers(int threads, InstructionSet instruction_set)
    : threads_(tbb::info::default_concurrency()), instruction_set_(instruction_set) {
  // Without a limit the work joins the caller's arena, if it is in one.
  if (threads > 0 && threads < threads_) {
    threads_ = threads;
    arena_ = std::make_unique<Arena>(threads);
  }
}

Workers::~Workers() = default;

void Workers::run(const std::function<void()>& work) const {
  if (arena_) {
    arena_->execute(work);
  } else {
    work();
  }
  // Within an interrupted task, oneTBB leaves an algorithm unfinished without a word.
  check_interrupt();
}

void Workers::share_out(std::size_t size, std::size_t grain,
                        const std::function<void(std::size_t, std::size_t)>& body) const {
  using Grains = tbb::blocked_range<std::size_t>;
  InterruptScope* const scope = current_interrupt_scope();
  const auto run_range = [&](std::size_t begin, std::size_t end) {
    const WorkingFor caller(scope);
    return scope != nullptr ? in_slices(*scope, begin, end, grain, body) : body(begin, end);
  };
  if (threads_ == 1) return run_range(0, size);
  const Grains all(0, (size + grain - 1) / grain);
  const auto run_grains = [&](const Grains& grains) {
    run_range(grains.begin() * grain, std::min(grains.end() * grain, size));
  };
#ifdef __SANITIZE_THREAD__
  // ThreadSanitizer cannot see how oneTBB's own library orders tasks, and would report them all.
  auto upper = std::async(std::launch::async, run_grains, Grains(all.end() / 2, all.end()));
  if (all.end() > 1) run_grains(Grains(0, all.end() / 2));
  upper.get();
#else
  run([&] { tbb::parallel_for(all, run_grains); });
#endif
}

}  // namespace transect
