#include "runtime/spill.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>
#include <utility>

#include "transect/error.hpp"

namespace transect {

SpillFile::SpillFile(const std::filesystem::path& folder) : folder_(folder) {
  std::error_code error;
  if (folder.empty()) folder_ = std::filesystem::temp_directory_path(error);
  if (error) fail(error.value());
  std::string name = folder_ / ".transect-spill-XXXXXX";
  descriptor_ = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor_ < 0) fail(errno);
  unlink(name.c_str());
}

SpillFile::~SpillFile() { close(descriptor_); }

void SpillFile::append(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written < 0) fail(errno);
    bytes = bytes.subspan(written);
    size_ += written;
  }
}

void SpillFile::read(std::size_t offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t got = pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (got <= 0) fail(got < 0 ? errno : EIO);
    bytes = bytes.subspan(got);
    offset += got;
  }
}

void SpillFile::reserve(std::size_t bytes) {
  const int error = posix_fallocate(descriptor_, 0, static_cast<off_t>(bytes));
  if (error != 0) fail(error);
  size_ = bytes;
}

void* SpillFile::map() const {
  void* data = mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor_, 0);
  if (data == MAP_FAILED) fail(errno);
  return data;
}

void SpillFile::fail(int error) const {
  throw Error("cannot use a temporary file in '" + folder_.string() +
              "' for what passes the memory budget: " + std::generic_category().message(error));
}

Spill::Spill(std::filesystem::path folder, std::size_t resident_limit)
    : folder_(std::move(folder)),
      resident_limit_(resident_limit),
      memory_status_(open("/proc/self/statm", O_RDONLY | O_CLOEXEC)) {
  if (memory_status_ < 0) throw Error("cannot keep to the memory budget without /proc/self/statm");
  resident_besides_ = resident_file_bytes();
}

Spill::~Spill() { close(memory_status_); }

std::shared_ptr<void> Spill::map(std::size_t bytes) {
  SpillFile file(folder_);
  file.reserve(bytes);
  return map(file);
}

std::shared_ptr<void> Spill::map(const SpillFile& file) {
  std::shared_ptr<void> mapping(file.map(), [this, bytes = file.size()](void* data) {
    mappings_.erase(data);
    munmap(data, bytes);
  });
  mappings_[mapping.get()] = file.size();
  return mapping;
}

bool Spill::note_progress() {
  const std::size_t resident = resident_file_bytes();
  const bool surged = resident > std::exchange(resident_before_, resident) + resident_limit_ / 8;
  if (resident > resident_besides_ + resident_limit_) {
    for (const auto& [data, bytes] : mappings_) madvise(data, bytes, MADV_DONTNEED);
    resident_before_ = resident_besides_ = resident_file_bytes();
  }
  return surged;
}

std::size_t Spill::resident_file_bytes() const {
  char text[128] = {};
  if (pread(memory_status_, text, sizeof text - 1, 0) < 0) return 0;
  // The third number is the resident pages that files back.
  char* rest = text;
  std::size_t pages = 0;
  for (int field = 0; field < 3; ++field) pages = std::strtoull(rest, &rest, 10);
  return pages * sysconf(_SC_PAGESIZE);
}

}  // namespace transect
