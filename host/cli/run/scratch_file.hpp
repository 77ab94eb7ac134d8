#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>

namespace transect::cli {

/// A file that has no name, so nothing is left of it however the run ends. Every fault is a
/// `FileError`.
class ScratchFile {
 public:
  explicit ScratchFile(const std::filesystem::path& folder);

  void seek(std::size_t offset);
  void write(const void* data, std::size_t size);
  void read(void* data, std::size_t size);

 private:
  struct Close {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
  };

  std::string folder_;
  std::unique_ptr<std::FILE, Close> file_;
};

}  // namespace transect::cli
