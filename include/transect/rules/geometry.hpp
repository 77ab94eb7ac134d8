#pragma once

#include <cstddef>

// TRANSECT_RULE marks code that both processors run. It is always inlined, so that it takes on the
// instruction set of the loop around it. TRANSECT_RARE keeps a slow path out of that loop.
#ifdef __CUDACC__
#define TRANSECT_HOST_DEVICE __host__ __device__
#define TRANSECT_RULE __host__ __device__ __forceinline__
#define TRANSECT_RARE __host__ __device__ inline __attribute__((noinline))
#else
#define TRANSECT_HOST_DEVICE
#define TRANSECT_RULE inline __attribute__((always_inline))
#define TRANSECT_RARE inline __attribute__((noinline))
#endif

namespace transect {

template <class T>
struct Point {
  T x;
  T y;

  friend TRANSECT_RULE bool operator==(const Point& p, const Point& q) {
    return (p.x == q.x) & (p.y == q.y);
  }
};

/// A closed segment. One of zero length is a point.
template <class T>
struct Segment {
  Point<T> start;
  Point<T> end;
};

/// Where the coordinates of a batch of segments lie: those of item i at `x0[i * stride]` and so on.
template <class T>
struct SegmentColumns {
  const T* x0 = nullptr;
  const T* y0 = nullptr;
  const T* x1 = nullptr;
  const T* y1 = nullptr;
  std::ptrdiff_t stride = 4;  ///< In coordinates, not bytes. May be zero or negative.

  TRANSECT_RULE Segment<T> operator[](std::size_t i) const {
    const std::ptrdiff_t at = static_cast<std::ptrdiff_t>(i) * stride;
    return {{x0[at], y0[at]}, {x1[at], y1[at]}};
  }

  /// The same columns without their first `count` items.
  [[nodiscard]] SegmentColumns after(std::size_t count) const {
    const std::ptrdiff_t at = static_cast<std::ptrdiff_t>(count) * stride;
    return {x0 + at, y0 + at, x1 + at, y1 + at, stride};
  }

  /// Whether the columns are simply an array of `Segment<T>` that starts at `x0`.
  [[nodiscard]] bool packed() const {
    return stride == 4 && y0 == x0 + 1 && x1 == x0 + 2 && y1 == x0 + 3;
  }
};

/// Takes sample [row, column] to x = x0 + column * x_per_column + row * x_per_row, and y likewise.
struct GeoTransform {
  double x0 = 0;
  double x_per_column = 1;
  double x_per_row = 0;
  double y0 = 0;
  double y_per_column = 0;
  double y_per_row = 1;

  /// From GDAL's six numbers, which locate pixel corners. A sample lies at its pixel's centre.
  static constexpr GeoTransform from_gdal(const double* g) {
    return {g[0] + 0.5 * (g[1] + g[2]), g[1], g[2], g[3] + 0.5 * (g[4] + g[5]), g[4], g[5]};
  }

  TRANSECT_RULE Point<double> operator()(double column, double row) const {
    return {x0 + (column * x_per_column + row * x_per_row),
            y0 + (column * y_per_column + row * y_per_row)};
  }
};

}  // namespace transect
