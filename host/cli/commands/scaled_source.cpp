#include "cli/commands/scaled_source.hpp"

#include <cstring>
#include <limits>
#include <type_traits>
#include <variant>

namespace transect::cli {
namespace {

/// Widens samples where they lie, from the last to the first.
template <class Sample>
void scale_in_place(std::byte* bytes, std::size_t count, std::optional<double> nodata,
                    double factor) {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  double missing = nodata.value_or(nan);
  if constexpr (std::is_same_v<Sample, float>) missing = static_cast<float>(missing);
  for (std::size_t i = count; i-- > 0;) {
    Sample sample;
    std::memcpy(&sample, bytes + i * sizeof(Sample), sizeof(Sample));
    const auto value = static_cast<double>(sample);
    const double product = value == missing ? nan : value * factor;
    std::memcpy(bytes + i * sizeof(double), &product, sizeof(double));
  }
}

}  // namespace

RasterSource scaled(RasterSource source, double factor) {
  if (factor == 1) return source;
  source.read = [read = std::move(source.read), stored = source.shape, factor](
                    std::int64_t first_row, std::int64_t count, void* samples) {
    read(first_row, count, samples);
    std::visit(
        [&]<class Sample>(const Sample*) {
          scale_in_place<Sample>(static_cast<std::byte*>(samples), count * stored.columns,
                                 stored.nodata, factor);
        },
        stored.samples);
  };
  source.shape.samples = static_cast<const double*>(nullptr);
  source.shape.nodata.reset();
  return source;
}

}  // namespace transect::cli
