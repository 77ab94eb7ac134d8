// The system clears each page that it hands out, which takes as long as much of the geometry that
// fills it. So the pages of large arrays are kept when those are freed, and moved into the next.
#include "runtime/page_cache.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <mutex>
#include <new>
#include <span>
#include <utility>

#include "transect/buffer.hpp"

namespace transect::detail {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;

/// AddressSanitizer guards only what comes from `malloc`.
#ifdef TRANSECT_SANITIZE_ADDRESS
constexpr std::size_t smallest_kept = ~std::size_t{0};
constexpr std::size_t smallest_mapped = ~std::size_t{0};
#else
constexpr std::size_t smallest_kept = std::size_t{64} << 10;
constexpr std::size_t smallest_mapped = huge_page;
#endif

std::size_t pages_for(std::size_t bytes) { return (bytes + huge_page - 1) / huge_page; }

void unmap(char* first, char* last) {
  if (first != last) munmap(first, last - first);
}

char* map_pages(std::size_t pages) {
  const std::size_t bytes = pages * huge_page;
  void* mapped =
      mmap(nullptr, bytes + huge_page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  char* start = static_cast<char*>(mapped);
  char* aligned = start + -reinterpret_cast<std::uintptr_t>(start) % huge_page;
  unmap(start, aligned);
  unmap(aligned + bytes, start + bytes + huge_page);
  madvise(aligned, bytes, MADV_HUGEPAGE);
  return aligned;
}

constinit std::atomic<std::size_t> owners = 0;

/// Under a cap, spare memory would count against what is needed.
bool may_keep() {
  return owners > 0 && std::ranges::none_of(std::array{RLIMIT_AS, RLIMIT_DATA}, [](auto resource) {
           rlimit limit{};
           return getrlimit(resource, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY;
         });
}

/// They are used before fresh pages are, and so add little to the peak of the arrays' memory.
/// Whoever finds the lock taken does without: after a fork, its holder may be gone.
class SparePages {
 public:
  char* take(std::size_t wanted) {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock) return map_pages(wanted);
    const std::span<char*> top = std::span(pages_).first(count_).last(std::min(wanted, count_));
    const auto apart = [](const char* high, const char* low) { return high != low + huge_page; };
    if (top.size() == wanted && std::ranges::adjacent_find(top, apart) == top.end()) {
      count_ -= wanted;
      return top.back();
    }
    char* data = map_pages(wanted);
    for (std::size_t i = 0; i < top.size(); ++i) {
      if (mremap(pages_[count_ - 1], huge_page, huge_page, MREMAP_MAYMOVE | MREMAP_FIXED,
                 data + i * huge_page) == MAP_FAILED) {
        // Such as a page that its user has locked in part. The target may have a hole now.
        unmap_all();
        unmap(data, data + i * huge_page);
        unmap(data + (i + 1) * huge_page, data + wanted * huge_page);
        return map_pages(wanted);
      }
      --count_;
    }
    return data;
  }

  void give(char* data, std::size_t pages) {
    std::size_t kept = 0;
    const bool keeps = may_keep();
    if (const std::unique_lock lock(mutex_, std::try_to_lock); lock && keeps) {
      kept = std::min(pages, pages_.size() - count_);
      // The system takes them back if it runs short.
      madvise(data, kept * huge_page, MADV_FREE);
      for (std::size_t i = kept; i-- > 0;) pages_[count_++] = data + i * huge_page;
    }
    unmap(data + kept * huge_page, data + pages * huge_page);
  }

  void release() {
    if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) unmap_all();
  }

 private:
  void unmap_all() {
    for (char* page : std::span(pages_).first(std::exchange(count_, 0))) {
      unmap(page, page + huge_page);
    }
  }

  std::mutex mutex_;
  std::array<char*, 128> pages_{};  // A stack, with an array's lowest page on top.
  std::size_t count_ = 0;
};

/// The same for arrays under a huge page, which `malloc` would give back to the system once a call
/// has freed them all. Their sizes are rounded up to powers of two.
class SpareBlocks {
 public:
  void* take(std::size_t bytes) {
    const std::size_t size = std::bit_ceil(bytes);
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock || top_of(size) == nullptr) return std::malloc(size);
    kept_ -= size;
    return std::exchange(top_of(size), top_of(size)->below);
  }

  void give(void* data, std::size_t bytes) {
    const std::size_t size = std::bit_ceil(bytes);
    const bool keeps = may_keep();
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock || !keeps || kept_ + size > most_kept) return std::free(data);
    kept_ += size;
    top_of(size) = new (data) Block{top_of(size)};
  }

  void release() {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock) return;
    for (Block*& top : stacks_) {
      while (top != nullptr) std::free(std::exchange(top, top->below));
    }
    kept_ = 0;
  }

 private:
  static constexpr std::size_t most_kept = std::size_t{32} << 20;

  struct Block {
    Block* below;
  };

  Block*& top_of(std::size_t size) { return stacks_[std::countr_zero(size)]; }

  std::mutex mutex_;
  std::array<Block*, std::bit_width(huge_page)> stacks_{};
  std::size_t kept_ = 0;
};

constinit SparePages spare_pages;
constinit SpareBlocks spare_blocks;

}  // namespace

PageCache::PageCache() { ++owners; }

PageCache::~PageCache() {
  if (--owners == 0) release();
}

void PageCache::release() {
  spare_pages.release();
  spare_blocks.release();
}

void* allocate_host(std::size_t count, std::size_t item_size) {
  if (count == 0) return nullptr;
  std::ptrdiff_t size = 0;
  if (__builtin_mul_overflow(count, item_size, &size)) throw std::bad_alloc();
  const auto bytes = static_cast<std::size_t>(size);
  if (bytes >= smallest_mapped) return spare_pages.take(pages_for(bytes));
  void* data = bytes < smallest_kept ? std::malloc(bytes) : spare_blocks.take(bytes);
  if (data == nullptr) throw std::bad_alloc();
  return data;
}

void free_host(void* data, std::size_t bytes) noexcept {
  if (bytes < smallest_kept) return std::free(data);
  if (bytes < smallest_mapped) return spare_blocks.give(data, bytes);
  spare_pages.give(static_cast<char*>(data), pages_for(bytes));
}

}  // namespace transect::detail
