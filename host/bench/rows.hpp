#pragma once

#include <memory>

#include "bench/comparison.hpp"
#include "bench/same_bytes.hpp"
#include "transect/transect.hpp"

// A row for each back end. An `Input` has `bytes()` and `to_device(context, input)`; it may have
// `to_host(context, input)` for what is to be made before the clock starts.
namespace transect::bench {

template <class Input>
std::shared_ptr<const Input> to_host(const Context& /*context*/, const Input& input) {
  return {std::shared_ptr<void>(), &input};
}

template <class... Arrays>
double bytes_in(const Arrays&... arrays) {
  return (0.0 + ... + static_cast<double>(arrays.size() * sizeof(arrays[0])));
}

/// Of a result: all of an array, and the coordinates of lines or polygons.
template <class Result>
double result_bytes(const Result& result) {
  if constexpr (requires { result.coords; }) {
    return bytes_in(result.coords);
  } else {
    return bytes_in(result);
  }
}

/// Returns the bytes of the input and the result.
template <class Input, class Operation, class Result>
double require_same(const Input& input, const Operation& operation, const Result& got) {
  const Context cpu = Context::cpu();
  require(same_bytes(got, operation(cpu, *to_host(cpu, input))),
          "the result differs from the CPU's");
  return input.bytes() + result_bytes(got);
}

inline Context context_of(std::string_view contender, const Processors& processors) {
  if (contender == one_thread) return Context::cpu(1);
  if (contender == all_threads) return processors.threads;
  return contender == automatic ? Context() : processors.gpu.value();
}

template <class Input, class Operation>
void add_host_row(const Work<Input>& work, const char* contender, Operation operation) {
  work.add_own({contender}, [=](const Input& input, const Processors& processors) {
    const Context context = context_of(contender, processors);
    const auto ready = to_host(context, input);
    return Prepared(timed([=] { return operation(context, *ready); }),
                    require_same(input, operation, operation(context, *ready)));
  });
}

template <class Input, class Operation>
void add_device_row(const Work<Input>& work, Operation operation) {
  work.add_own({gpu_on_device}, [=](const Input& input, const Processors& processors) {
    const Context context = context_of(gpu_on_device, processors);
    using Copy = decltype(to_device(context, input));
    const auto copy = std::make_shared<const Copy>(to_device(context, input));
    const auto run = [=] {
      auto result = operation(context, *copy);
      context.synchronize();
      return result;
    };
    return Prepared(timed(run), require_same(input, operation, download(context, run())));
  });
}

template <class Input, class Operation>
void add_cpu_rows(const Work<Input>& work, Operation operation) {
  add_host_row(work, one_thread, operation);
  add_host_row(work, all_threads, operation);
}

template <class Input, class Operation>
void add_rows(const Work<Input>& work, Operation operation) {
  add_cpu_rows(work, operation);
  add_device_row(work, operation);
  add_host_row(work, gpu_with_transfers, operation);
}

/// For each size, the rows of `make_work(name, items)`.
template <class MakeWork, class Operation>
void add_series(const std::string& series, double bytes_per_item, const MakeWork& make_work,
                Operation operation) {
  add_sizes(series, bytes_per_item, [&](const std::string& name, std::size_t items) {
    add_rows(make_work(name, items), operation);
  });
}

}  // namespace transect::bench
