#include "bench/survey.hpp"

#include <gtest/gtest.h>

#include "bench/operations.hpp"
#include "twin/twin.hpp"

namespace transect::test {
namespace {

using bench::Comparison;
using bench::Results;

Results run_on_twin(const std::string& only) {
  // With no seconds to spend, each row runs twice and each series has only its first size.
  return run_rows(bench::Processors{Context::cpu(), twin::context()}, {.only = only, .seconds = 0});
}

TEST(Survey, ComparesEveryOperationBetweenTheProcessors) {
  bench::add_survey_rows();
  const Results results = run_on_twin("@1000/");
  EXPECT_EQ(results.failures(), std::vector<std::string>{});
  EXPECT_EQ(results.series().size(), 21);
  for (const Comparison& comparison : results.comparisons) EXPECT_EQ(comparison.rows.size(), 4);
  EXPECT_NE(summary(results).find("On all 21 inputs, the GPU gave the same bytes"),
            std::string::npos);
}

TEST(Survey, ReportsOneWrongByteFromTheGpu) {
  add_rows(bench::pairs<float>("planted", 100, bench::Ends::random),
           [](const Context& context, const auto& input) {
             auto out = bench::run_classify(context, input);
             if constexpr (std::is_same_v<decltype(out), Buffer<Relation>>) {
               if (context.last_backend() == Backend::cuda) out[99] = Relation{0x7f};
             }
             return out;
           });
  const Results results = run_on_twin("");
  const std::string failure = "planted/gpu-with-transfers: the result differs from the CPU's";
  EXPECT_EQ(results.failures(), std::vector{failure});
  EXPECT_NE(summary(results).find("FAILED " + failure), std::string::npos);
}

TEST(Survey, CrossoverLiesWhereTheGpuTakesTheLeadForGood) {
  const auto crossover_with = [](const std::vector<double>& gpu_seconds) {
    Results results;
    std::size_t items = 1;
    for (const double seconds : gpu_seconds) {
      results.comparisons.push_back(
          {"a@", items *= 100, {{{bench::all_threads}, 1}, {{bench::gpu_on_device}, seconds}}});
    }
    return crossover(results.series().at(0), bench::gpu_on_device);
  };
  EXPECT_NEAR(crossover_with({4, 0.25}).value_or(0), 1000, 1e-6);
  EXPECT_NEAR(crossover_with({0.5, 2, 0.5}).value_or(0), 100'000, 1e-6);
  EXPECT_EQ(crossover_with({0.5, 0.5}), 100);
  EXPECT_EQ(crossover_with({0.5, 2}), std::nullopt);
}

}  // namespace
}  // namespace transect::test
