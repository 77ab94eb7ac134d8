#pragma once

#include <cstddef>
#include <type_traits>

#include "transect/context.hpp"
#include "transect/rules/sample_points.hpp"
#include "transect/vectorised.hpp"

namespace transect {

class Expression;

// A call is compiled either with a kernel or without, so the two must not share symbols.
#ifdef __CUDACC__
#define TRANSECT_COMPILER with_nvcc
#else
#define TRANSECT_COMPILER without_nvcc
#endif

namespace detail {

struct TRANSECT_COMPILER {};

/// nvcc lets most templates call a function that is only `__device__`, which then ends the process.
/// It does check one whose return type is deduced.
template <class F>
auto functor_must_also_run_on_the_host(const F& f) {
  return f(0.0, 0.0);
}

#ifdef __CUDACC__
template <class F>
__global__ void sample_kernel(F f, rules::SamplePoints points) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < points.size) points.evaluate(f, i);
}
#endif

}  // namespace detail

/// A reference to the function that `trace` evaluates: an `Expression`, or any functor of two
/// doubles. The functor is inlined into a vector loop and, under nvcc, into a kernel.
class IsoFunction {
 public:
  IsoFunction(const Expression& expression);

  template <class F, class Compiler = detail::TRANSECT_COMPILER>
    requires(std::is_invocable_r_v<double, const F&, double, double> && std::is_class_v<F> &&
             !std::is_same_v<F, Expression> &&
             requires(const F& f) { detail::functor_must_also_run_on_the_host(f); })
  IsoFunction(const F& f)
      : object_(&f), evaluate_(evaluate_functor<F>), evaluate_grid_(evaluate_on_grid<F>) {
#ifdef __CUDACC__
    launch_ = launch_functor<F>;
#endif
  }

  /// A function that takes many points at a time, on the CPU only. It is handed `object`.
  using Evaluate = void (*)(const void* object, InstructionSet, const double* x, const double* y,
                            std::size_t count, double* values);
  IsoFunction(const void* object, Evaluate many) : object_(object), evaluate_(many) {}

  /// On the calling thread.
  void evaluate(InstructionSet instruction_set, const double* x, const double* y, std::size_t count,
                double* values) const {
    evaluate_(object_, instruction_set, x, y, count, values);
  }

  /// Whether it can share work among the points of a grid, of which `evaluate` takes whole rows.
  [[nodiscard]] bool knows_grids() const { return evaluate_grid_ != nullptr; }
  void evaluate(InstructionSet instruction_set, const rules::SamplePoints& grid) const {
    evaluate_grid_(object_, instruction_set, grid);
  }

  [[nodiscard]] const Expression* expression() const { return expression_; }
  [[nodiscard]] bool has_kernel() const { return launch_ != nullptr; }
  /// Queues the functor's kernel for at least one point, and returns the launch's `cudaError_t`.
  [[nodiscard]] int launch(CUstream_st* stream, const rules::SamplePoints& points) const {
    return launch_(object_, stream, points);
  }

 private:
  template <class F>
  static void evaluate_functor(const void* object, InstructionSet instruction_set, const double* x,
                               const double* y, std::size_t count, double* values) {
    cpu::vectorised(instruction_set, [=] {
      const F& f = *static_cast<const F*>(object);
#pragma GCC ivdep
      for (std::size_t i = 0; i < count; ++i) values[i] = f(x[i], y[i]);
    });
  }

  /// Four rows at a time, so that the compiler works out what depends on x alone once for the four,
  /// and what depends on y alone once for each.
  template <class F>
  static void evaluate_on_grid(const void* object, InstructionSet instruction_set,
                               const rules::SamplePoints& grid) {
    cpu::vectorised(instruction_set, [=] {
      const F& f = *static_cast<const F*>(object);
      const auto [x, y, columns, size, values] = grid;
      std::size_t row = 0;
      for (; (row + 4) * columns <= size; row += 4) {
        const double four[] = {y[row], y[row + 1], y[row + 2], y[row + 3]};
        double* out = values + row * columns;
#pragma GCC ivdep
        for (std::size_t i = 0; i < columns; ++i) {
          const double at = x[i];
          out[i] = f(at, four[0]);
          out[i + columns] = f(at, four[1]);
          out[i + 2 * columns] = f(at, four[2]);
          out[i + 3 * columns] = f(at, four[3]);
        }
      }
      for (; row * columns < size; ++row) {
        const double level = y[row];
#pragma GCC ivdep
        for (std::size_t i = 0; i < columns; ++i) values[row * columns + i] = f(x[i], level);
      }
    });
  }

#ifdef __CUDACC__
  template <class F>
  static int launch_functor(const void* object, CUstream_st* stream,
                            const rules::SamplePoints& points) {
    constexpr unsigned threads = 128;  // Leaves each thread as many registers as it can use.
    cudaLaunchConfig_t launch{};
    launch.gridDim = dim3(static_cast<unsigned>((points.size + threads - 1) / threads));
    launch.blockDim = dim3(threads);
    launch.stream = stream;
    return cudaLaunchKernelEx(&launch, detail::sample_kernel<F>, *static_cast<const F*>(object),
                              points);
  }
#endif

  const void* object_;
  Evaluate evaluate_;
  void (*evaluate_grid_)(const void*, InstructionSet, const rules::SamplePoints&) = nullptr;
  int (*launch_)(const void*, CUstream_st*, const rules::SamplePoints&) = nullptr;
  const Expression* expression_ = nullptr;
};

}  // namespace transect
