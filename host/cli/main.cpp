#include <exception>
#include <new>

#include "cli/arguments/program.hpp"
#include "cli/gdal/errors.hpp"
#include "cli/output/staging_folder.hpp"
#include "cli/run/messages.hpp"

namespace transect::cli {

/// In the order of the help. Each `add_NAME` is defined in the file that does the command's work.
static void add_commands(Program& program) {
#define TRANSECT_COMMAND(name) \
  void add_##name(Program&);   \
  add_##name(program)
  TRANSECT_COMMAND(contour);
  TRANSECT_COMMAND(polygonize);
  TRANSECT_COMMAND(trace);
  TRANSECT_COMMAND(bake);
  TRANSECT_COMMAND(intersect);
  TRANSECT_COMMAND(distances);
  TRANSECT_COMMAND(clip);
  TRANSECT_COMMAND(join);
  TRANSECT_COMMAND(raycast);
  TRANSECT_COMMAND(visibility);
  TRANSECT_COMMAND(visible);
  TRANSECT_COMMAND(nearest);
  TRANSECT_COMMAND(distance);
  TRANSECT_COMMAND(locate);
  TRANSECT_COMMAND(overlaps);
  TRANSECT_COMMAND(inspect);
  TRANSECT_COMMAND(decompose);
  TRANSECT_COMMAND(simplify);
  TRANSECT_COMMAND(smooth);
  TRANSECT_COMMAND(overlay);
  TRANSECT_COMMAND(dissolve);
  TRANSECT_COMMAND(crop);
  TRANSECT_COMMAND(inflate);
  TRANSECT_COMMAND(cut);
  TRANSECT_COMMAND(bench);
  TRANSECT_COMMAND(demo);
  TRANSECT_COMMAND(info);
#undef TRANSECT_COMMAND
}

}  // namespace transect::cli

int main(int argc, char** argv) {
  using namespace transect::cli;
  constexpr int failed = 1;
  constexpr int misused = 2;
  try {
    discard_output_on_signals();
    capture_gdal_errors(discard_output);
    Program program;
    add_commands(program);
    program.run({argv + 1, argv + argc});
    return 0;
  } catch (const CLI::ParseError& error) {
    print_message(std::string(error.what()) + "; see --help");
    return misused;
  } catch (const std::bad_alloc&) {
    print_message("out of memory: the input, or what is made of it, is too large to hold here");
  } catch (const std::exception& error) {
    print_message(error.what());
  }
  return failed;
}
