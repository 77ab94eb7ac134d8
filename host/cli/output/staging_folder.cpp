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
  std::vector<const Replacement*> replacements;
};

Staging& staging() {
  // Never destroyed, since a signal may come while the program exits.
  static auto* const state = new Staging;
  return *state;
}

std::string claim_for(const fs::path& target) {
  return "transect is writing " + target.filename().string() + '\n';
}

bool try_to_settle(const Replacement& replacement) {
  try {
    replacement.settle();
    return true;
  } catch (const fs::filesystem_error&) {
    return false;
  }
}

/// The claim goes last, so that a later run can finish this if it is cut short.
void remove_folder(const fs::path& folder) {
  std::error_code ignored;
  for (fs::directory_iterator entry(folder, ignored); entry != fs::directory_iterator();
       entry.increment(ignored)) {
    if (entry->path().filename() != claim_name) fs::remove_all(entry->path(), ignored);
  }
  fs::remove_all(folder, ignored);
}

/// Only if a run of this user's made the folder for that output, and has ended.
void remove_if_abandoned(const fs::path& folder, const fs::path& target) {
  struct stat status{};
  if (lstat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode)) return;
  if (status.st_uid != geteuid()) return;
  // NFS locks a file only if it is open for writing.
  const int file =
      open((folder / claim_name).c_str(), O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  if (file < 0) return;
  // A run writes its claim once it has the lock, so the claim is read first.
  const std::string claim = claim_for(target);
  std::string found(claim.size() + 1, '\0');
  const bool abandoned = read(file, found.data(), found.size()) == std::ssize(claim) &&
                         found.starts_with(claim) && flock(file, LOCK_EX | LOCK_NB) == 0;
  const bool settled = abandoned && try_to_settle({folder, target});
  close(file);
  if (settled) remove_folder(folder);
}

void remove_abandoned(const fs::path& target) {
  std::error_code ignored;
  for (fs::directory_iterator entry(target.parent_path(), ignored);
       entry != fs::directory_iterator(); entry.increment(ignored)) {
    const fs::path& folder = entry->path();
    if (folder.filename().native().starts_with(folder_prefix)) remove_if_abandoned(folder, target);
  }
}

void discard_output_on(sigset_t signals) {
  int signal = 0;
  sigwait(&signals, &signal);
  discard_output();
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  static_cast<void>(std::raise(signal));
}

}  // namespace

StagingFolder::StagingFolder(const fs::path& target, const std::string& name) {
  remove_abandoned(target);

  const auto lock = hold_off_signals();
  std::string folder = target.parent_path() / (std::string(folder_prefix) + "XXXXXX");
  if (mkdtemp(folder.data()) == nullptr) throw write_error(name, errno);
  replacement_ = {folder, target};
  if (mkdir(replacement_.new_files().c_str(), 0777) != 0) {
    const int code = errno;
    remove_folder(folder);
    throw write_error(name, code);
  }
  staging().replacements.push_back(&replacement_);
  // Where there are no locks the claim stays empty, and no other run removes the folder.
  claim_ = open((replacement_.folder() / claim_name).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  if (flock(claim_, LOCK_EX | LOCK_NB) == 0) {
    const std::string claim = claim_for(target);
    [[maybe_unused]] const ssize_t written = write(claim_, claim.data(), claim.size());
  }
}

StagingFolder::~StagingFolder() {
  const auto lock = hold_off_signals();
  const bool settled = try_to_settle(replacement_);
  // Before the folder goes, since NFS would keep an open file, and so its folder.
  if (claim_ >= 0) close(claim_);
  if (settled) remove_folder(replacement_.folder());
  std::erase(staging().replacements, &replacement_);
}

void discard_output() {
  hold_off_signals().release();  // It stays locked.
  for (const Replacement* replacement : staging().replacements) {
    if (!try_to_settle(*replacement)) continue;
    // Renamed first, so that the writer, which is still running, can add no file to it.
    const fs::path discarded = replacement->folder().string() + "-discarded";
    std::error_code ignored;
    fs::rename(replacement->folder(), discarded, ignored);
    remove_folder(discarded);
  }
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
