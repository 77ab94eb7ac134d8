#pragma once

#include <cstddef>
#include <cstring>

#include "cpu/shuffled.hpp"
#include "transect/rules/geometry.hpp"

namespace transect::cpu {

/// Rows of four values, such as segments, held field by field for a vector loop. The compiler could
/// turn rows into columns by itself, but its shuffles cross the halves of an AVX2 vector and can
/// cost more than the geometry does.
template <class T, std::size_t Capacity>
struct Columns {
  /// A loop across rows runs on to a multiple of this, and so has no scalar tail.
  static constexpr std::size_t vector_rows = 16;
  static_assert(Capacity % vector_rows == 0);

  static constexpr std::size_t padded(std::size_t count) {
    return (count + vector_rows - 1) / vector_rows * vector_rows;
  }

  alignas(64) T field[4][Capacity];

  [[nodiscard]] Segment<T> operator[](std::size_t i) const {
    return {{field[0][i], field[1][i]}, {field[2][i], field[3][i]}};
  }

  void set(std::size_t i, const Segment<T>& row) {
    field[0][i] = row.start.x;
    field[1][i] = row.start.y;
    field[2][i] = row.end.x;
    field[3][i] = row.end.y;
  }

  /// Reads row i from `address(i)`, and repeats the last row as padding.
  template <class Address>
  void read(std::size_t count, const Address& address) {
    std::size_t i = 0;
    for (; i + side <= count; i += side) read_square(i, address);
    for (; i < padded(count); i += side) {
      read_square(i, [&](std::size_t row) { return address(row < count ? row : count - 1); });
    }
  }

  /// Writes row i to `address(i)`.
  template <class Address>
  void write(std::size_t count, const Address& address) const {
    std::size_t i = 0;
    for (; i + side <= count; i += side) {
#pragma GCC unroll 2
      for (std::size_t first = 0; first < 4; first += side) {
        transpose([&](std::size_t k) { return &field[first + k][i]; },
                  [&](std::size_t k) { return at(address(i + k), first); });
      }
    }
    for (; i < count; ++i) {
      for (std::size_t k = 0; k < 4; ++k) std::memcpy(at(address(i), k), &field[k][i], sizeof(T));
    }
  }

 private:
  /// Every processor has vectors of 16 bytes.
  static constexpr std::size_t side = 16 / sizeof(T);

  static char* at(void* row, std::size_t k) { return static_cast<char*>(row) + k * sizeof(T); }
  static const char* at(const void* row, std::size_t k) {
    return static_cast<const char*>(row) + k * sizeof(T);
  }

  template <class Address>
  void read_square(std::size_t i, const Address& address) {
#pragma GCC unroll 2
    for (std::size_t first = 0; first < 4; first += side) {
      transpose([&](std::size_t k) { return at(address(i + k), first); },
                [&](std::size_t k) { return &field[first + k][i]; });
    }
  }

  template <class From, class To>
  static void transpose(const From& from, const To& to) {
    using Vector [[gnu::vector_size(16)]] = T;
    const auto load = [&](std::size_t k) {
      Vector vector;
      std::memcpy(&vector, from(k), sizeof vector);
      return vector;
    };
    const auto store = [&](std::size_t k, Vector vector) {
      std::memcpy(to(k), &vector, sizeof vector);
    };
    const Vector a = load(0);
    const Vector b = load(1);
    if constexpr (side == 2) {
      store(0, shuffled<0, 2>(a, b));
      store(1, shuffled<1, 3>(a, b));
    } else {
      const Vector c = load(2);
      const Vector d = load(3);
      const Vector low_ab = shuffled<0, 4, 1, 5>(a, b);
      const Vector low_cd = shuffled<0, 4, 1, 5>(c, d);
      const Vector high_ab = shuffled<2, 6, 3, 7>(a, b);
      const Vector high_cd = shuffled<2, 6, 3, 7>(c, d);
      store(0, shuffled<0, 1, 4, 5>(low_ab, low_cd));
      store(1, shuffled<2, 3, 6, 7>(low_ab, low_cd));
      store(2, shuffled<0, 1, 4, 5>(high_ab, high_cd));
      store(3, shuffled<2, 3, 6, 7>(high_ab, high_cd));
    }
  }
};

}  // namespace transect::cpu
