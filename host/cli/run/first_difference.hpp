#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "transect/bake.hpp"
#include "transect/buffer.hpp"
#include "transect/distance_field.hpp"
#include "transect/isobands.hpp"
#include "transect/isolines.hpp"
#include "transect/regions.hpp"
#include "transect/trace.hpp"
#include "transect/walls.hpp"

// Compares two results byte by byte. Each function says in words where they first differ, or gives
// nothing if they are identical.
namespace transect::cli {

[[nodiscard]] std::optional<std::string> different_counts(const std::string& what, std::size_t cpu,
                                                          std::size_t cuda);

[[nodiscard]] std::optional<std::string> first_different_row(std::span<const std::byte> cpu,
                                                             std::span<const std::byte> cuda,
                                                             std::size_t row_size);

template <class Record>
[[nodiscard]] std::optional<std::string> first_difference(const Buffer<Record>& cpu,
                                                          const Buffer<Record>& cuda) {
  return first_different_row(std::as_bytes(std::span(cpu)), std::as_bytes(std::span(cuda)),
                             sizeof(Record));
}

[[nodiscard]] inline std::optional<std::string> first_difference(std::uint64_t cpu,
                                                                 std::uint64_t cuda) {
  return different_counts("the count", cpu, cuda);
}

[[nodiscard]] inline std::optional<std::string> first_difference(const BitMatrix<>& cpu,
                                                                 const BitMatrix<>& cuda) {
  return first_different_row(std::as_bytes(std::span(cpu.words)),
                             std::as_bytes(std::span(cuda.words)),
                             sizeof(std::uint64_t) * std::max<std::size_t>(cpu.row_words(), 1));
}

[[nodiscard]] inline std::optional<std::string> first_difference(const Matches<>& cpu,
                                                                 const Matches<>& cuda) {
  if (auto difference = first_difference(cpu.pairs, cuda.pairs)) return difference;
  return different_counts("the next page's first query", cpu.next, cuda.next);
}

template <class Record>
[[nodiscard]] std::optional<std::string> first_difference(const MatchesWith<Record>& cpu,
                                                          const MatchesWith<Record>& cuda) {
  const Matches<>& cpu_pairs = cpu;
  if (auto difference = first_difference(cpu_pairs, cuda)) return difference;
  return first_difference(cpu.records, cuda.records);
}

[[nodiscard]] inline std::optional<std::string> first_difference(const DistanceField& cpu,
                                                                 const DistanceField& cuda) {
  return first_different_row(std::as_bytes(std::span(cpu.values)),
                             std::as_bytes(std::span(cuda.values)), sizeof(double) * cpu.columns);
}

[[nodiscard]] inline std::string item_name(const Lines& /*batch*/) { return "line"; }
[[nodiscard]] inline std::string item_name(const Polygons& /*batch*/) { return "polygon"; }

/// Compares item i of one batch with item j of the other, and calls it by `number`. For `Lines`,
/// `Bands`, `Regions`, `Region` and `Pieces`.
template <class Batch>
[[nodiscard]] std::optional<std::string> different_item(const Batch& cpu, std::size_t i,
                                                        const Batch& cuda, std::size_t j,
                                                        std::size_t number);

template <class Batch>
  requires requires(const Batch& batch) { item_name(batch); }
[[nodiscard]] std::optional<std::string> first_difference(const Batch& cpu, const Batch& cuda) {
  for (std::size_t i = 0; i < std::min(cpu.size(), cuda.size()); ++i) {
    if (auto difference = different_item(cpu, i, cuda, i, i)) return difference;
  }
  return different_counts("the number of " + item_name(cpu) + 's', cpu.size(), cuda.size());
}

[[nodiscard]] std::optional<std::string> first_difference(const Baked& cpu, const Baked& cuda);

[[nodiscard]] std::optional<std::string> first_difference(const std::optional<ValueRange>& cpu,
                                                          const std::optional<ValueRange>& cuda);

}  // namespace transect::cli
