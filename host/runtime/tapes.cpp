#include "runtime/tapes.hpp"

#include <algorithm>
#include <cassert>
#include <cstring>
#include <utility>

namespace transect {

Tapes::Tapes(std::size_t count, std::size_t memory, std::filesystem::path spill_folder)
    : tapes_(count), memory_(memory), spill_folder_(std::move(spill_folder)) {}

void Tapes::write_bytes(Tape& tape, std::span<const std::byte> bytes) {
  tape.left += bytes.size();
  // A vector has up to twice the room that it uses.
  const std::size_t most = memory_ / 2;
  if (in_tails_ + bytes.size() > most) {
    for (Tape& each : tapes_) spill(each, std::exchange(each.tail, {}));
    in_tails_ = 0;
    if (bytes.size() > most) return spill(tape, bytes);
  }
  tape.tail.insert(tape.tail.end(), bytes.begin(), bytes.end());
  in_tails_ += bytes.size();
}

void Tapes::spill(Tape& tape, std::span<const std::byte> bytes) {
  if (bytes.empty()) return;
  if (!file_) file_.emplace(spill_folder_);
  tape.extents.push_back({file_->size(), bytes.size()});
  file_->append(bytes);
}

void Tapes::read_bytes(Tape& tape, std::span<std::byte> bytes) {
  assert(bytes.size() <= tape.left);
  tape.left -= bytes.size();
  while (!bytes.empty()) {
    if (tape.taken == tape.head.size()) refill_head(tape);
    const std::size_t size = std::min(bytes.size(), tape.head.size() - tape.taken);
    std::memcpy(bytes.data(), tape.head.data() + tape.taken, size);
    tape.taken += size;
    bytes = bytes.subspan(size);
  }
  if (tape.left == 0) tape = {};
}

void Tapes::refill_head(Tape& tape) {
  tape.taken = 0;
  if (tape.next_extent == tape.extents.size()) {
    tape.head = std::exchange(tape.tail, {});
    return;
  }
  Extent& extent = tape.extents[tape.next_extent];
  const std::size_t share = std::clamp<std::size_t>(memory_ / 2 / tapes_.size(), 1 << 12, 1 << 18);
  tape.head.resize(std::min(extent.size, share));
  file_->read(extent.offset, tape.head);
  extent = {extent.offset + tape.head.size(), extent.size - tape.head.size()};
  if (extent.size == 0) ++tape.next_extent;
}

}  // namespace transect
