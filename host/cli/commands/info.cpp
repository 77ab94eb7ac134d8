#include "cli/commands/info.hpp"

#include <gdal.h>

#include <sstream>

#include "cli/commands/commands.hpp"
#include "cli/number_text.hpp"
#include "cli/output/text_stream.hpp"

namespace transect::cli {

void print_info(const Context& context) {
  std::ostringstream text;
  text << "transect " << version() << ", GDAL " << GDALVersionInfo("RELEASE_NAME") << '\n';
  text << "cpu: threads " << context.threads() << ", instruction set "
       << name(context.instruction_set()) << '\n';
  const CudaSupport cuda = cuda_support();
  if (cuda.devices.empty()) text << "cuda: not available: " << cuda.reason << '\n';
  for (std::size_t i = 0; i < cuda.devices.size(); ++i) {
    const CudaDevice& device = cuda.devices[i];
    text << "cuda: device " << i << ", " << device.name << ", compute capability "
         << device.compute_capability / 10 << '.' << device.compute_capability % 10 << ", "
         << size_text(static_cast<double>(device.memory)) << '\n';
  }
  print(text.str());
}

void add_info(Program& program) {
  program.add("info", "Back ends, devices and instruction set",
              [](Job& job) { print_info(job.context()); });
}

}  // namespace transect::cli
