#include "cli/run/first_difference.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "cli/batch_geometry.hpp"
#include "cli/number_text.hpp"

namespace transect::cli {
namespace {

std::string contrast(const std::string& what, const std::string& cpu, const std::string& cuda) {
  return what + " is " + cpu + " on cpu and " + cuda + " on cuda";
}

bool same_bits(double a, double b) {
  return std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b);
}

std::string pair_text(double first, double second) {
  return '(' + number_text(first) + ", " + number_text(second) + ')';
}

std::string fields_text(const Lines& lines, std::size_t i) { return number_text(lines.level[i]); }
std::string fields_text(const Bands& bands, std::size_t i) {
  return pair_text(bands.low[i], bands.high[i]);
}
std::string fields_text(const Region& region, std::size_t i) {
  return pair_text(region.tile[i].x, region.tile[i].y);
}
std::string fields_text(const Regions& regions, std::size_t i) {
  return std::to_string(regions.label[i]);
}
std::string fields_text(const Pieces& pieces, std::size_t i) {
  return std::to_string(pieces.source[i]);
}

const char* fields_name(const Pieces& /*batch*/) { return "the source"; }
const char* fields_name(const Lines& /*batch*/) { return "the level"; }
const char* fields_name(const Bands& /*batch*/) { return "the band"; }
const char* fields_name(const Regions& /*batch*/) { return "the label"; }
const char* fields_name(const Region& /*batch*/) { return "the tile"; }

std::optional<std::string> different_vertices(std::span<const Point<double>> a,
                                              std::span<const Point<double>> b) {
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    if (!same_bits(a[i].x, b[i].x) || !same_bits(a[i].y, b[i].y)) {
      return contrast("vertex " + std::to_string(i), pair_text(a[i].x, a[i].y),
                      pair_text(b[i].x, b[i].y));
    }
  }
  return different_counts("the number of vertices", a.size(), b.size());
}

std::optional<std::string> different_geometry(const Geometry& cpu, const Geometry& cuda) {
  if (cpu.kind != GeometryKind::polygon) return different_vertices(cpu.coords, cuda.coords);
  for (std::size_t ring = 0; ring < std::min(cpu.parts(), cuda.parts()); ++ring) {
    if (const auto difference = different_vertices(cpu.part(ring), cuda.part(ring))) {
      return "ring " + std::to_string(ring) + ": " + *difference;
    }
  }
  return different_counts("the number of rings", cpu.parts(), cuda.parts());
}

}  // namespace

std::optional<std::string> different_counts(const std::string& what, std::size_t cpu,
                                            std::size_t cuda) {
  if (cpu == cuda) return std::nullopt;
  return contrast(what, std::to_string(cpu), std::to_string(cuda));
}

std::optional<std::string> first_different_row(std::span<const std::byte> cpu,
                                               std::span<const std::byte> cuda,
                                               std::size_t row_size) {
  const auto [a, b] = std::ranges::mismatch(cpu, cuda);
  if (a == cpu.end() || b == cuda.end()) {
    return different_counts("the number of rows", cpu.size() / row_size, cuda.size() / row_size);
  }
  const auto at = static_cast<std::size_t>(a - cpu.begin());
  return contrast(
      "row " + std::to_string(at / row_size) + ": byte " + std::to_string(at % row_size),
      std::to_string(std::to_integer<int>(*a)), std::to_string(std::to_integer<int>(*b)));
}

template <class Batch>
std::optional<std::string> different_item(const Batch& cpu, std::size_t i, const Batch& cuda,
                                          std::size_t j, std::size_t number) {
  // The text of a number has all its bits.
  const std::string a = fields_text(cpu, i);
  const std::string b = fields_text(cuda, j);
  const std::optional<std::string> difference =
      a != b ? contrast(fields_name(cpu), a, b)
             : different_geometry(geometry_at(cpu, i), geometry_at(cuda, j));
  if (!difference) return std::nullopt;
  return item_name(cpu) + ' ' + std::to_string(number) + ": " + *difference;
}

template std::optional<std::string> different_item(const Lines&, std::size_t, const Lines&,
                                                   std::size_t, std::size_t);
template std::optional<std::string> different_item(const Bands&, std::size_t, const Bands&,
                                                   std::size_t, std::size_t);
template std::optional<std::string> different_item(const Region&, std::size_t, const Region&,
                                                   std::size_t, std::size_t);
template std::optional<std::string> different_item(const Regions&, std::size_t, const Regions&,
                                                   std::size_t, std::size_t);
template std::optional<std::string> different_item(const Pieces&, std::size_t, const Pieces&,
                                                   std::size_t, std::size_t);

std::optional<std::string> first_difference(const Baked& cpu, const Baked& cuda) {
  if (auto found = first_difference(cpu.outlines, cuda.outlines)) return "outlines: " + *found;
  if (auto found = first_difference(cpu.pieces, cuda.pieces)) return "pieces: " + *found;
  return first_difference(cpu.bodies, cuda.bodies);
}

std::optional<std::string> first_difference(const std::optional<ValueRange>& cpu,
                                            const std::optional<ValueRange>& cuda) {
  const auto text = [](const std::optional<ValueRange>& range) {
    return range ? pair_text(range->min, range->max) : "empty";
  };
  if (text(cpu) == text(cuda)) return std::nullopt;
  return contrast("the range of values", text(cpu), text(cuda));
}

}  // namespace transect::cli
