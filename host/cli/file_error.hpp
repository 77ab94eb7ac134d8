#pragma once

#include <string>
#include <system_error>

#include "transect/error.hpp"

namespace transect::cli {

/// A fault in a file, or in reading or writing it. The message starts with the file's name.
class FileError : public Error {
 public:
  FileError(const std::string& path, const std::string& cause) : Error(path + ": " + cause) {}
};

/// The file holds none of the items that a reader is for, though it may hold others.
class WrongItems : public FileError {
 public:
  using FileError::FileError;
  explicit WrongItems(const FileError& error) : FileError(error) {}
};

/// The error for a failed write, from its `errno`.
[[nodiscard]] inline FileError write_error(const std::string& path, int code) {
  return {path, "cannot write: " + std::generic_category().message(code)};
}

}  // namespace transect::cli
