#pragma once

#include <filesystem>
#include <string>

#include "cli/output/staging_folder.hpp"

namespace transect::cli {

/// An output whose files take their names only once they are complete.
class StagedOutput {
 public:
  /// Throws `FileError` if the output exists and is not to be overwritten, or cannot be made.
  StagedOutput(const std::string& name, bool overwrite);

  /// The output as the user named it.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// The absolute path to write to. A format may add files beside it.
  [[nodiscard]] std::string path() const {
    return folder_.replacement().new_files() / target_.filename();
  }

  /// Moves all the files into place. A signal waits until that is done.
  void commit();

 private:
  void require_replaceable(const std::filesystem::path& file, const std::string& shown) const;

  std::string name_;
  bool overwrite_;
  std::filesystem::path target_;
  StagingFolder folder_;
};

}  // namespace transect::cli
