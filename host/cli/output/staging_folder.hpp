#pragma once

#include <filesystem>
#include <mutex>
#include <string>

#include "cli/output/replacement.hpp"

namespace transect::cli {

/// A hidden folder beside an output. It goes when this object does, or when a signal ends the
/// program. After SIGKILL or a power cut, it goes when the next one is made for the same output.
/// A replacement that was cut short is settled first, and if that fails the folder stays.
class StagingFolder {
 public:
  /// `target` is absolute, and `name` is what messages call it. Throws `FileError`.
  StagingFolder(const std::filesystem::path& target, const std::string& name);
  StagingFolder(const StagingFolder&) = delete;
  StagingFolder& operator=(const StagingFolder&) = delete;
  ~StagingFolder();

  /// It has no new files at first.
  [[nodiscard]] const Replacement& replacement() const { return replacement_; }

 private:
  Replacement replacement_;
  int claim_ = -1;  ///< A file that names the output, and is locked for as long as the run lives.
};

/// Removes every staging folder, for a program that is about to end without unwinding. No other
/// thread can then make or commit one.
void discard_output();

/// Makes SIGINT, SIGTERM and SIGHUP remove staging folders before they end the program. Call it
/// before any thread is started.
void discard_output_on_signals();

/// Those signals wait while the result is held.
[[nodiscard]] std::unique_lock<std::mutex> hold_off_signals();

}  // namespace transect::cli
