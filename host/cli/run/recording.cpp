#include "cli/run/recording.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "cli/file_error.hpp"

namespace transect::cli {

ArrayFile::ArrayFile(const std::filesystem::path& folder) : folder_(folder) {
  std::string path = folder / "transect-verify-XXXXXX";
  const int descriptor = mkstemp(path.data());
  if (descriptor >= 0) file_.reset(fdopen(descriptor, "w+b"));
  if (!file_ || unlink(path.c_str()) != 0) throw write_error(folder_, errno);
}

void ArrayFile::rewind() {
  if (std::fseek(file_.get(), 0, SEEK_SET) != 0) throw write_error(folder_, errno);
}

void ArrayFile::write_bytes(const void* data, std::size_t size) {
  if (size != 0 && std::fwrite(data, size, 1, file_.get()) != 1) throw write_error(folder_, errno);
}

void ArrayFile::read_bytes(void* data, std::size_t size) {
  if (size != 0 && std::fread(data, size, 1, file_.get()) != 1) {
    throw FileError(folder_, "cannot read back the CPU's result");
  }
}

}  // namespace transect::cli
