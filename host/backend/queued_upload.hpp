#pragma once

#include <exception>
#include <span>

#include "backend/gpu.hpp"

namespace transect::detail {

/// A small table on the card, for work that waits for the stream anyway. The bytes on the host must
/// stay as they are while this object lives.
class QueuedUpload {
 public:
  QueuedUpload(const std::shared_ptr<Gpu>& gpu, std::span<const std::byte> bytes)
      : gpu_(*gpu), copy_(gpu, bytes.size()) {
    gpu_.upload(copy_.data(), bytes.data(), bytes.size());
  }
  QueuedUpload(const QueuedUpload&) = delete;
  QueuedUpload& operator=(const QueuedUpload&) = delete;

  /// Work that fails may not have come as far as its first wait.
  ~QueuedUpload() {
    if (std::uncaught_exceptions() > 0) gpu_.synchronize_quietly();
  }

  [[nodiscard]] const std::byte* data() const { return copy_.data(); }

 private:
  Gpu& gpu_;
  DeviceBuffer<std::byte> copy_;
};

}  // namespace transect::detail
