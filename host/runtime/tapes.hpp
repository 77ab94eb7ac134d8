#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "runtime/spill.hpp"

namespace transect {

/// Sequences of bytes, each written once and then read once, in order. What does not fit in the
/// given memory goes to one spill file. For one thread at a time.
class Tapes {
 public:
  Tapes(std::size_t count, std::size_t memory, std::filesystem::path spill_folder);

  template <class Items>
  void write_all(std::size_t tape, const Items& items) {
    write_bytes(tapes_[tape], std::as_bytes(std::span(items.data(), items.size())));
  }
  template <class T>
  void write(std::size_t tape, const T& item) {
    write_all(tape, std::span(&item, 1));
  }

  /// The tape has that many items left.
  template <class T>
  void read_all(std::size_t tape, T* items, std::size_t count) {
    read_bytes(tapes_[tape], std::as_writable_bytes(std::span(items, count)));
  }
  template <class T>
  [[nodiscard]] T read(std::size_t tape) {
    T item;
    read_all(tape, &item, 1);
    return item;
  }
  [[nodiscard]] std::size_t bytes_left(std::size_t tape) const { return tapes_[tape].left; }

 private:
  struct Extent {
    std::size_t offset;
    std::size_t size;
  };
  /// Its bytes are those of `head` from `taken` on, of `extents` from `next_extent` on, and `tail`.
  struct Tape {
    std::vector<std::byte> head;
    std::size_t taken = 0;
    std::vector<Extent> extents;
    std::size_t next_extent = 0;
    std::vector<std::byte> tail;
    std::size_t left = 0;
  };

  void write_bytes(Tape& tape, std::span<const std::byte> bytes);
  void read_bytes(Tape& tape, std::span<std::byte> bytes);
  void spill(Tape& tape, std::span<const std::byte> bytes);
  void refill_head(Tape& tape);

  std::vector<Tape> tapes_;
  std::size_t memory_;
  std::size_t in_tails_ = 0;
  std::filesystem::path spill_folder_;
  std::optional<SpillFile> file_;
};

}  // namespace transect
