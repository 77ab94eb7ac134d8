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

  /// The string to append to, which is always the same one. Each call may write it out and clear
  /// it.
  [[nodiscard]] std::string& buffer() {
    if (buffer_.size() >= flush_size) flush();
    return buffer_;
  }
  /// Writes the rest, and gives a file its name.
  void finish();

 private:
  // Large enough to make the system calls cheap, and small enough to stay in cache.
  static constexpr std::size_t flush_size = std::size_t{1} << 18;

  void flush();

  StagedOutput* output_;
  std::string name_;
  int descriptor_;
  std::string buffer_;
};

/// Writes to standard output at once.
void print(std::string_view text);

}  // namespace transect::cli
