#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "transect/buffer.hpp"
#include "transect/isolines.hpp"

// Compares two results byte by byte. Each function says in words where they first differ, or gives
// nothing if they are identical.
namespace transect::cli {

[[nodiscard]] std::optional<std::string> first_different_row(std::span<const std::byte> cpu,
                                                             std::span<const std::byte> cuda,
                                                             std::size_t row_size);

template <class Record>
[[nodiscard]] std::optional<std::string> first_difference(const Buffer<Record>& cpu,
                                                          const Buffer<Record>& cuda) {
  return first_different_row(std::as_bytes(std::span(cpu)), std::as_bytes(std::span(cuda)),
                             sizeof(Record));
}

[[nodiscard]] std::optional<std::string> first_difference(const Lines& cpu, const Lines& cuda);

[[nodiscard]] std::optional<std::string> first_difference(const std::optional<ValueRange>& cpu,
                                                          const std::optional<ValueRange>& cuda);

}  // namespace transect::cli
