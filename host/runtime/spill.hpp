#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <span>

// Room on disk for what passes the memory budget. A fault throws an `Error` that names the folder.
namespace transect {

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

  /// Tells a loop how many items to take between checks of what is resident. One item can make
  /// megabytes resident, so the strides start short and grow only while little does.
  class Pace {
   public:
    /// With no spill, the stride is endless.
    explicit Pace(Spill* spill) : spill_(spill), stride_(spill != nullptr ? 4 : ~std::size_t{0}) {}

    [[nodiscard]] std::size_t stride() const { return stride_; }
    void end_stride() {
      if (spill_ == nullptr) return;
      stride_ = spill_->note_progress() ? std::max<std::size_t>(stride_ / 4, 4)
                                        : std::min<std::size_t>(2 * stride_, 4096);
    }
    /// For a loop that counts single items.
    void step() {
      if (++steps_ < stride_) return;
      steps_ = 0;
      end_stride();
    }

   private:
    Spill* spill_;
    std::size_t stride_;
    std::size_t steps_ = 0;
  };

  Spill(std::filesystem::path folder, std::size_t resident_limit);
  ~Spill();
  Spill(const Spill&) = delete;
  Spill& operator=(const Spill&) = delete;

  /// The arrays must go before this object does.
  [[nodiscard]] std::shared_ptr<void> map(std::size_t bytes);
  [[nodiscard]] std::shared_ptr<void> map(const SpillFile& file);

 private:
  /// Hands the arrays' pages back to the system if too many are resident; their contents stay.
  /// Returns whether many have come in since the last call.
  bool note_progress();
  [[nodiscard]] std::size_t resident_file_bytes() const;

  std::filesystem::path folder_;
  std::size_t resident_limit_;
  int memory_status_;
  std::size_t resident_besides_;
  std::size_t resident_before_ = 0;
  std::map<void*, std::size_t> mappings_;
};

}  // namespace transect
