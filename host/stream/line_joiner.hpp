#pragma once

#include <algorithm>
#include <functional>
#include <span>

#include "stream/open_lines.hpp"
#include "stream/windows.hpp"

namespace transect::stream {

/// Makes whole lines of consecutive windows, and delivers them in batches, in their final order.
class LineJoiner {
 public:
  using Deliver = std::function<void(detail::Contours)>;

  /// Open lines take a sixth of the memory budget. Edges, if kept, count rows from the raster's
  /// first.
  LineJoiner(std::span<const double> levels, bool keeps_edges, const StreamOptions& options,
             Deliver deliver);

  void add(Window window);
  /// After the last window.
  void finish();

 private:
  void take_line(Window& window, std::size_t line, cpu::Strip& strip);
  /// Only now is it known which lines ended on the bottom row of the strip above.
  void stitch_and_deliver(cpu::Strip& strip);

  std::span<const double> levels_;
  bool keeps_edges_;
  std::size_t batch_vertices_;
  Deliver deliver_;
  OpenLines open_;
  cpu::Strip above_;
  detail::Contours above_contours_;
};

/// The size of a batch on its way to the sink, of which two exist at a time.
inline std::size_t batch_vertices(const StreamOptions& options) {
  return std::min<std::size_t>(options.memory / 32 / sizeof(Point<double>), 1 << 20);
}

}  // namespace transect::stream
