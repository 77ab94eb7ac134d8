#include "card_memory.hpp"

#include <sanitizer/asan_interface.h>
#include <sys/mman.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>

namespace transect::twin {
namespace {

constexpr std::size_t card_bytes = std::size_t{16} << 30;
/// CUDA's alignment. At least so much is left between arrays, for AddressSanitizer to guard.
constexpr std::size_t guard_bytes = 256;

struct Card {
  char* const first = static_cast<char*>(
      mmap(nullptr, card_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  std::mutex mutex;
  std::map<char*, std::size_t> arrays;  // With the guard after each.
  int accesses = 0;

  /// Only up to the last array, since the time that it takes grows with the pages.
  void protect(int protection) {
    const std::size_t end =
        arrays.empty() ? 0 : arrays.rbegin()->first + arrays.rbegin()->second - first;
    open_bytes = protection == PROT_NONE ? open_bytes : std::max(open_bytes, end);
    if (mprotect(first, open_bytes, protection) != 0) {
      std::perror("the twin's device memory");
      std::abort();
    }
    if (protection == PROT_NONE) open_bytes = 0;
  }
  std::size_t open_bytes = 0;
};

Card& card() {
  static Card& one = *new Card;  // Buffers may be freed after `main`.
  return one;
}

}  // namespace

void* reserve_on_card(std::size_t bytes) {
  if (bytes > card_bytes) return nullptr;
  const std::size_t size = (bytes + guard_bytes - 1) / guard_bytes * guard_bytes + guard_bytes;
  const std::scoped_lock lock(card().mutex);
  char* place = card().first;
  for (const auto& [start, length] : card().arrays) {
    if (place + size <= start) break;
    place = start + length;
  }
  if (place + size > card().first + card_bytes) return nullptr;
  card().arrays.emplace(place, size);
  if (card().accesses > 0) card().protect(PROT_READ | PROT_WRITE);
  ASAN_UNPOISON_MEMORY_REGION(place, bytes);
  ASAN_POISON_MEMORY_REGION(place + bytes, size - bytes);
  return place;
}

void free_on_card(void* data) {
  const std::scoped_lock lock(card().mutex);
  const auto array = card().arrays.extract(static_cast<char*>(data));
  ASAN_POISON_MEMORY_REGION(data, array.mapped());
}

bool is_on_card(const void* address) {
  const auto* byte = static_cast<const char*>(address);
  return std::greater_equal()(byte, card().first) && std::less()(byte, card().first + card_bytes);
}

CardAccess::CardAccess() {
  const std::scoped_lock lock(card().mutex);
  if (card().accesses++ == 0) card().protect(PROT_READ | PROT_WRITE);
}

CardAccess::~CardAccess() {
  const std::scoped_lock lock(card().mutex);
  if (--card().accesses == 0) card().protect(PROT_NONE);
}

}  // namespace transect::twin
