#include "polygon/location_cells.hpp"

#include <algorithm>
#include <cmath>

#include "transect/rules/boxes.hpp"

namespace transect::polygon {
namespace {

using rules::CellLink;
using rules::Strip;

/// Collects one half of a cell, polygon by polygon. A half's winding numbers must agree with its
/// parent's at a corner that both have, which settles what the edges that it lacks add to them.
class HalfCell {
 public:
  HalfCell(const Vertex* vertices, const Box& box, Vertex corner, Cell& cell)
      : vertices_(vertices), corner_{corner}, cell_(cell) {
    cell.box = box;
    cell.runs.clear();
    cell.edges = 0;
    cell.borders = 0;
    cell.covers.clear();
  }

  void inherit(const PolygonRun& run, double parents_right) {
    winding_ += run.winding;
    if (parents_right == cell_.box.x1) return;
    winding_ +=
        beyond(cell_.box.x1, run.first, run.last) - beyond(parents_right, run.first, run.last);
  }

  void keep(std::uint32_t polygon, std::uint32_t first, std::uint32_t last) {
    cell_.edges += last - first;
    if (has_runs_ && cell_.runs.back().last == first) {
      cell_.runs.back().last = last;
    } else {
      cell_.runs.push_back({first, last, polygon, 0});
    }
    has_runs_ = true;
  }

  /// For edges whose convex hull misses the cell, so that they count as the one between their ends.
  void drop(std::uint32_t first, std::uint32_t last) {
    Enclosure chord;
    corner_.add_edge(chord, vertices_[first], vertices_[last]);
    winding_ += chord.winding - beyond(cell_.box.x1, first, last);
  }

  void end_polygon(std::uint32_t polygon, bool even_odd) {
    if (has_runs_) {
      cell_.runs.back().winding = winding_;
      ++cell_.borders;
    } else if (rules::is_filled(winding_, even_odd)) {
      cell_.covers.push_back(polygon);
    }
    winding_ = 0;
    has_runs_ = false;
  }

 private:
  [[nodiscard]] int beyond(double right, std::uint32_t first, std::uint32_t last) const {
    return rules::winding_beyond(right, vertices_[first], vertices_[last], corner_);
  }

