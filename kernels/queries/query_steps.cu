#include "kernels/queries/queries.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

struct __attribute__((may_alias)) AnyWord {
  std::uint32_t bits;
};

void copy_words(Executor& executor, AnyWord* to, const AnyWord* from, std::size_t count) {
  for_each(executor, count, [=] TRANSECT_STEP(std::size_t i) { to[i].bits = from[i].bits; });
}

class SharedSteps : public detail::QuerySteps<executor_memory> {
 public:
  explicit SharedSteps(Executor& executor) : executor_(executor) {}

  [[nodiscard]] std::size_t pairs_per_pass() const override {
    return TRANSECT_EXECUTOR::pairs_per_pass(executor_);
  }

  void copy(void* to, const void* from, std::size_t bytes) const override {
    copy_words(executor_, static_cast<AnyWord*>(to), static_cast<const AnyWord*>(from),
               bytes / sizeof(AnyWord));
  }

 protected:
  Executor& executor_;
};

/// Passes the first query of a list to its file, and inherits the same for the rest.
template <class List>
class Steps : public SharedSteps {
 public:
  using SharedSteps::SharedSteps;
};

template <class Query, class... Rest>
class Steps<detail::AnswersEach<Query, Rest...>> : public Steps<detail::AnswersEach<Rest...>> {
  using Base = Steps<detail::AnswersEach<Rest...>>;

 public:
  using Base::answer;
  using Base::Base;

  typename Query::Result answer(const Query& query) const final {
    return TRANSECT_EXECUTOR::answer(this->executor_, query);
  }
};

}  // namespace

std::unique_ptr<detail::QuerySteps<executor_memory>> query_steps_on(Executor& executor) {
  return std::make_unique<Steps<detail::QuerySteps<executor_memory>>>(executor);
}

}  // namespace transect::TRANSECT_EXECUTOR
