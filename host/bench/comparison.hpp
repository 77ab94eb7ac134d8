#pragma once

#include <chrono>
#include <concepts>
#include <cstddef>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "bench/results.hpp"
#include "transect/context.hpp"

// A comparison is a piece of work, timed once for each contender on the same input.
namespace transect::bench {

/// Does the work once and returns the seconds that it took.
using Run = std::function<double()>;

/// A run, and the bytes of its input and result if those are known.
struct Prepared {
  Run run;
  double bytes;

  template <std::convertible_to<Run> Call>
  Prepared(Call call, double moved = 0) : run(std::move(call)), bytes(moved) {}
};

/// Times `call`, which allocates and returns its result. Freeing the result is not timed.
template <class Call>
Run timed(Call call) {
  return [call = std::move(call)] {
    const auto start = std::chrono::steady_clock::now();
    auto result = call();
    asm volatile("" : : "r"(&result) : "memory");  // The compiler must take it as used.
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
}

/// Fails the row, and in the end the program.
inline void require(bool holds, const std::string& otherwise) {
  if (!holds) throw std::runtime_error(otherwise);
}

inline Contender peer(std::string name, double target = 0) {
  return {std::move(name), true, target};
}

/// What Transect's own contenders run on.
struct Processors {
  Context threads = Context::cpu();
  std::optional<Context> gpu{};  ///< Without it, the rows of the GPU are left out.
};

using Prepare = std::function<Prepared(const Processors&)>;

/// `prepare` checks the contender's answer, and only then returns what is timed.
void add_row(const std::string& work, std::size_t items, Contender contender, Prepare prepare);

/// Names rows that cannot run here, and why, below the table.
void note_skipped(const std::string& rows, const std::string& reason);

/// Calls `add(name, items)` for 1, 10, ... 100 million items, as long as they fit in memory.
void add_sizes(const std::string& series, double bytes_per_item,
               const std::function<void(const std::string&, std::size_t)>& add);

struct Schedule {
  /// A regular expression. A row runs if that is found in its "work/contender", or is a copy.
  std::string only{};
  /// Each series of sizes gets its share of this, and stops at the last size that fits.
  double seconds = std::numeric_limits<double>::infinity();
  /// Is told of each work that is done, and how many of all the rows are behind.
  std::function<void(const Comparison&, double share)> progress = [](const Comparison&, double) {};
};

/// Runs the rows that have been added, and forgets them. Throws `InvalidInput` if none is chosen.
[[nodiscard]] Results run_rows(const Processors& processors, const Schedule& schedule);

/// Inputs are large, so only the latest is kept. The rows of one work run together.
const void* cached_input(const std::string& work,
                         const std::function<std::shared_ptr<void>()>& make);

template <class Input>
class Work {
 public:
  Work(std::string name, std::size_t items, std::function<Input()> make_input)
      : name_(std::move(name)), items_(items), make_input_(std::move(make_input)) {}

  /// As `add_row`. The input outlives the run that `prepare(input, processors)` returns.
  template <class PrepareOwn>
  void add_own(Contender contender, const PrepareOwn& prepare) const {
    add_row(name_, items_, std::move(contender),
            [work = *this, prepare](const Processors& processors) -> Prepared {
              return prepare(work.input(), processors);
            });
  }

  /// The same for a peer, with `prepare(input)`.
  template <class PreparePeer>
  void add(Contender contender, const PreparePeer& prepare) const {
    add_own(std::move(contender),
            [prepare](const Input& input, const Processors&) { return prepare(input); });
  }

 private:
  [[nodiscard]] const Input& input() const {
    return *static_cast<const Input*>(
        cached_input(name_, [&] { return std::make_shared<Input>(make_input_()); }));
  }

  std::string name_;
  std::size_t items_;
  std::function<Input()> make_input_;
};

}  // namespace transect::bench