  const Vertex* vertices_;
  rules::PlainPoint corner_;
  Cell& cell_;
  int winding_ = 0;
  bool has_runs_ = false;
};

/// The side of `border` whose cell an edge misses, if the edge meets the border's line beyond its
/// ends: 0 for the lower, 1 for the upper, and otherwise -1.
template <double Vertex::* Across, double Vertex::* Along>
int missed_side(const Vertex& from, const Vertex& to, const Segment<double>& border) {
  const bool below = std::min(from.*Along, to.*Along) < border.start.*Along;
  const bool above = std::max(from.*Along, to.*Along) > border.end.*Along;
  if (!below && !above) return -1;
  const auto start = rules::quick_cross(from, to, from, border.start);
  const auto end = rules::quick_cross(from, to, from, border.end);
  if (!start.sign_known() || !end.sign_known() || (start.value > 0) != (end.value > 0)) return -1;
  const bool forwards = from.*Across < to.*Across;
  const bool passes_above = ((end.value < 0) == forwards) == (Across == &Vertex::x);
  const bool climbs = (from.*Along < to.*Along) == forwards;
  return passes_above == climbs ? 1 : 0;
}

template <double Vertex::* Across, double Vertex::* Along>
void divide_at(const Vertex* vertices, bool even_odd, const Cell& cell, double at,
               std::array<Cell, 2>& cells) {
  Segment<double> border{{cell.box.x0, cell.box.y0}, {cell.box.x1, cell.box.y1}};
  border.start.*Across = border.end.*Across = at;
  HalfCell lower(vertices, {cell.box.x0, cell.box.y0, border.end.x, border.end.y}, border.end,
                 cells[0]);
  HalfCell upper(vertices, {border.start.x, border.start.y, cell.box.x1, cell.box.y1}, border.end,
                 cells[1]);
  for (const PolygonRun& run : cell.runs) {
    lower.inherit(run, cell.box.x1);
    upper.inherit(run, cell.box.x1);
    for (std::uint32_t first = run.first, last = first; first < run.last; first = last) {
      // Edges wholly on one side add nothing on the other, unless they lie above it.
      if (vertices[first].*Across < at) {
        while (last < run.last && vertices[last + 1].*Across < at) ++last;
        if (last > first) lower.keep(run.polygon, first, last);
      } else if (vertices[first].*Across > at) {
        while (last < run.last && vertices[last + 1].*Across > at) ++last;
        if (last > first) upper.keep(run.polygon, first, last);
        if constexpr (Across == &Vertex::y) lower.drop(first, last);
      }
      if (last == run.last) break;
      const std::uint32_t edge = last++;
      const int missed = missed_side<Across, Along>(vertices[edge], vertices[last], border);
      missed == 0 ? lower.drop(edge, last) : lower.keep(run.polygon, edge, last);
      missed == 1 ? upper.drop(edge, last) : upper.keep(run.polygon, edge, last);
    }
    if (&run == &cell.runs.back() || (&run)[1].polygon != run.polygon) {
      lower.end_polygon(run.polygon, even_odd);
      upper.end_polygon(run.polygon, even_odd);
    }
  }
}

/// The part of an edge within a box, roughly.
Segment<double> part_within(const Box& box, const Vertex& from, const Vertex& to) {
  if (rules::PlainPoint{from}.is_within(box) && rules::PlainPoint{to}.is_within(box)) {
    return {from, to};
  }
  double entry = 0;
  double exit = 1;
  const auto clip = [&](double start, double step, double low, double high) {
    if (step == 0) return;
    entry = std::max(entry, ((step > 0 ? low : high) - start) / step);
    exit = std::min(exit, ((step > 0 ? high : low) - start) / step);
  };
  clip(from.x, to.x - from.x, box.x0, box.x1);
  clip(from.y, to.y - from.y, box.y0, box.y1);
  const auto at = [&](double t) {
    return Vertex{rules::clamped(from.x + t * (to.x - from.x), box.x0, box.x1),
                  rules::clamped(from.y + t * (to.y - from.y), box.y0, box.y1)};
  };
  return {at(entry), at(exit)};
}

/// A strip that holds the runs, along the longest.
Strip strip_about(const Vertex* vertices, const Box& cell, std::span<const PolygonRun> runs) {
  const rules::CellFrame frame(cell);
  const auto [first, last, polygon, winding] =
      std::ranges::max(runs, {}, [](const PolygonRun& run) { return run.last - run.first; });
  const Vertex& from = vertices[first];
  const Vertex& to = vertices[from == vertices[last] ? first + (last - first) / 2 : last];
  const Vertex along{(to.x - from.x) * frame.scale.x, (to.y - from.y) * frame.scale.y};
  const double stretch =
      Strip::longest_normal / (std::max(std::fabs(along.x), std::fabs(along.y)) + 0x1p-900);
  Strip strip{static_cast<std::int16_t>(-along.y * stretch),
              static_cast<std::int16_t>(along.x * stretch), 0, 0};

  double low = rules::endless<double>;
  double high = -low;
  double farthest = 0;
  for (const PolygonRun& run : runs) {
    for (std::uint32_t i = run.first; i <= run.last; ++i) {
      const Vertex place = frame.place(vertices[i]);
      low = rules::lesser(low, strip.height(place));
      high = rules::greater(high, strip.height(place));
      farthest = rules::greater(farthest, std::fabs(place.x) + std::fabs(place.y));
    }
  }
  // In units: a height here has under 8 roundings, a `whole_place` moves one by little more than
  // 1, and a bound loses under 1 as an integer. A located point may itself be rounded.
  const double margin = 3 + 8 * rules::roundoff<double> * farthest +
                        rules::spacing_at(std::max(-cell.x0, cell.x1)) * frame.scale.x +
                        rules::spacing_at(std::max(-cell.y0, cell.y1)) * frame.scale.y;
  const auto bound = [](double units) {
    constexpr double beyond_cell =
        2.0 * Strip::longest_normal * rules::CellFrame::half / Strip::unit + 2;
    return static_cast<std::int16_t>(rules::clamped(units, -beyond_cell, beyond_cell));
  };
  strip.low = bound(low / Strip::unit - margin);
  strip.high = bound(high / Strip::unit + margin);
  return strip;
}

}  // namespace

std::optional<Divider> choose_divider(const Vertex* vertices, const Cell& cell) {
  constexpr std::size_t most_samples = 32;
  const std::size_t samples = std::clamp<std::size_t>(cell.edges / 64, 6, most_samples);
  double centres[2][most_samples];
  Vertex length{0, 0};
  Segment<double> reach = rules::empty_box<double>();
  const PolygonRun* run = cell.runs.data();
  std::size_t passed = 0;
  for (std::size_t i = 0; i < samples; ++i) {
    // Even steps could fall on the same edge of each of many like rings.
    const std::size_t place = (i * 64 + i * 41 % 64) * cell.edges / (samples * 64);
    for (; passed + (run->last - run->first) <= place; ++run) passed += run->last - run->first;
    const Vertex* edge = vertices + run->first + (place - passed);
    const Segment<double> part = rules::rising(part_within(cell.box, edge[0], edge[1]));
    centres[0][i] = (part.start.x + part.end.x) / 2;
    centres[1][i] = (part.start.y + part.end.y) / 2;
    length = {length.x + (part.end.x - part.start.x), length.y + (part.end.y - part.start.y)};
    reach = rules::box_round(reach, part);
  }

  // An upright line cuts about length.x / width of the edges. One more for each axis settles ties,
  // as among points, in favour of cutting the longer side.
  const Vertex size{reach.end.x - reach.start.x, reach.end.y - reach.start.y};
  const double cuts_x = length.x * size.y;
  const double cuts_y = length.y * size.x;
  const bool upright = cuts_x != cuts_y ? cuts_x < cuts_y : size.x > size.y;
  for (const bool on_x : {upright, !upright}) {
    double* const sorted = centres[on_x ? 0 : 1];
    std::sort(sorted, sorted + samples);
    const double at = rules::flushed((sorted[samples / 2 - 1] + sorted[samples / 2]) / 2);
    if (at > (on_x ? cell.box.x0 : cell.box.y0) && at < (on_x ? cell.box.x1 : cell.box.y1)) {
      return Divider{on_x ? CellLink::split_x : CellLink::split_y, at};
    }
  }
  return std::nullopt;
}

void divide(const Vertex* vertices, bool even_odd, const Cell& cell, Divider divider,
            std::array<Cell, 2>& halves) {
  if (divider.axis == CellLink::split_x) {
    divide_at<&Vertex::x, &Vertex::y>(vertices, even_odd, cell, divider.at, halves);
  } else {
    divide_at<&Vertex::y, &Vertex::x>(vertices, even_odd, cell, divider.at, halves);
  }
}

rules::Border border_of(const Vertex* vertices, bool even_odd, const Box& cell,
                        std::span<const PolygonRun> runs) {
  const Strip strip = strip_about(vertices, cell, runs);
  int winding = 0;
  for (const PolygonRun& run : runs) winding += run.winding;
  // The farthest corner on a side speaks for all of that side. If any point is there, the corner is
  // outside the runs' convex hull, so that each run counts as the edge between its ends.
  const auto holds_corner = [&](bool above) {
    const rules::PlainPoint corner{{(strip.normal_x > 0) == above ? cell.x1 : cell.x0,
                                    (strip.normal_y > 0) == above ? cell.y1 : cell.y0}};
    Enclosure sum{winding};
    for (const PolygonRun& run : runs) {
      corner.add_edge(sum, vertices[run.first], vertices[run.last]);
      sum.winding -=
          rules::winding_beyond(cell.x1, vertices[run.first], vertices[run.last], corner);
    }
    return rules::is_filled(sum.winding, even_odd);
  };
  return {strip, runs[0].polygon, holds_corner(false), holds_corner(true), winding, 0};
}

}  // namespace transect::polygon
