#include "cli/output/staged_output.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <vector>

#include "cli/file_error.hpp"
#include "cli/gdal/dataset.hpp"

namespace transect::cli {
namespace {

namespace fs = std::filesystem;

/// The files that readers would take as part of `target`, and that would be stale beside a new one.
std::vector<fs::path> sidecars_of(const fs::path& target) {
  std::vector<fs::path> sidecars;
  const std::string extension = extension_of(target);
  if (extension == "shp") {
    for (const char* other : {"prj", "qpj", "cpg", "qix", "sbn", "sbx"}) {
      sidecars.push_back(fs::path(target).replace_extension(other));
    }
  } else if (extension == "gpkg" || extension == "sqlite") {
    for (const char* suffix : {"-wal", "-shm", "-journal"}) {
      sidecars.emplace_back(target.string() + suffix);
    }
  }
  return sidecars;
}

/// Waits until a file or a folder is on the disk. Gives the `errno` of a failure, or 0.
int flush_to_disk(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return errno;
  // EINVAL: the file system has nothing to flush.
  const int failure = fsync(descriptor) == 0 || errno == EINVAL ? 0 : errno;
  close(descriptor);
  return failure;
}

fs::path resolved(const std::string& name) {
  std::error_code error;
  fs::path target = fs::weakly_canonical(fs::absolute(name), error);
  if (error) throw write_error(name, error.value());
  return target;
}

}  // namespace

StagedOutput::StagedOutput(const std::string& name, bool overwrite)
    : name_(name), overwrite_(overwrite), target_(resolved(name)), folder_(target_, name) {
  require_replaceable(target_, name);
}

void StagedOutput::require_replaceable(const fs::path& file, const std::string& shown) const {
  const fs::file_status status = fs::status(file);
  if (!fs::exists(status)) return;
  if (!fs::is_regular_file(status)) throw FileError(shown, "exists and is not a regular file");
  if (!overwrite_) throw FileError(shown, "exists; add --overwrite to replace it");
}

void StagedOutput::commit() {
  // Or a power cut could leave the new name on an empty file. Some file systems also report a full
  // disk only now.
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder_.path())) {
    if (const int code = flush_to_disk(entry.path())) throw write_error(name_, code);
  }

  const auto signals_wait = hold_off_signals();
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_.path())) {
    files.push_back(target_.parent_path() / entry.path().filename());
  }
  // The main file goes last, so that a new one never stands without the others.
  std::ranges::partition(files, [&](const fs::path& file) { return file != target_; });
  const std::vector<fs::path> sidecars = sidecars_of(target_);
  for (const fs::path& file : files) require_replaceable(file, file);
  for (const fs::path& file : sidecars) require_replaceable(file, file);

  for (const fs::path& file : sidecars) fs::remove(file);
  for (const fs::path& file : files) {
    const fs::path staged = folder_.path() / file.filename();
    std::error_code error;
    // Some file systems have no permissions, so only the move itself has to succeed.
    if (fs::exists(file)) fs::permissions(staged, fs::status(file).permissions(), error);
    fs::rename(staged, file, error);
    if (error) throw write_error(file, error.value());
  }
  // If this fails, a power cut brings back the old output, which is whole.
  flush_to_disk(target_.parent_path());
}

}  // namespace transect::cli
