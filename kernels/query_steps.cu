#include "matches.hpp"
#include "numbering.hpp"
#include "query_steps.hpp"
#include "transect/rules/ray.hpp"
#include "walks.hpp"

namespace transect::TRANSECT_KERNELS {
namespace {

template <class T>
std::uint64_t find_invalid(Stream& stream, SegmentColumns<T> segments, std::size_t size,
                           const T* start) {
  Report report(stream);
  std::uint64_t* first = report.slot();
  for_each(stream, size, [=] TRANSECT_STEP(std::size_t i) {
    const T from = start != nullptr ? start[i] : T{0};
    const bool valid_start = from == 0 || (from > 0 && from <= 1 && rules::moderate<double>(from));
    if (!rules::valid(segments[i]) || !valid_start) atomic_min(first, i);
  });
  return fetch(stream, first);
}

template <class T>
Result<Segment<T>> pack(Stream& stream, SegmentColumns<T> segments, std::size_t size) {
  return kept(
      tabulate<Segment<T>>(stream, size, [=] TRANSECT_STEP(std::size_t i) { return segments[i]; }));
}

struct __attribute__((may_alias)) AnyWord {
  std::uint32_t bits;
};

void copy_words(Stream& stream, AnyWord* to, const AnyWord* from, std::size_t count) {
  for_each(stream, count, [=] TRANSECT_STEP(std::size_t i) { to[i].bits = from[i].bits; });
}

/// The pairs of a matrix that need a ray. Within one set of n points, each takes itself and the
/// n / 2 that follow it, going round, and the answer is written on both sides of the diagonal.
struct SightLines {
  bool symmetric;
  std::size_t columns;
  std::size_t per_row;

  [[nodiscard]] TRANSECT_RULE std::size_t row(std::size_t line) const { return line / per_row; }
  [[nodiscard]] TRANSECT_RULE std::size_t column(std::size_t line) const {
    const std::size_t place = line % per_row + (symmetric ? row(line) : 0);
    return place < columns ? place : place - columns;
  }
};

template <class T>
void fill_matrix(Stream& stream, const Tree<T>& tree, detail::Sight<T> sight) {
  const bool symmetric = sight.rows == sight.columns && sight.row_count == sight.column_count;
  const SightLines lines{symmetric, sight.column_count,
                         symmetric ? sight.column_count / 2 + 1 : sight.column_count};
  const std::size_t row_words = (sight.column_count + 63) / 64;
  for_each(stream, sight.row_count * row_words,
           [=] TRANSECT_STEP(std::size_t i) { sight.words[i] = 0; });

  const std::size_t total = sight.row_count * lines.per_row;
  const std::size_t per_pass = rules::lesser(items_per_pass(stream), total);
  Scratch<Segment<T>> ray_array = scratch<Segment<T>>(stream, per_pass);
  Scratch<std::uint8_t> answers = scratch<std::uint8_t>(stream, per_pass);
  Segment<T>* rays = ray_array.data();
  std::uint8_t* blocked = answers.data();
  for (std::size_t first = 0; first < total; first += per_pass) {
    const std::size_t size = rules::lesser(per_pass, total - first);
    for_each(stream, size, [=] TRANSECT_STEP(std::size_t i) {
      rays[i] = {sight.rows[lines.row(first + i)], sight.columns[lines.column(first + i)]};
    });
    const SegmentColumns<T> columns = Segments<T>(std::span(rays, size)).columns();
    cast_rays<T>(stream, tree, {columns, size, nullptr, nullptr, nullptr, blocked});
    for_each(stream, size, [=] TRANSECT_STEP(std::size_t i) {
      if (blocked[i] != 0) return;
      const std::size_t a = lines.row(first + i);
      const std::size_t b = lines.column(first + i);
      atomic_or(sight.words + a * row_words + b / 64, std::uint64_t{1} << b % 64);
      if (symmetric) atomic_or(sight.words + b * row_words + a / 64, std::uint64_t{1} << a % 64);
    });
  }
}

template <class T>
class Steps final : public detail::QuerySteps<T, layer_memory> {
 public:
  explicit Steps(Stream& stream) : stream_(stream) {}

  [[nodiscard]] std::size_t pairs_per_pass() const override {
    // A CPU gains more from putting a million queries in order than from keeping a pass in cache.
    return layer_memory == Memory::host ? std::size_t{1} << 22 : items_per_pass(stream_);
  }

  [[nodiscard]] std::optional<std::size_t> first_invalid(const SegmentColumns<T>& segments,
                                                         std::size_t size,
                                                         const T* start) const override {
    const std::uint64_t first = find_invalid(stream_, segments, size, start);
    return first != Report::none ? std::optional(first) : std::nullopt;
  }

  [[nodiscard]] Result<Segment<T>> packed(const SegmentColumns<T>& segments,
                                          std::size_t size) const override {
    return pack(stream_, segments, size);
  }

  void copy(void* to, const void* from, std::size_t bytes) const override {
    copy_words(stream_, static_cast<AnyWord*>(to), static_cast<const AnyWord*>(from),
               bytes / sizeof(AnyWord));
  }

  [[nodiscard]] detail::TreeArrays<layer_memory> build(
      const detail::IndexedShapes<T, layer_memory>& shapes) const override {
    return build_tree(stream_, shapes);
  }

  void cast(const Index<T>& index, const rules::RayBatch<T>& batch) const override {
    cast_rays(stream_, tree_of(index), batch);
  }

  void see(const Index<T>& index, const detail::Sight<T>& sight) const override {
    fill_matrix(stream_, tree_of(index), sight);
  }

  [[nodiscard]] std::optional<detail::Found<T, layer_memory>> search(
      const Index<T>& index, const detail::Question& question,
      const detail::Pass<T>& pass) const override {
    return find_matches(stream_, index, question, pass);
  }

 private:
  Stream& stream_;
};

}  // namespace

template <class T>
std::unique_ptr<detail::QuerySteps<T, layer_memory>> query_steps_on(Stream& stream) {
  return std::make_unique<Steps<T>>(stream);
}

template std::unique_ptr<detail::QuerySteps<float, layer_memory>> query_steps_on(Stream&);
template std::unique_ptr<detail::QuerySteps<double, layer_memory>> query_steps_on(Stream&);

}  // namespace transect::TRANSECT_KERNELS
