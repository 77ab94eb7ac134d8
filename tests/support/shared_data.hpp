#pragma once

#include <gtest/gtest.h>

#include <cstdlib>

#include "support/shared_path.hpp"

/// Starts a test that reads `shared_path(...)`. Without the data it skips, or fails where the
/// environment has CI set, so that a broken path cannot pass unnoticed.
#define REQUIRE_SHARED_DATA()                                                  \
  do {                                                                         \
    if (!::transect::test::has_shared_data()) {                                \
      const auto folder = ::transect::test::shared_path("");                   \
      ASSERT_TRUE(std::getenv("CI") == nullptr) << "CI needs " << folder;      \
      GTEST_SKIP() << "needs the cases and real data, absent from " << folder; \
    }                                                                          \
  } while (false)
