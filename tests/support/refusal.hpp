#pragma once

#include <gtest/gtest.h>

#include <string_view>

#include "transect/error.hpp"

namespace transect::test {

/// Whether `call` throws `Exception` with a message that contains `words`.
template <class Exception = InvalidInput, class Call>
testing::AssertionResult refuses(const Call& call, std::string_view words = "") {
  try {
    call();
  } catch (const Exception& error) {
    const std::string_view message = error.what();
    if (!message.empty() && message.find(words) != std::string_view::npos) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << '"' << message << "\" lacks \"" << words << '"';
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

}  // namespace transect::test
