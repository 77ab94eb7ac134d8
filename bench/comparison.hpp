#pragma once

#include <benchmark/benchmark.h>

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

// A comparison is a piece of work, timed once for each contender on the same input.
namespace transect::bench {

/// Does the work once and returns the seconds that it took.
using Run = std::function<double()>;

/// Times `call`, which allocates and returns its result. Freeing the result is not timed.
template <class Call>
Run timed(Call call) {
  return [call = std::move(call)] {
    const auto start = std::chrono::steady_clock::now();
    auto result = call();
    benchmark::DoNotOptimize(result);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
}

/// Fails the row, and in the end the program.
inline void require(bool holds, const std::string& otherwise) {
  if (!holds) throw std::runtime_error(otherwise);
}

/// The contender that every ratio is taken against.
inline constexpr const char* one_thread = "cpu-1-thread";

struct Contender {
  std::string name;
  bool is_peer = false;
  double target = 0;  ///< How many times faster than this peer one thread should be; 0 for none.
};

inline Contender peer(std::string name, double target = 0) {
  return {std::move(name), true, target};
}

/// `prepare` checks the contender's answer, and only then returns what is timed.
void add_row(const std::string& work, std::size_t items, Contender contender,
             std::function<Run()> prepare);

/// Names rows that cannot run here, and why, below the table.
void note_skipped(const std::string& rows, const std::string& reason);

/// Runs the rows that the command line selects, prints their ratios and returns the exit status.
int run_comparisons(int argc, char** argv);

template <class Input>
class Work {
 public:
  Work(std::string name, std::size_t items, std::function<Input()> make_input)
      : name_(std::move(name)), items_(items), make_input_(std::move(make_input)) {}

  /// As `add_row`. The input outlives the run that `prepare(input)` returns.
  template <class Prepare>
  void add(Contender contender, const Prepare& prepare) const {
    add_row(name_, items_, std::move(contender),
            [work = *this, prepare] { return prepare(work.input()); });
  }

 private:
  /// Inputs are large, so only the latest is kept. The rows of one work run together.
  [[nodiscard]] const Input& input() const {
    static std::string latest_name;
    static std::unique_ptr<Input> latest;
    if (latest_name != name_) {
      latest.reset();
      latest_name.clear();
      latest = std::make_unique<Input>(make_input_());
      latest_name = name_;
    }
    return *latest;
  }

  std::string name_;
  std::size_t items_;
  std::function<Input()> make_input_;
};

}  // namespace transect::bench
