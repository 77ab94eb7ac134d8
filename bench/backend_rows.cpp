#include "backend_rows.hpp"

#include <memory>
#include <span>

#include "operations.hpp"
#include "support/same_bytes.hpp"
#include "support/shared_path.hpp"

namespace transect::bench {
namespace {

template <class Result>
void require_same(const Result& got, const Result& on_the_cpu) {
  require(test::same_bytes(got, on_the_cpu), "the result differs from the CPU's");
}

template <class Input, class Operation>
void add_host_row(const Work<Input>& work, const char* contender, const ContextOptions& options,
                  Operation operation) {
  work.add({contender}, [=](const Input& input) {
    const Context context(options);
    require_same(operation(context, input), operation(Context::cpu(), input));
    return timed([=, &input] { return operation(context, input); });
  });
}

template <class Input, class Operation>
void add_device_row(const Work<Input>& work, Operation operation) {
  work.add({"gpu-on-device"}, [=](const Input& input) {
    const Context context = Context::cuda();
    using Copy = decltype(to_device(context, input));
    const auto copy = std::make_shared<const Copy>(to_device(context, input));
    require_same(download(context, operation(context, *copy)), operation(Context::cpu(), input));
    return timed([=] {
      auto result = operation(context, *copy);
      context.synchronize();
      return result;
    });
  });
}

template <class Input, class Operation>
void add_cpu_rows(const Work<Input>& work, Operation operation) {
  add_host_row(work, one_thread, {.backend = Backend::cpu, .threads = 1}, operation);
  add_host_row(work, "cpu-all-threads", {.backend = Backend::cpu}, operation);
}

template <class Input, class Operation>
void add_rows(const Work<Input>& work, Operation operation) {
  add_cpu_rows(work, operation);
  if (cuda_support().devices.empty()) return;
  add_device_row(work, operation);
  add_host_row(work, "gpu-with-transfers", {.backend = Backend::cuda}, operation);
}

Buffer<Intersection<float>> intersect_singly(const Context& context,
                                             const PairInput<float>& input) {
  Buffer<Intersection<float>> out(input.ab.size());
  for (std::size_t i = 0; i < out.size(); ++i) {
    intersect(context, std::span(&input.ab[i], 1), std::span(&input.cd[i], 1), {&out[i], 1});
  }
  return out;
}

Buffer<Clip<float>> clip_singly(const Context& context, const ClipInput<float>& input) {
  Buffer<Clip<float>> out(input.segments.size());
  for (std::size_t i = 0; i < out.size(); ++i) {
    clip(context, std::span(&input.segments[i], 1), input.polygons, std::span(&out[i], 1));
  }
  return out;
}

template <class Input, class Operation>
void add_single_call_rows(const Work<Input>& work, Operation operation) {
  add_host_row(work, one_thread, {.backend = Backend::cpu, .threads = 1}, operation);
  add_host_row(work, "automatic", {}, operation);
}

}  // namespace

void add_backend_rows() {
  for (const auto& work : {classify_random, classify_lattice, classify_shared_ends}) {
    add_rows(work, run_classify);
  }
  add_rows(classify_float64, run_classify);
  for (const auto& work : {intersect_random, intersect_lattice, intersect_shared_ends}) {
    add_rows(work, run_intersect);
  }
  add_rows(intersect_float64, run_intersect);
  add_single_call_rows(intersect_one_by_one, intersect_singly);

  for (const auto& work : {clip_hexagon, clip_indexed, clip_lattice}) add_rows(work, run_clip);
  add_rows(clip_float64, run_clip);
  add_single_call_rows(clip_one_by_one, clip_singly);

  if (test::has_shared_data()) {
    add_rows(lines_real_tile, run_isolines);
    add_rows(bands_real_tile, run_isobands);
  } else {
    note_skipped("the real tile", "no data in " + test::shared_path("").string());
  }
  for (const auto& work : {lines_fractal_1, lines_fractal_20, lines_noise}) {
    add_rows(work, run_isolines);
  }
  add_rows(bands_noise, run_isobands);
  for (const auto& work : {trace_expression, trace_subdivided}) add_rows(work, run_trace);
  add_cpu_rows(trace_functor, [](const Context& context, const TraceInput& input) {
    return trace(context, cave, input.options);
  });

  if (const CudaSupport support = cuda_support(); support.devices.empty()) {
    note_skipped("the GPU rows and the large inputs", support.reason);
    return;
  }
  add_rows(classify_large, run_classify);
  add_rows(intersect_large, run_intersect);
  add_rows(clip_large, run_clip);
  for (const auto& work : {lines_large_1, lines_large_20}) add_rows(work, run_isolines);
}

}  // namespace transect::bench
