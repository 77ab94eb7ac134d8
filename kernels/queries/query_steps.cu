#include "kernels/primitives/numbering.hpp"
#include "kernels/queries/matches.hpp"
#include "kernels/queries/query_steps.hpp"
#include "kernels/queries/walks.hpp"
#include "transect/rules/ray.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

template <class T>
std::uint64_t find_invalid(Executor& executor, SegmentColumns<T> segments, std::size_t size,
                           const T* start) {
  Report report(executor);
  std::uint64_t* first = report.slot();
  for_each(executor, size, [=] TRANSECT_STEP(std::size_t i) {
    const T from = start != nullptr ? start[i] : T{0};
    const bool valid_start =
        from == 0 || (from > 0 && from <= 1 && rules::in_exact_range<double>(from));
    if (!rules::valid(segments[i]) || !valid_start) atomic_min(first, i);
  });
  return fetch(executor, first);
}

template <class T>
Result<Segment<T>> pack(Executor& executor, SegmentColumns<T> segments, std::size_t size) {
  return kept(tabulate<Segment<T>>(executor, size,
                                   [=] TRANSECT_STEP(std::size_t i) { return segments[i]; }));
}

struct __attribute__((may_alias)) AnyWord {
  std::uint32_t bits;
};

void copy_words(Executor& executor, AnyWord* to, const AnyWord* from, std::size_t count) {
  for_each(executor, count, [=] TRANSECT_STEP(std::size_t i) { to[i].bits = from[i].bits; });
}

/// The pairs of a matrix that need a ray. Within one set of n points, each takes itself and the
/// n / 2 that follow it, going round, and the answer is written on both sides of the diagonal.
struct MatrixEntries {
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
void fill_matrix(Executor& executor, const Tree<T>& tree, detail::VisibilityBatch<T> batch) {
  const bool symmetric = batch.rows == batch.columns && batch.row_count == batch.column_count;
  const MatrixEntries lines{symmetric, batch.column_count,
                            symmetric ? batch.column_count / 2 + 1 : batch.column_count};
  const std::size_t row_words = (batch.column_count + 63) / 64;
  for_each(executor, batch.row_count * row_words,
           [=] TRANSECT_STEP(std::size_t i) { batch.words[i] = 0; });

  const std::size_t total = batch.row_count * lines.per_row;
  const std::size_t per_pass = rules::lesser(items_per_pass(executor), total);
  Scratch<Segment<T>> ray_array = scratch<Segment<T>>(executor, per_pass);
  Scratch<std::uint8_t> answers = scratch<std::uint8_t>(executor, per_pass);
  Segment<T>* rays = ray_array.data();
  std::uint8_t* blocked = answers.data();
  for (std::size_t first = 0; first < total; first += per_pass) {
    const std::size_t size = rules::lesser(per_pass, total - first);
    for_each(executor, size, [=] TRANSECT_STEP(std::size_t i) {
      rays[i] = {batch.rows[lines.row(first + i)], batch.columns[lines.column(first + i)]};
    });
    const SegmentColumns<T> columns = Segments<T>(std::span(rays, size)).columns();
    cast_rays<T>(executor, tree, {columns, size, nullptr, nullptr, nullptr, blocked});
    for_each(executor, size, [=] TRANSECT_STEP(std::size_t i) {
      if (blocked[i] != 0) return;
      const std::size_t a = lines.row(first + i);
      const std::size_t b = lines.column(first + i);
      atomic_or(batch.words + a * row_words + b / 64, std::uint64_t{1} << b % 64);
      if (symmetric) atomic_or(batch.words + b * row_words + a / 64, std::uint64_t{1} << a % 64);
    });
  }
}

template <class T>
class Steps final : public detail::QuerySteps<T, executor_memory> {
 public:
  explicit Steps(Executor& executor) : executor_(executor) {}

  [[nodiscard]] std::size_t pairs_per_pass() const override {
    // A CPU gains more from putting a million queries in order than from keeping a pass in cache.
    return executor_memory == Memory::host ? std::size_t{1} << 22 : items_per_pass(executor_);
  }

  [[nodiscard]] std::optional<std::size_t> first_invalid(const SegmentColumns<T>& segments,
                                                         std::size_t size,
                                                         const T* start) const override {
    const std::uint64_t first = find_invalid(executor_, segments, size, start);
    return first != Report::none ? std::optional(first) : std::nullopt;
  }

  [[nodiscard]] Result<Segment<T>> packed(const SegmentColumns<T>& segments,
                                          std::size_t size) const override {
    return pack(executor_, segments, size);
  }

  void copy(void* to, const void* from, std::size_t bytes) const override {
    copy_words(executor_, static_cast<AnyWord*>(to), static_cast<const AnyWord*>(from),
               bytes / sizeof(AnyWord));
  }

  [[nodiscard]] detail::TreeArrays<executor_memory> build(
      const detail::IndexedShapes<T, executor_memory>& shapes) const override {
    return build_tree(executor_, shapes);
  }

  void cast(const Index<T>& index, const rules::RayBatch<T>& batch) const override {
    cast_rays(executor_, tree_of(index), batch);
  }

  void visibility_matrix(const Index<T>& index,
                         const detail::VisibilityBatch<T>& batch) const override {
    fill_matrix(executor_, tree_of(index), batch);
  }

  [[nodiscard]] std::optional<detail::Found<T, executor_memory>> search(
      const Index<T>& index, const detail::SearchOptions& options,
      const detail::Pass<T>& pass) const override {
    return find_matches(executor_, index, options, pass);
  }

 private:
  Executor& executor_;
};

}  // namespace

template <class T>
std::unique_ptr<detail::QuerySteps<T, executor_memory>> query_steps_on(Executor& executor) {
  return std::make_unique<Steps<T>>(executor);
}

template std::unique_ptr<detail::QuerySteps<float, executor_memory>> query_steps_on(Executor&);
template std::unique_ptr<detail::QuerySteps<double, executor_memory>> query_steps_on(Executor&);

}  // namespace transect::TRANSECT_EXECUTOR
