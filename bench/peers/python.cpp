#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <sstream>
#include <string>

#include "operations.hpp"
#include "peers/peers.hpp"
#include "support/line_length.hpp"
#include "support/shared_path.hpp"

namespace transect::bench {
namespace {

/// contour_peer.py, running on an input. It prints its answer and then one time after another, and
/// ends when the pipe closes.
class Child {
 public:
  /// For a job that takes no samples.
  explicit Child(const std::string& arguments) { start(arguments); }

  Child(const char* library, const LineInput& input) {
    require(samples_ != nullptr, "cannot make a temporary file");
    std::ostringstream command;
    command << library;
    std::visit([&](const auto& grid) { hand_over(grid, command); }, input.grid);
    command.precision(17);
    for (const double level : input.levels) command << ' ' << level;
    command << " </dev/fd/" << fileno(samples_.get());
    start(command.str());
  }

  double next_number() {
    double number = 0;
    require(std::fscanf(output_.get(), "%lf", &number) == 1, "Python ended early");
    return number;
  }

 private:
  void start(const std::string& arguments) {
    const std::string command =
        "exec \"$TRANSECT_PYTHON\" '" TRANSECT_CONTOUR_PEER "' " + arguments;
    output_.reset(popen(command.c_str(), "r"));
    require(output_ != nullptr, "cannot start Python");
  }

  template <class T>
  void hand_over(const test::Grid<T>& grid, std::ostream& command) {
    const std::size_t count = grid.samples.size();
    require(std::fwrite(grid.samples.data(), sizeof(T), count, samples_.get()) == count &&
                std::fflush(samples_.get()) == 0,
            "cannot write a temporary file");
    command << (std::is_integral_v<T> ? " int" : " float") << 8 * sizeof(T) << ' ' << grid.columns;
  }

  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
  File samples_{std::tmpfile(), std::fclose};
  File output_{nullptr, pclose};
};

void require_count(double theirs, std::size_t ours, const std::string& what) {
  require(theirs == static_cast<double>(ours),
          std::to_string(std::llround(theirs)) + ' ' + what + ", against " + std::to_string(ours));
}

/// VTK leaves its segments loose and joins saddles in its own way, so only their number compares.
Run prepare(const char* library, bool gives_lines, const LineInput& input) {
  const Lines ours = run_isolines(Context::cpu(), input);
  const auto child = std::make_shared<Child>(library, input);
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
Run prepare_polygons(const std::shared_ptr<Child>& child, const Polygons& ours, bool same_saddles) {
  const double polygons = child->next_number();
  const double rings = child->next_number();
  if (same_saddles) {
    require_count(polygons, ours.size(), "polygons");
    require_count(rings, ours.ring_offsets.size() - 1, "rings");
  }
  const double length = test::total_length(ours.coords, ours.ring_offsets);
  require(std::abs(child->next_number() - length) <= (same_saddles ? 1e-6 : 1e-4) * length,
          "the lengths differ");
  return [child] { return child->next_number(); };
}

void add_band_row(const Work<LineInput>& work, double target) {
  work.add(peer("ContourPy", target), [](const LineInput& input) {
    return prepare_polygons(std::make_shared<Child>("bands", input),
                            run_isobands(Context::cpu(), input), true);
  });
}

/// ContourPy interpolates linearly, so that is what it is compared with. It is timed against
/// Transect's default, which also refines each vertex twice.
void add_trace_row(const Work<TraceInput>& work) {
  work.add(peer("NumPy+ContourPy", 4), [](TraceInput input) {
    input.options.refine = 0;
    return prepare_polygons(std::make_shared<Child>("cave"), run_trace(Context::cpu(), input),
                            false);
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
