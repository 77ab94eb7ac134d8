#include "cpu/workers.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

namespace transect::cpu {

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
}

void Workers::share_out(std::size_t size, std::size_t grain,
                        const std::function<void(std::size_t, std::size_t)>& body) const {
  using Grains = tbb::blocked_range<std::size_t>;
  run([&] {
    tbb::parallel_for(Grains(0, (size + grain - 1) / grain), [&](const Grains& grains) {
      body(grains.begin() * grain, std::min(grains.end() * grain, size));
    });
  });
}

}  // namespace transect::cpu
