#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "transect/buffer.hpp"

namespace transect::test {

/// Room for output, in which a byte that is not written shows.
template <class Record>
Buffer<Record> garbage(std::size_t size) {
  Buffer<Record> records(size);
  std::ranges::fill(std::as_writable_bytes(std::span(records)), std::byte{0xA5});
  return records;
}

}  // namespace transect::test
