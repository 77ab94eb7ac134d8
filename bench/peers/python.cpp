#include <cmath>
#include <cstdlib>
#include <memory>
#include <sstream>
#include <string>

#include "bench/operations.hpp"
#include "named_works.hpp"
#include "peers/peers.hpp"
#include "peers/python_child.hpp"
#include "support/line_length.hpp"
#include "support/shared_path.hpp"

namespace transect::bench {
namespace {

using Child = std::shared_ptr<PythonChild>;

Child start_on_samples(const char* library, const LineInput& input) {
  const auto start = [&]<class T>(const Grid<T>& grid) {
    std::ostringstream arguments;
    arguments << library << (std::is_integral_v<T> ? " int" : " float") << 8 * sizeof(T) << ' '
              << grid.columns;
    arguments.precision(17);
    for (const double level : input.levels) arguments << ' ' << level;
    return std::make_shared<PythonChild>(TRANSECT_CONTOUR_PEER, arguments.str(),
                                         std::vector{std::as_bytes(std::span(grid.samples))});
  };
  return std::visit(start, input.grid);
}

void require_count(double theirs, std::size_t ours, const std::string& what) {
  require(theirs == static_cast<double>(ours),
          std::to_string(std::llround(theirs)) + ' ' + what + ", against " + std::to_string(ours));
}

/// VTK leaves its segments loose and joins saddles in its own way, so only their number compares.
Run prepare(const char* library, bool gives_lines, const LineInput& input) {
  const Lines ours = run_isolines(Context::cpu(), input);
  const auto child = start_on_samples(library, input);
  require_count(child->next_number(), ours.coords.size() - ours.size(), "segments");
  if (gives_lines) {
    require_count(child->next_number(), ours.size(), "lines");
    const double length = test::total_length(ours);
    require(std::abs(child->next_number() - length) <= 1e-6 * length, "the lengths differ");
  }
  return [child] { return child->next_number(); };
}

/// Where saddles are decided differently, the length of the rings is all that compares, and
/// roughly.
Run prepare_polygons(const Child& child, const Polygons& ours, bool same_saddles) {
  const double polygons = child->next_number();
  const double rings = child->next_number();
  if (same_saddles) {
    require_count(polygons, ours.size(), "polygons");
    require_count(rings, ours.ring_offsets.size() - 1, "rings");
  }
  const double length = test::total_length(ours.coords, ours.ring_offsets);
  require(std::abs(child->next_number() - length) <= (same_saddles ? 1e-6 : 1e-3) * length,
          "the lengths differ");
  return [child] { return child->next_number(); };
}

void add_band_row(const Work<LineInput>& work, double target) {
  work.add(peer("ContourPy", target), [](const LineInput& input) {
    return prepare_polygons(start_on_samples("bands", input), run_isobands(Context::cpu(), input),
                            true);
  });
}

/// ContourPy interpolates linearly, so that is what it is compared with. It is timed against
/// Transect's default, which also refines each vertex twice.
void add_trace_row(const Work<TraceInput>& work) {
  work.add(peer("NumPy+ContourPy", 4), [](TraceInput input) {
    input.options.refine = 0;
    return prepare_polygons(std::make_shared<PythonChild>(TRANSECT_CONTOUR_PEER, "cave"),
                            run_trace(Context::cpu(), input), false);
  });
}

void add_rows(const Work<LineInput>& work, double contourpy_target, double vtk_target) {
  work.add(peer("ContourPy", contourpy_target),
           [](const LineInput& input) { return prepare("contourpy", true, input); });
  work.add(peer("VTK", vtk_target),
           [](const LineInput& input) { return prepare("vtk", false, input); });
}

}  // namespace

void add_python_rows() {
  if (std::getenv("TRANSECT_PYTHON") == nullptr) {
    note_skipped("ContourPy and VTK", "TRANSECT_PYTHON names no interpreter that has them");
    return;
  }
  if (test::has_shared_data()) add_rows(lines_real_tile, 20, 10);
  add_rows(lines_fractal_1, 10, 5);
  add_rows(lines_fractal_20, 25, 12);
  add_rows(lines_noise, 2.5, 2);
  if (test::has_shared_data()) add_band_row(bands_real_tile, 10);
  add_trace_row(trace_expression);
  add_trace_row(trace_functor);
}

}  // namespace transect::bench
