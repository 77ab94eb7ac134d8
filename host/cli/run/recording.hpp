#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <tuple>

#include "cli/run/first_difference.hpp"
#include "cli/run/scratch_file.hpp"

namespace transect::cli {

/// Arrays in a file that has no name, written first and then read in the same order.
class ArrayFile {
 public:
  explicit ArrayFile(const std::filesystem::path& folder) : file_(folder) {}

  template <class T>
  void write(const Buffer<T>& array) {
    const std::size_t size = array.size();
    file_.write(&size, sizeof(size));
    file_.write(array.data(), size * sizeof(T));
  }
  void rewind() { file_.seek(0); }
  template <class T>
  void read(Buffer<T>& array) {
    std::size_t size = 0;
    file_.read(&size, sizeof(size));
    array = Buffer<T>(size);
    file_.read(array.data(), size * sizeof(T));
  }

 private:
  ScratchFile file_;
};

/// The CPU's `Lines`, `Bands` or `Regions`, kept on disk so that a second run can be compared with
/// them within the memory budget. The two runs may cut their batches in different places.
template <class Batch>
class Recording {
 public:
  explicit Recording(const std::filesystem::path& folder) : file_(folder) {}

  void record(const Batch& cpu) {
    std::apply([&](const auto&... array) { (file_.write(array), ...); }, arrays_of(cpu));
    recorded_ += cpu.size();
  }

  /// Compares the next batch of the second run.
  [[nodiscard]] std::optional<std::string> first_difference(const Batch& cuda) {
    for (std::size_t i = 0; i < cuda.size(); ++i, ++compared_) {
      if (compared_ >= recorded_) continue;
      if (compared_ == 0) file_.rewind();
      for (; next_ == loaded_.size(); next_ = 0) {
        std::apply([&](auto&... array) { (file_.read(array), ...); }, arrays_of(loaded_));
      }
      if (auto difference = different_item(loaded_, next_++, cuda, i, compared_)) return difference;
    }
    return std::nullopt;
  }

  /// Once the second run has ended.
  [[nodiscard]] std::optional<std::string> different_length() const {
    return different_counts("the number of " + item_name(loaded_) + 's', recorded_, compared_);
  }

 private:
  static auto arrays_of(auto& batch) {
    if constexpr (std::is_same_v<Batch, Lines>) {
      return std::tie(batch.coords, batch.offsets, batch.level);
    } else if constexpr (std::is_same_v<Batch, Regions>) {
      return std::tie(batch.coords, batch.ring_offsets, batch.polygon_offsets, batch.label);
    } else {
      return std::tie(batch.coords, batch.ring_offsets, batch.polygon_offsets, batch.low,
                      batch.high);
    }
  }

  ArrayFile file_;
  std::size_t recorded_ = 0;
  std::size_t compared_ = 0;
  Batch loaded_;
  std::size_t next_ = 0;  ///< In `loaded_`.
};

}  // namespace transect::cli
