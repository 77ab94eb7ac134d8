#pragma once

#include <cpl_vsi.h>

#include <string>
#include <string_view>

#include "cli/gdal/handle.hpp"

namespace transect::cli {

/// All the bytes of a file, in memory.
class FileText {
 public:
  /// Throws `FileError`.
  explicit FileText(const std::string& path);
  FileText(const FileText&) = delete;
  FileText& operator=(const FileText&) = delete;
  ~FileText() { VSIUnlink(memory_name_.c_str()); }

  [[nodiscard]] std::string_view view() const { return view_; }
  /// The same bytes, for GDAL's functions that read a file.
  [[nodiscard]] VSILFILE* file() const { return file_.get(); }
  /// The same, for those that open one.
  [[nodiscard]] const char* memory_name() const { return memory_name_.c_str(); }

 private:
  std::string memory_name_;
  Handle<VSILFILE*, VSIFCloseL> file_;  ///< Owns the bytes.
  std::string_view view_;
};

/// Whether a file can be read only once.
[[nodiscard]] bool is_pipe(const std::string& path);

}  // namespace transect::cli
