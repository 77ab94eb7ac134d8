#include "stream/specks.hpp"

#include <algorithm>
#include <cmath>

#include "cpu/stitcher.hpp"
#include "polygon/rings.hpp"
#include "stream/projection.hpp"

namespace transect::stream {
namespace {

/// The vertices that a closed line will have in the output.
void load_ring(const detail::Contours& lines, std::size_t i, std::vector<Point<double>>& ring) {
  ring.assign(lines.coords.data() + lines.offsets[i], lines.coords.data() + lines.offsets[i + 1]);
  std::erase_if(ring, [](const Point<double>& p) { return p.x == rules::dropped; });
}

}  // namespace

void Specks::survey_border(std::span<const rules::BorderSide> sides, rules::GridPoint origin) {
  const std::ptrdiff_t known = std::ssize(border_samples_);
  for (const rules::BorderSide& side : sides) {
    const rules::BorderEnds ends(side.key, false);
    border_samples_.insert(border_samples_.end(), {origin + ends.from, origin + ends.to});
  }
  // Only the window's first row can be there already.
  const auto unsorted =
      std::lower_bound(border_samples_.begin(), border_samples_.begin() + known, origin);
  std::sort(unsorted, border_samples_.end());
  border_samples_.erase(std::unique(unsorted, border_samples_.end()), border_samples_.end());
}

std::vector<double> Specks::areas(const Workers& workers, const detail::Contours& lines) const {
  std::vector<double> found(lines.size(), rules::endless<double>);
  workers.for_ranges(lines.size(), 256, [&](std::size_t i, std::size_t last) {
    std::vector<Point<double>> ring;
    for (; i < last; ++i) {
      if (lines.edges[lines.offsets[i]] != lines.edges[lines.offsets[i + 1] - 1]) continue;
      load_ring(lines, i, ring);
      if (finish_.project) project_points(finish_, ring);
      found[i] = std::fabs(polygon::signed_area(ring));
    }
  });
  return found;
}

void Specks::survey_lines(const Workers& workers, const detail::Contours& lines) {
  std::vector<Point<double>> ring;
  const std::vector<double> area = areas(workers, lines);
  std::vector<rules::GridPoint> crossed;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (!(area[i] < finish_.min_area)) continue;
    // Along each row, the line's crossings lead in and out by turns.
    crossed.clear();
    for (std::int64_t j = lines.offsets[i] + 1; j < lines.offsets[i + 1]; ++j) {
      if (!rules::runs_down(lines.edges[j])) crossed.push_back(rules::start_of(lines.edges[j]));
    }
    std::ranges::sort(crossed);
    load_ring(lines, i, ring);
    const Cover cover{area[i], lines.level_index[i], polygon::signed_area(ring) > 0};
    for (std::size_t j = 0; j + 1 < crossed.size(); j += 2) {
      cover_run(crossed[j] + 1, crossed[j + 1], cover);
    }
  }
}

void Specks::cover_run(rules::GridPoint first, rules::GridPoint last, const Cover& cover) {
  const auto add = [&](rules::GridPoint sample) {
    Cover& known = covers_.try_emplace(sample, cover).first->second;
    if (known.area < cover.area) known = cover;
  };
  for (auto at = std::ranges::lower_bound(border_samples_, first);
       at != border_samples_.end() && *at <= last; ++at) {
    add(*at);
  }
  if (!tiling_) return;
  const std::int64_t row = rules::row_of(first);
  const bool along_seam = tiling_->rows.next_seam(row) == row;
  for (std::int64_t column = rules::column_of(first);; ++column) {
    if (!along_seam) column = tiling_->columns.next_seam(column);
    if (column > rules::column_of(last)) return;
    add(rules::grid_point(row, column));
  }
}

const Specks::Cover* Specks::cover_of(rules::GridPoint sample) const {
  const auto found = covers_.find(sample);
  return found != covers_.end() ? &found->second : nullptr;
}

// Levels cross an edge in order, so one that leaves a speck is crossed by the lines inside it
// first.
bool Specks::is_covered(rules::GridEdge edge, std::int32_t level) const {
  const Cover* const start = cover_of(rules::start_of(edge));
  const Cover* const end = cover_of(rules::end_of(edge));
  const auto holds = [&](const Cover* cover) {
    return cover != nullptr && (cover->is_hill ? level >= cover->level : level <= cover->level);
  };
  return holds(start) || holds(end) ||
         (start != nullptr && end != nullptr && start->rank_outside() == end->rank_outside());
}

std::vector<std::uint8_t> Specks::find(const Workers& workers, const detail::Contours& lines,
                                       rules::GridPoint origin) const {
  std::vector<std::uint8_t> gone(lines.size());
  if (finish_.min_area == 0) return gone;
  const std::vector<double> area = areas(workers, lines);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    gone[i] = area[i] < rules::endless<double>
                  ? area[i] < finish_.min_area
                  : is_covered(lines.edges[lines.offsets[i]] + 2 * origin, lines.level_index[i]);
  }
  return gone;
}

void Specks::mend(std::span<rules::BorderSide> sides, rules::GridPoint origin,
                  bool mirrored) const {
  if (covers_.empty()) return;
  for (rules::BorderSide& side : sides) {
    const rules::BorderEnds ends(side.key, mirrored);
    if (const Cover* cover = cover_of(origin + ends.from)) side.from_rank = cover->rank_outside();
    if (const Cover* cover = cover_of(origin + ends.to)) side.to_rank = cover->rank_outside();
  }
}

void remove_lines(detail::Contours& lines, std::span<const std::uint8_t> gone) {
  std::size_t count = 0;
  std::size_t vertices = 0;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (gone[i] != 0) continue;
    ++count;
    vertices += lines.offsets[i + 1] - lines.offsets[i];
  }
  if (count == lines.size()) return;
  detail::Contours rest = cpu::allocate_lines(count, vertices, true);
  for (std::size_t i = 0, kept = 0; i < lines.size(); ++i) {
    if (gone[i] != 0) continue;
    const std::int64_t size = lines.offsets[i + 1] - lines.offsets[i];
    std::copy_n(&lines.coords[lines.offsets[i]], size, &rest.coords[rest.offsets[kept]]);
    std::copy_n(&lines.edges[lines.offsets[i]], size, &rest.edges[rest.offsets[kept]]);
    rest.level[kept] = lines.level[i];
    rest.level_index[kept] = lines.level_index[i];
    rest.offsets[kept + 1] = rest.offsets[kept] + size;
    ++kept;
  }
  rest.border = std::move(lines.border);
  lines = std::move(rest);
}

}  // namespace transect::stream
