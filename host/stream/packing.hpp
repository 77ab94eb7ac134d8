#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "transect/buffer.hpp"
#include "transect/error.hpp"

// Records as bytes, for another process of this version. A record lists what it holds in a static
// `for_members(record, value, array)`.
namespace transect::stream {

template <class Record>
Buffer<std::byte> packed(const Record& record) {
  const auto for_runs = [&](const auto& write) {
    const auto value = [&](const auto& one) { write(std::as_bytes(std::span(&one, 1))); };
    Record::for_members(record, value, [&](const auto& items) {
      value(std::uint64_t{items.size()});
      write(std::as_bytes(std::span(items)));
    });
  };
  std::size_t size = 0;
  for_runs([&](std::span<const std::byte> run) { size += run.size(); });
  Buffer<std::byte> bytes(size);
  std::byte* out = bytes.data();
  for_runs([&](std::span<const std::byte> run) { out = std::ranges::copy(run, out).out; });
  return bytes;
}

inline void require_packed(bool holds) {
  if (!holds) throw InvalidInput("these bytes are not what that step of a chunk gave");
}

/// Throws `InvalidInput` if the bytes are cut short or run on.
template <class Record>
Record unpacked(std::span<const std::byte> bytes) {
  const auto read = [&](std::span<std::byte> run) {
    require_packed(run.size() <= bytes.size());
    std::ranges::copy(bytes.first(run.size()), run.data());
    bytes = bytes.subspan(run.size());
  };
  const auto value = [&](auto& one) { read(std::as_writable_bytes(std::span(&one, 1))); };
  Record record;
  Record::for_members(record, value, [&]<class T>(Buffer<T>& items) {
    std::uint64_t size = 0;
    value(size);
    require_packed(size <= bytes.size() / sizeof(T));
    items = Buffer<T>(size);
    read(std::as_writable_bytes(std::span(items)));
  });
  require_packed(bytes.empty());
  return record;
}

}  // namespace transect::stream
