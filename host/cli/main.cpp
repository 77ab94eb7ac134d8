#include <exception>
#include <new>

#include "cli/commands/commands.hpp"
#include "cli/gdal/errors.hpp"
#include "cli/output/staging_folder.hpp"
#include "cli/run/messages.hpp"

int main(int argc, char** argv) {
  using namespace transect::cli;
  constexpr int failed = 1;
  constexpr int misused = 2;
  try {
    discard_output_on_signals();
    capture_gdal_errors(discard_output);
    Program program;
    for (const auto add : {add_contour, add_trace, add_bake, add_intersect, add_clip, add_join,
                           add_raycast, add_visibility, add_locate, add_inspect, add_decompose,
                           add_simplify, add_inflate, add_cut, add_bench, add_demo, add_info}) {
      add(program);
    }
    program.run({argv + 1, argv + argc});
    return 0;
  } catch (const Misuse& error) {
    print_message(error.what());
    return misused;
  } catch (const std::bad_alloc&) {
    print_message("out of memory: the input, or what is made of it, is too large to hold here");
  } catch (const std::exception& error) {
    print_message(error.what());
  }
  return failed;
}
