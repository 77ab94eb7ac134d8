#include "backend/automatic_choice.hpp"

#include <gtest/gtest.h>

#include "backend/context_state.hpp"
#include "support/refusal.hpp"
#include "twin/twin.hpp"

namespace transect::test {
namespace {

using detail::AutomaticChoice;
using detail::Cost;
using detail::LinkSpeed;

constexpr LinkSpeed usual_link{10e9, 20e-6};
constexpr Cost long_job{10, 1e9, 10};

TEST(AutomaticChoice, FollowsTheMeasuredBusAndRoundTrip) {
  const auto pays = [](LinkSpeed link, int threads, Cost cost) {
    return AutomaticChoice(threads, [=] { return link; }).gpu_pays(cost, true);
  };
  EXPECT_TRUE(pays(usual_link, 1, {0.2, 1e9, 1}));
  EXPECT_FALSE(pays(usual_link, 4, {0.2, 1e9, 1}));
  EXPECT_FALSE(pays({1e9, 20e-6}, 1, {0.2, 1e9, 1}));
  EXPECT_TRUE(pays(usual_link, 1, {1e-3, 0, 30}));
  EXPECT_FALSE(pays({10e9, 50e-6}, 1, {1e-3, 0, 30}));
}

TEST(AutomaticChoice, OpensTheGpuOnceAndOnlyWhenThatWouldHavePaid) {
  int openings = 0;
  AutomaticChoice choice(1, [&] { return ++openings, usual_link; });
  for (int call = 0; call < 100'000; ++call) ASSERT_FALSE(choice.gpu_pays({1e-6, 100, 3}, false));
  const Cost tenth_of_a_second{0.1, 1e6, 3};
  for (int call = 0; call < 4; ++call) EXPECT_FALSE(choice.gpu_pays(tenth_of_a_second, false));
  EXPECT_EQ(openings, 0);
  EXPECT_TRUE(choice.gpu_pays(long_job, false));
  EXPECT_TRUE(choice.gpu_pays(tenth_of_a_second, true));
  EXPECT_EQ(openings, 1);
}

TEST(AutomaticChoice, TakesTheCpuWhereTheGpuCannotBeUsed) {
  detail::ContextState state({.threads = 1},
                             [](const ContextOptions&) -> std::shared_ptr<detail::Gpu> {
                               throw Unavailable("the card is too old");
                             });
  EXPECT_EQ(state.choose(long_job), Backend::cpu);
}

TEST(AutomaticChoice, TakesTheCpuAfterAFork) {
  const Context context = twin::context({.threads = 1});
  constexpr Cost endless_job{1e9, 1, 1};
  ASSERT_EQ(context.state().choose(endless_job), Backend::cuda);
  const auto in_child = [&] {
    const bool on_cpu = context.state().choose(endless_job) == Backend::cpu;
    const auto allocate = [&] { return DeviceBuffer<int>(context, 1); };
    std::_Exit(on_cpu && refuses<Unavailable>(allocate, "forked") ? 0 : 1);
  };
  EXPECT_EXIT(in_child(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace transect::test
