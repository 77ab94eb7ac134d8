#pragma once

#include <gtest/gtest.h>

#include <optional>
#include <ostream>

#include "support/runner.hpp"
#include "twin/twin.hpp"

namespace transect::test {

enum class Processor { cpu, twin, cuda };

/// What runs a test, and where the test's data lives.
struct Setting {
  const char* name;
  Processor processor;
  Memory memory;

  friend void PrintTo(const Setting& setting, std::ostream* out) { *out << setting.name; }
};

inline constexpr Setting cpu_setting{"cpu", Processor::cpu, Memory::host};
inline constexpr Setting twin_host{"twin_host", Processor::twin, Memory::host};
inline constexpr Setting twin_device{"twin_device", Processor::twin, Memory::device};
inline constexpr Setting cuda_host{"cuda_host", Processor::cuda, Memory::host};
inline constexpr Setting cuda_device{"cuda_device", Processor::cuda, Memory::device};

class BackendTest : public testing::TestWithParam<Setting> {
 protected:
  void SetUp() override {
    if (GetParam().processor == Processor::cuda) {
      const CudaSupport support = cuda_support();
      if (support.devices.empty()) GTEST_SKIP() << "needs a GPU: " << support.reason;
    }
    runner_ = make_runner({});
  }

  [[nodiscard]] const Runner& runner() const { return *runner_; }

  /// A runner for this test's setting, which overrides `options.backend`.
  static Runner make_runner(ContextOptions options) {
    const Setting& setting = GetParam();
    options.backend = setting.processor == Processor::cpu ? Backend::cpu : Backend::cuda;
    return Runner(setting.processor == Processor::twin ? twin::context(options) : Context(options),
                  setting.memory);
  }

 private:
  std::optional<Runner> runner_;
};

}  // namespace transect::test

/// Declares a suite for `TEST_P` that runs in each of the settings.
#define SUITE_IN_SETTINGS(Suite, ...) \
  using Suite = BackendTest;          \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(__VA_ARGS__), testing::PrintToStringParamName())

#define SUITE_ON_EVERY_BACKEND(Suite) \
  SUITE_IN_SETTINGS(Suite, cpu_setting, twin_host, twin_device, cuda_host, cuda_device)
