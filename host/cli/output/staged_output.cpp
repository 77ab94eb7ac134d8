#include "cli/output/staged_output.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <thread>
#include <vector>

#include "cli/file_error.hpp"
#include "cli/gdal/dataset.hpp"

namespace transect::cli {
namespace {

namespace fs = std::filesystem;

struct Staging {
  std::mutex mutex;
  std::vector<fs::path> folders;
};

Staging& staging() {
  // Never destroyed, since a signal may come while the program exits.
  static auto* const state = new Staging;
  return *state;
}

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

void discard_output_on(sigset_t signals) {
  int signal = 0;
  sigwait(&signals, &signal);
  const std::scoped_lock lock(staging().mutex);
  for (const fs::path& folder : staging().folders) {
    // Renamed first, so that the writer, which is still running, can add no file to it.
    const fs::path discarded = folder.string() + "-discarded";
    std::error_code ignored;
    fs::rename(folder, discarded, ignored);
    fs::remove_all(discarded, ignored);
  }
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  static_cast<void>(std::raise(signal));
}

}  // namespace

StagedOutput::StagedOutput(const std::string& name, bool overwrite)
    : name_(name), overwrite_(overwrite) {
  std::error_code error;
  target_ = fs::weakly_canonical(fs::absolute(name), error);
  if (error) throw write_error(name, error.value());
  require_replaceable(target_, name);

  const std::scoped_lock lock(staging().mutex);
  std::string folder = target_.parent_path() / ".transect-unfinished-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) throw write_error(name, errno);
  folder_ = folder;
  staging().folders.push_back(folder_);
}

StagedOutput::~StagedOutput() {
  const std::scoped_lock lock(staging().mutex);
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
  std::erase(staging().folders, folder_);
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
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder_)) {
    if (const int code = flush_to_disk(entry.path())) throw write_error(name_, code);
  }

  const std::scoped_lock lock(staging().mutex);
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    files.push_back(target_.parent_path() / entry.path().filename());
  }
  // The main file goes last, so that a new one never stands without the others.
  std::ranges::partition(files, [&](const fs::path& file) { return file != target_; });
  const std::vector<fs::path> sidecars = sidecars_of(target_);
  for (const fs::path& file : files) require_replaceable(file, file);
  for (const fs::path& file : sidecars) require_replaceable(file, file);

  for (const fs::path& file : sidecars) fs::remove(file);
  for (const fs::path& file : files) {
    const fs::path staged = folder_ / file.filename();
    std::error_code error;
    // Some file systems have no permissions, so only the move itself has to succeed.
    if (fs::exists(file)) fs::permissions(staged, fs::status(file).permissions(), error);
    fs::rename(staged, file, error);
    if (error) throw write_error(file, error.value());
  }
  // If this fails, a power cut brings back the old output, which is whole.
  flush_to_disk(target_.parent_path());
}

void discard_output_on_signals() {
  // A file-size limit then fails the write, as a full disk does.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction inherited{};
    sigaction(signal, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaddset(&signals, signal);  // Keeps nohup working.
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread(discard_output_on, signals).detach();
}

}  // namespace transect::cli
