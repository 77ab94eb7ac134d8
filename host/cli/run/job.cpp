#include "cli/run/job.hpp"

#include <cpl_conv.h>
#include <gdal.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <exception>
#include <vector>

#include "cli/number_text.hpp"
#include "cli/run/messages.hpp"

namespace transect::cli {
namespace {

Context make_context(const JobOptions& options) {
  try {
    return Context({.backend = options.verify ? Backend::cuda : options.backend,
                    .threads = options.threads,
                    .device_memory = options.memory,
                    .time_transfers = options.timings});
  } catch (const Unavailable& error) {
    if (!options.verify) throw;
    throw Unavailable(std::string("--verify compares the CPU with CUDA: ") + error.what());
  }
}

}  // namespace

Job::Job(const JobOptions& options) : options_(options), context_(make_context(options)) {
  if (options.quiet) be_quiet();
  if (options.verify) cpu_reference_ = Context::cpu(options.threads);
  GDALSetCacheMax64(static_cast<GIntBig>(budget().raster_cache()));
  // GDAL 3.8 and later build a GeoPackage's index in memory up to the second limit, and the rest
  // through SQLite, which takes three times as long when it does not fit the cache.
  const std::size_t share = budget().output_index() / 2;
  CPLSetConfigOption("OGR_SQLITE_CACHE",
                     std::to_string(std::max<std::size_t>(share >> 20, 1)).c_str());
  CPLSetConfigOption("OGR_GPKG_MAX_RAM_USAGE_RTREE", std::to_string(share).c_str());
}

void Job::for_each(std::size_t count, const std::function<void(std::size_t)>& step) const {
  std::vector<std::exception_ptr> failures(count);
  tbb::task_arena(std::min(context_.threads(), tbb::info::default_concurrency())).execute([&] {
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
      try {
        step(i);
      } catch (...) {
        failures[i] = std::current_exception();
      }
    });
  });
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

void Job::require_none(const std::optional<std::string>& difference) {
  if (difference) throw Error("the back ends differ: " + *difference);
  compared_ = true;
}

void Job::report() const {
  if (options_.verify) {
    add_notice(compared_ ? "cpu and cuda gave identical bytes"
                         : "nothing ran on cuda, so nothing was compared");
  }
  print_notices();
  if (!options_.timings) return;
  const TransferTimes transfers = context_.transfer_times();
  const auto stage = [](const std::string& label, double seconds) {
    return label + ' ' + rounded_text(1000 * seconds, 1) + " ms";
  };
  print_message(stage("read", read_seconds_) + stage(", upload", transfers.upload) +
                stage(", compute", compute_seconds_ - transfers.upload - transfers.download) +
                stage(", download", transfers.download) + stage(", write", write_seconds_) + " (" +
                std::string(name(context_.last_backend())) + ')');
}

}  // namespace transect::cli
