#include "transect/buffer.hpp"

#include <sys/mman.h>

#include <cstdint>
#include <limits>
#include <new>

namespace transect::detail {

void* allocate_host(std::size_t count, std::size_t item_size) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (count == 0) return nullptr;
  if (count > std::numeric_limits<std::ptrdiff_t>::max() / item_size) throw std::bad_alloc();
  const std::size_t bytes = count * item_size;
  const std::size_t rounded = (bytes + huge_page - 1) / huge_page * huge_page;
  void* data = bytes < huge_page ? std::malloc(bytes) : std::aligned_alloc(huge_page, rounded);
  if (data == nullptr) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  // Faulting in small pages would cost more than the geometry that fills them.
  if (bytes >= huge_page) madvise(data, rounded, MADV_HUGEPAGE);
#endif
  return data;
}

}  // namespace transect::detail
