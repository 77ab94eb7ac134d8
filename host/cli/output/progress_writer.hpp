#pragma once

#include <memory>
#include <utility>

#include "cli/output/feature_writer.hpp"
#include "cli/run/messages.hpp"

namespace transect::cli {

/// Passes features on to another writer, and shows how far it has come.
class ProgressWriter final : public FeatureWriter {
 public:
  ProgressWriter(std::unique_ptr<FeatureWriter> writer, std::size_t features)
      : writer_(std::move(writer)), progress_("writing", features) {}

  void write(std::span<const Value> values, const Geometry& geometry, Pen pen) override {
    writer_->write(values, geometry, pen);
    progress_.advance_to(++written_);
  }
  void sketch(const Geometry& geometry, Pen pen) override { writer_->sketch(geometry, pen); }
  void sketch_disc(Point<double> centre, double radius, Pen pen) override {
    writer_->sketch_disc(centre, radius, pen);
  }
  void finish() override { writer_->finish(); }

 private:
  std::unique_ptr<FeatureWriter> writer_;
  Progress progress_;
  std::size_t written_ = 0;
};

}  // namespace transect::cli
