#include <span>

#include "backend_rows.hpp"
#include "bench/operations.hpp"
#include "named_works.hpp"
#include "support/shared_path.hpp"

namespace transect::bench {
namespace {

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
  add_host_row(work, one_thread, operation);
  add_host_row(work, automatic, operation);
}

}  // namespace

void add_segment_rows() {
  for (const auto& work : {classify_random, classify_lattice, classify_shared_ends}) {
    add_rows(work, run_classify);
  }
  add_rows(pairs<float>("classify-collinear", usual_size, Ends::collinear), run_classify);
  add_rows(classify_float64, run_classify);
  add_rows(pairs<double>("classify-float64-far", usual_size, Ends::far), run_classify);
  add_rows(pairs<double>("classify-float64-collinear", usual_size, Ends::collinear), run_classify);
  for (const auto& work : {intersect_random, intersect_lattice, intersect_shared_ends}) {
    add_rows(work, run_intersect);
  }
  add_rows(pairs<float>("intersect-collinear", usual_size, Ends::collinear), run_intersect);
  add_rows(intersect_float64, run_intersect);
  add_rows(pairs<double>("intersect-float64-collinear", usual_size, Ends::collinear),
           run_intersect);
  add_single_call_rows(intersect_one_by_one, intersect_singly);

  for (const auto& work : {clip_hexagon, clip_indexed, clip_lattice}) add_rows(work, run_clip);
  add_rows(clip_float64, run_clip);
  add_single_call_rows(clip_one_by_one, clip_singly);
}

void add_contour_rows() {
  if (test::has_shared_data()) {
    add_rows(lines_real_tile, run_isolines);
    add_rows(bands_real_tile, run_isobands);
  } else {
    note_skipped("the real data", "there is none in " + test::shared_path("").string());
  }
  for (const auto& work : {lines_fractal_1, lines_fractal_20, lines_noise}) {
    add_rows(work, run_isolines);
  }
  add_rows(bands_noise, run_isobands);
  for (const auto& work :
       {terrain("lines-1024", 1024, 1024, 20), terrain("lines-2000-levels", 1024, 1024, 2000),
        terrain("lines-2-columns", 1 << 19, 2, 20), terrain("lines-2-rows", 2, 1 << 19, 20),
        lines_ties}) {
    add_rows(work, run_isolines);
  }
  for (const auto& work :
       {terrain("bands-1024", 1024, 1024, 20), terrain("bands-2-columns", 1 << 19, 2, 20),
        terrain("bands-2-rows", 2, 1 << 19, 20)}) {
    add_rows(work, run_isobands);
  }
  for (const auto& work : {trace_expression, trace_subdivided}) add_rows(work, run_trace);
  add_cpu_rows(trace_functor, [](const Context& context, const TraceInput& input) {
    return trace(context, cave, input.options);
  });
  if (!cuda_support().devices.empty()) {
    for (const auto& work : {lines_large_1, lines_large_20}) add_rows(work, run_isolines);
  }
}

}  // namespace transect::bench
