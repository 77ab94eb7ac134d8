#pragma once

#include <filesystem>
#include <string>

namespace transect::cli {

/// A hidden folder beside an output, in which its files are written before they take their names.
/// The folder goes when this object does, or when a signal ends the program.
class StagedOutput {
 public:
  /// Throws `FileError` if the output exists and is not to be overwritten, or cannot be made.
  StagedOutput(const std::string& name, bool overwrite);
  StagedOutput(const StagedOutput&) = delete;
  StagedOutput& operator=(const StagedOutput&) = delete;
  ~StagedOutput();

  /// The output as the user named it.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// The absolute path to write to. A format may add files beside it.
  [[nodiscard]] std::string path() const { return folder_ / target_.filename(); }

  /// Moves all the files into place. A signal waits until that is done.
  void commit();

 private:
  void require_replaceable(const std::filesystem::path& file, const std::string& shown) const;

  std::string name_;
  bool overwrite_;
  std::filesystem::path target_;
  std::filesystem::path folder_;
};

/// Makes SIGINT, SIGTERM and SIGHUP remove staged output before they end the program. Call it
/// before any thread is started.
void discard_output_on_signals();

}  // namespace transect::cli
