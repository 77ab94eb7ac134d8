#pragma once

#include <string>
#include <string_view>

#include "cli/output/staged_output.hpp"

namespace transect::cli {

/// Buffered text for a staged file or standard output. A failed write throws `FileError`.
class TextStream {
 public:
  /// Null for standard output.
  explicit TextStream(StagedOutput* output);
  TextStream(const TextStream&) = delete;
  TextStream& operator=(const TextStream&) = delete;
  ~TextStream();

  /// The buffer to append the next record to.
  [[nodiscard]] std::string& next_record();
  /// Writes the rest, and gives a file its name.
  void finish();

 private:
  void flush();

  StagedOutput* output_;
  std::string name_;
  int descriptor_;
  std::string buffer_;
};

/// Writes to standard output at once.
void print(std::string_view text);

}  // namespace transect::cli
