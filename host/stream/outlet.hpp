#pragma once

#include <functional>
#include <utility>

#include "stream/background.hpp"
#include "transect/stream.hpp"

namespace transect::stream {

/// Calls the sink and reports progress on a thread of their own.
template <class Batch>
class Outlet {
 public:
  Outlet(const std::function<void(Batch)>& sink, const StreamOptions& options)
      : sink_(sink), progress_(options.progress) {}

  /// `done` is the share of the work that is done once the batch, which may be empty, is.
  void send(Batch batch, double done) {
    writer_.start([this, own = std::move(batch), done]() mutable {
      if (own.size() > 0) sink_(std::move(own));
      if (progress_) progress_(done);
    });
  }

  void finish() {
    send({}, 1);
    writer_.wait();
  }

 private:
  const std::function<void(Batch)>& sink_;
  const std::function<void(double)>& progress_;
  Background writer_;
};

}  // namespace transect::stream
