#pragma once

#include <cstddef>
#include <functional>
#include <optional>

#include "array.hpp"

namespace transect::python {

/// For a call whose length cannot be told from its input.
inline constexpr std::size_t many_items = ~std::size_t{0};

/// Only the thread that handles signals needs to look for them.
void remember_main_thread();

/// Runs `work` without the GIL. What a signal handler raises meanwhile stops it, and is rethrown.
void without_gil(const std::function<void()>& work);

/// Makes a library call on so many items, and returns its result.
///
/// A call on device memory is waited for. DLPack cannot tell a producer when its memory is free
/// again, and a finished result is ready on whichever stream its consumer names.
template <Memory Where = Memory::host, class Work>
auto call(const Context& context, std::size_t items, const Work& work) {
  // Getting the GIL back from a busy thread takes milliseconds, and so few items microseconds.
  constexpr std::size_t few_items = 64;
  if (Where == Memory::host && items <= few_items) return work();
  std::optional<decltype(work())> result;
  without_gil([&] {
    result.emplace(work());
    if (Where == Memory::device) context.synchronize();
  });
  return std::move(*result);
}

/// Makes a call that writes one record for each item, and returns them as rows of numbers.
template <class Record, class Number, Memory Where, class Work>
nb::object row_by_row(const Context& context, std::size_t items, const Work& work) {
  BufferIn<Where, Record> records = call<Where>(context, items, [&] {
    BufferIn<Where, Record> out = allocate<Where, Record>(context, items);
    work(SpanIn<Where, Record>(out));
    return out;
  });
  return to_python<Number>(context, records);
}

}  // namespace transect::python
