#pragma once

#include <cstddef>

// The twin's device memory. It is one range of addresses for the whole process, which can be read
// and written only while some `CardAccess` lives.
namespace transect::twin {

/// Null if the range is full.
[[nodiscard]] void* reserve_on_card(std::size_t bytes);
void free_on_card(void* data);
[[nodiscard]] bool is_on_card(const void* address);

class CardAccess {
 public:
  CardAccess();
  ~CardAccess();
  CardAccess(const CardAccess&) = delete;
  CardAccess& operator=(const CardAccess&) = delete;
};

}  // namespace transect::twin
