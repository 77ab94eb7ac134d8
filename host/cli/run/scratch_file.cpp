#include "cli/run/scratch_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "cli/file_error.hpp"

namespace transect::cli {

ScratchFile::ScratchFile(const std::filesystem::path& folder) : folder_(folder) {
  std::string path = folder / "transect-scratch-XXXXXX";
  const int descriptor = mkstemp(path.data());
  if (descriptor >= 0) file_.reset(fdopen(descriptor, "w+b"));
  if (!file_ || unlink(path.c_str()) != 0) throw write_error(folder_, errno);
}

void ScratchFile::seek(std::size_t offset) {
  if (fseeko(file_.get(), static_cast<off_t>(offset), SEEK_SET) != 0) {
    throw write_error(folder_, errno);
  }
}

void ScratchFile::write(const void* data, std::size_t size) {
  if (size != 0 && std::fwrite(data, size, 1, file_.get()) != 1) throw write_error(folder_, errno);
}

void ScratchFile::read(void* data, std::size_t size) {
  if (size != 0 && std::fread(data, size, 1, file_.get()) != 1) {
    throw FileError(folder_, "cannot read back a temporary file");
  }
}

}  // namespace transect::cli
