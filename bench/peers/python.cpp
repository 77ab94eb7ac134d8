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
  Child(const char* library, const LineInput& input) {
    require(samples_ != nullptr, "cannot make a temporary file");
    std::ostringstream command;
    command << "exec \"$TRANSECT_PYTHON\" '" TRANSECT_CONTOUR_PEER "' " << library;
    std::visit([&](const auto& grid) { hand_over(grid, command); }, input.grid);
    command.precision(17);
    for (const double level : input.levels) command << ' ' << level;
    command << " </dev/fd/" << fileno(samples_.get());
    output_.reset(popen(command.str().c_str(), "r"));
    require(output_ != nullptr, "cannot start Python");
  }

  double next_number() {
    double number = 0;
    require(std::fscanf(output_.get(), "%lf", &number) == 1, "Python ended early");
    return number;
  }

 private:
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
}

}  // namespace transect::bench
