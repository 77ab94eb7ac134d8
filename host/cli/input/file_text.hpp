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

  [[nodiscard]] std::string_view view() const { return view_; }
  /// The same bytes, for GDAL's functions that read a file.
  [[nodiscard]] VSILFILE* file() const { return file_.get(); }

 private:
  Handle<VSILFILE*, VSIFCloseL> file_;  ///< Owns the bytes.
  std::string_view view_;
};

}  // namespace transect::cli
