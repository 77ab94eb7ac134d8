#pragma once

#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "bench/comparison.hpp"

namespace transect::bench {

/// A peer's script, running on raw input. It prints its answer and then one time after another, and
/// ends when the pipe closes.
class PythonChild {
 public:
  PythonChild(const std::string& script, const std::string& arguments,
              const std::vector<std::span<const std::byte>>& input = {}) {
    require(input_ != nullptr, "cannot make a temporary file");
    for (const auto bytes : input) {
      require(std::fwrite(bytes.data(), 1, bytes.size(), input_.get()) == bytes.size() &&
                  std::fflush(input_.get()) == 0,
              "cannot write a temporary file");
    }
    const std::string command = "exec \"$TRANSECT_PYTHON\" '" + script + "' " + arguments +
                                " </dev/fd/" + std::to_string(fileno(input_.get()));
    output_.reset(popen(command.c_str(), "r"));
    require(output_ != nullptr, "cannot start Python");
  }

  double next_number() {
    double number = 0;
    require(std::fscanf(output_.get(), "%lf", &number) == 1, "Python ended early");
    return number;
  }

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
  File input_{std::tmpfile(), std::fclose};
  File output_{nullptr, pclose};
};

}  // namespace transect::bench
