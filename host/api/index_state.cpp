#include "api/index_state.hpp"

#include <string>

#include "cpu/queries.hpp"

namespace transect::detail {

template <class T>
IndexState<T>::IndexState(Context context, std::size_t size, IndexedShapes<T, Memory::host> shapes,
                          Memory queries)
    : context_(std::move(context)), size_(size) {
  cpu_.index = {std::move(shapes)};
  cpu_.steps = cpu::query_steps<T>(context_.state().workers());
  if (queries == Memory::device) {
    run<Memory::device>(0, 0, [](const auto&) {});
    cpu_.index = {};
  } else {
    // Building takes about as long for an item as a query does.
    run<Memory::host>(cpu_.index.items.size(), 0, [](const auto&) {});
  }
}

template <class T>
IndexState<T>::IndexState(Context context, IndexedShapes<T, Memory::device> walls)
    : context_(std::move(context)),
      size_(walls.items.size()),
      gpu_{{std::move(walls)}, context_.state().use_gpu().query_steps(T{})},
      has_gpu_tree_(true) {
  gpu_.index.tree = gpu_.steps->build(gpu_.index);
}

template <class T>
void IndexState<T>::build_on_cpu() {
  const std::scoped_lock lock(mutex_);
  if (has_cpu_tree_) return;
  cpu_.index.tree = cpu_.steps->build(cpu_.index);
  has_cpu_tree_ = true;
}

template <class T>
void IndexState<T>::build_on_gpu() {
  const std::scoped_lock lock(mutex_);
  if (has_gpu_tree_) return;
  const IndexedShapes<T, Memory::host>& shapes = cpu_.index;
  const auto copy = [&](const auto& array) { return upload(context_, array); };
  Built<T, Memory::device> built{
      {{shapes.kind, copy(shapes.items), copy(shapes.edges), copy(shapes.edge_numbers),
        copy(shapes.edge_offsets), copy(shapes.vertices), copy(shapes.chain_boxes),
        copy(shapes.ring_offsets), copy(shapes.ring_polygons), shapes.fill}},
      context_.state().gpu()->query_steps(T{})};
  built.index.tree = built.steps->build(built.index);
  gpu_ = std::move(built);
  has_gpu_tree_ = true;
}

template class IndexState<float>;
template class IndexState<double>;

void require_indexable(std::size_t count, const char* items) {
  if (count <= rules::item_limit) return;
  throw InvalidInput("an index holds up to 2^28 " + std::string(items) + ", not " +
                     std::to_string(count));
}

void refuse_invalid(const char* item, std::size_t number, bool has_start) {
  throw InvalidInput(item + (" " + std::to_string(number)) +
                     " has a coordinate that is NaN, infinite or out of range" +
                     (has_start ? ", or a start that is neither 0 nor within 2^-200..1" : ""));
}

}  // namespace transect::detail
