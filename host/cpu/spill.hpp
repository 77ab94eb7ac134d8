#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <span>

// Room on disk for what passes the memory budget. A fault throws an `Error` that names the folder.
namespace transect::cpu {

/// A temporary file. It has no name, so nothing is left of it however the process ends.
class SpillFile {
 public:
  /// An empty path means the system's temporary folder.
  explicit SpillFile(const std::filesystem::path& folder);
  ~SpillFile();
  SpillFile(const SpillFile&) = delete;
  SpillFile& operator=(const SpillFile&) = delete;

  [[nodiscard]] std::size_t size() const { return size_; }
  void append(std::span<const std::byte> bytes);
  void read(std::size_t offset, std::span<std::byte> bytes) const;
  /// Makes an empty file so long. The disk space is claimed now, where failing is only an error.
  void reserve(std::size_t bytes);
  /// Maps the whole file, which is not empty. The mapping outlives this object.
  [[nodiscard]] void* map() const;

 private:
  [[noreturn]] void fail(int error) const;

  std::filesystem::path folder_;
  int descriptor_;
  std::size_t size_ = 0;
};

/// Arrays that lie in spill files, of which only so much stays resident. For one thread.
class Spill {
 public:
  /// A smaller array is not worth a file.
  static constexpr std::size_t smallest_array = std::size_t{1} << 16;
  /// How many items a loop may touch between calls to `note_progress`.
  static constexpr std::size_t items_per_note = 1024;

  Spill(std::filesystem::path folder, std::size_t resident_limit);
  ~Spill();
  Spill(const Spill&) = delete;
  Spill& operator=(const Spill&) = delete;

  /// The arrays must go before this object does.
  [[nodiscard]] std::shared_ptr<void> map(std::size_t bytes);
  [[nodiscard]] std::shared_ptr<void> map(const SpillFile& file);

  /// Hands the arrays' pages back to the system if too many are resident. Their contents stay.
  void note_progress();

 private:
  [[nodiscard]] std::size_t resident_file_bytes() const;

  std::filesystem::path folder_;
  std::size_t resident_limit_;
  int memory_status_;
  std::size_t resident_besides_;
  std::map<void*, std::size_t> mappings_;
};

}  // namespace transect::cpu
