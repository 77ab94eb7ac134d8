#pragma once

#include <cstdint>
#include <cstring>

#include "kernels/executor.hpp"

// Loads and stores of 16 bytes, where the caller's arrays allow them.
namespace transect::TRANSECT_EXECUTOR {

/// The compiler moves 16 bytes at a time only through a type that promises the alignment.
template <class T>
struct __attribute__((aligned(16), may_alias)) Aligned {
  T value;
};

inline bool is_aligned(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) % 16 == 0;
}

template <class T>
class SegmentReader {
 public:
  explicit SegmentReader(const SegmentColumns<T>& columns)
      : columns_(columns), aligned_(columns.packed() && is_aligned(columns.x0)) {}

  TRANSECT_RULE Segment<T> operator[](std::size_t i) const {
    if (!aligned_) return columns_[i];
    const Aligned<Segment<T>> whole = reinterpret_cast<const Aligned<Segment<T>>*>(columns_.x0)[i];
    return whole.value;
  }

 private:
  SegmentColumns<T> columns_;
  bool aligned_;
};

/// Stores a record as whole words, not field by field.
template <class Record>
class RecordWriter {
 public:
  explicit RecordWriter(Record* out) : out_(out), aligned_(is_aligned(out)) {}

  TRANSECT_RULE void operator()(std::size_t i, const Record& record) const {
    Words words;
    std::memcpy(&words, &record, sizeof record);
    if constexpr (sizeof(Record) % 16 == 0) {
      if (aligned_) {
        reinterpret_cast<Aligned<Words>*>(out_)[i] = Aligned<Words>{words};
        return;
      }
    }
    reinterpret_cast<Words*>(out_)[i] = words;
  }

 private:
  struct __attribute__((may_alias)) Words {
    std::uint32_t word[sizeof(Record) / 4];
  };

  Record* out_;
  bool aligned_;
};

}  // namespace transect::TRANSECT_EXECUTOR
