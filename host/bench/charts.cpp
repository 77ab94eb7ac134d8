#include "bench/charts.hpp"

#include <cmath>
#include <iomanip>
#include <sstream>

namespace transect::bench {
namespace {

constexpr const char* colours[] = {"#0072b2", "#56b4e9", "#009e73", "#e69f00"};
constexpr const char* grey = "#ddd";

class Drawing {
 public:
  Drawing() { body_ << std::fixed << std::setprecision(1); }

  void text(double x, double y, const std::string& words, const char* anchor = "start",
            const char* colour = "#222") {
    body_ << "<text x='" << x << "' y='" << y << "' text-anchor='" << anchor << "' fill='" << colour
          << "'>" << words << "</text>\n";
  }

  void line(const std::vector<std::pair<double, double>>& points, const char* colour,
            double width = 1) {
    if (points.empty()) return;
    body_ << "<polyline fill='none' stroke='" << colour << "' stroke-width='" << width
          << "' points='";
    for (const auto& [x, y] : points) body_ << x << ',' << y << ' ';
    body_ << "'/>\n";
  }

  [[nodiscard]] std::string svg(int width, int height) const {
    return "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 " + std::to_string(width) + ' ' +
           std::to_string(height) + "' font-family='sans-serif' font-size='11'>\n" +
           "<rect width='100%' height='100%' fill='white'/>\n" + body_.str() + "</svg>\n";
  }

 private:
  std::ostringstream body_;
};

/// A power of ten as 1, 10, 100, 1k and so on.
std::string power_name(int exponent) {
  constexpr const char* units[] = {"", "k", "M", "G", "T"};
  return '1' + std::string(exponent % 3, '0') + units[exponent / 3];
}

constexpr int panel_width = 215;
constexpr int panel_height = 175;

void draw_panel(Drawing& drawing, const Series& series, double left, double top) {
  constexpr int slowest = 4;
  constexpr int fastest = 11;
  const auto x = [&](double exponent) { return left + 40 + exponent * 20; };
  const auto y = [&](double exponent) {
    return top + 145 - (std::clamp<double>(exponent, slowest, fastest) - slowest) * 17;
  };
  drawing.text(x(4), top + 16, series[0]->series(), "middle");
  for (int exponent = slowest; exponent <= fastest; ++exponent) {
    drawing.line({{x(0), y(exponent)}, {x(8), y(exponent)}}, grey);
    drawing.text(x(0) - 4, y(exponent) + 4, power_name(exponent), "end", "#777");
  }
  for (int exponent = 0; exponent <= 8; exponent += 2) {
    drawing.text(x(exponent), y(slowest) + 14, power_name(exponent), "middle", "#777");
  }
  for (std::size_t i = 0; i < std::size(back_ends); ++i) {
    std::vector<std::pair<double, double>> points;
    for (const Comparison* size : series) {
      const auto items = static_cast<double>(size->items);
      if (const Row* row = size->find(back_ends[i])) {
        points.emplace_back(x(std::log10(items)), y(std::log10(items / row->seconds)));
      }
    }
    drawing.line(points, colours[i], 2);
  }
}

}  // namespace

std::string sizes_chart(const Results& results) {
  constexpr int columns = 4;
  constexpr int heading = 24;
  Drawing drawing;
  drawing.text(10, 16, "Items a second, by items in the call");
  double legend = 250;
  for (std::size_t i = 0; i < std::size(back_ends); ++i) {
    const auto ran = [&](const Comparison& one) { return one.find(back_ends[i]) != nullptr; };
    if (std::ranges::none_of(results.comparisons, ran)) continue;
    drawing.line({{legend, 12}, {legend + 16, 12}}, colours[i], 2);
    drawing.text(legend + 20, 16, back_ends[i]);
    legend += 140;
  }
  int panels = 0;
  for (const auto& series : results.series()) {
    const int top = heading + panels / columns * panel_height;
    draw_panel(drawing, series, panels++ % columns * panel_width, top);
  }
  return drawing.svg(columns * panel_width,
                     heading + (panels + columns - 1) / columns * panel_height);
}

std::string peers_chart(const Results& results) {
  constexpr int row_height = 16;
  const auto x = [](double times) { return 300 + 200 * std::log10(std::max(times, 0.8)); };
  Drawing drawing;
  drawing.text(10, 16, "A peer's time over that of one Transect thread. Ticks are the targets.");
  int y = 24;
  for (const Comparison& comparison : results.comparisons) {
    const Row* base = comparison.find(one_thread);
    for (const Row& row : comparison.rows) {
      if (base == nullptr || row.contender.target < 1 || !row.failure.empty()) continue;
      y += row_height;
      const double times = row.seconds / base->seconds;
      const double target = row.contender.target;
      drawing.text(x(1) - 24, y + 4, comparison.work + ", " + row.contender.name, "end");
      drawing.line({{x(1), y}, {x(times), y}}, colours[times >= target ? 0 : 3], 11);
      drawing.line({{x(target), y - 7}, {x(target), y + 7}}, "#222", 1.5);
      std::ostringstream label;
      label << std::fixed << std::setprecision(times < 10 ? 1 : 0) << times << "×";
      drawing.text(x(std::max(times, target)) + 6, y + 4, label.str());
    }
  }
  return drawing.svg(760, y + row_height);
}

}  // namespace transect::bench
