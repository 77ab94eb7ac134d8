#include "cli/output/staging_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <thread>
#include <vector>

#include "cli/file_error.hpp"

namespace transect::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view folder_prefix = ".transect-unfinished-";
constexpr const char* claim_name = "claim";

struct Staging {
  std::mutex mutex;
  std::vector<fs::path> folders;
};

Staging& staging() {
  // Never destroyed, since a signal may come while the program exits.
  static auto* const state = new Staging;
  return *state;
}

/// Whether a run of this user's made the folder for the output that `claim` names, and has ended.
bool is_abandoned(const fs::path& folder, const std::string& claim) {
  struct stat status{};
  if (lstat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode)) return false;
  if (status.st_uid != geteuid()) return false;
  // NFS locks a file only if it is open for writing.
  const int file =
      open((folder / claim_name).c_str(), O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  if (file < 0) return false;
  // A run writes its claim once it has the lock, so the claim is read first.
  std::string found(claim.size() + 1, '\0');
  const bool abandoned = read(file, found.data(), found.size()) == std::ssize(claim) &&
                         found.starts_with(claim) && flock(file, LOCK_EX | LOCK_NB) == 0;
  close(file);
  return abandoned;
}

/// The claim goes last, so that a later run can finish this if it is cut short.
void remove_folder(const fs::path& folder) {
  std::error_code ignored;
  fs::remove_all(folder / "files", ignored);
  fs::remove_all(folder, ignored);
}

void remove_abandoned(const fs::path& parent, const std::string& claim) {
  std::error_code ignored;
  for (fs::directory_iterator entry(parent, ignored); entry != fs::directory_iterator();
       entry.increment(ignored)) {
    const fs::path& folder = entry->path();
    if (folder.filename().native().starts_with(folder_prefix) && is_abandoned(folder, claim)) {
      remove_folder(folder);
    }
  }
}

void discard_output_on(sigset_t signals) {
  int signal = 0;
  sigwait(&signals, &signal);
  const auto lock = hold_off_signals();
  for (const fs::path& folder : staging().folders) {
    // Renamed first, so that the writer, which is still running, can add no file to it.
    const fs::path discarded = folder.string() + "-discarded";
    std::error_code ignored;
    fs::rename(folder, discarded, ignored);
    remove_folder(discarded);
  }
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  static_cast<void>(std::raise(signal));
}

}  // namespace

StagingFolder::StagingFolder(const fs::path& target, const std::string& name) {
  const std::string claim = "transect is writing " + target.filename().string() + '\n';
  remove_abandoned(target.parent_path(), claim);

  const auto lock = hold_off_signals();
  std::string folder = target.parent_path() / (std::string(folder_prefix) + "XXXXXX");
  if (mkdtemp(folder.data()) == nullptr) throw write_error(name, errno);
  root_ = folder;
  if (mkdir(path().c_str(), 0777) != 0) {
    const int code = errno;
    remove_folder(root_);
    throw write_error(name, code);
  }
  staging().folders.push_back(root_);
  // Where there are no locks the claim stays empty, and no other run removes the folder.
  claim_ = open((root_ / claim_name).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  if (flock(claim_, LOCK_EX | LOCK_NB) == 0) {
    [[maybe_unused]] const ssize_t written = write(claim_, claim.data(), claim.size());
  }
}

StagingFolder::~StagingFolder() {
  const auto lock = hold_off_signals();
  // First, since NFS would keep an open file, and so its folder.
  if (claim_ >= 0) close(claim_);
  remove_folder(root_);
  std::erase(staging().folders, root_);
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

std::unique_lock<std::mutex> hold_off_signals() { return std::unique_lock(staging().mutex); }

}  // namespace transect::cli
