#include <bit>
#include <cstring>

#include "cpu/batch.hpp"
#include "cpu/segment_block.hpp"
#include "transect/rules/pair.hpp"

namespace transect::cpu {
namespace {

using rules::Effort;
using rules::undecided;
using rules::Word;

template <Effort Level, class T>
std::size_t try_classify(const Segment<T>* __restrict ab, const Segment<T>* __restrict cd,
                         std::size_t count, Word<T>* __restrict answers) {
  for (std::size_t i = 0; i < count; ++i) answers[i] = rules::try_classify<Level>(ab[i], cd[i]);
  return count_undecided(answers, count);
}

template <class T>
void classify(const Segment<T>* ab, const Segment<T>* cd, std::size_t count, Relation* out) {
  alignas(64) Word<T> answers[block_size];
  std::size_t left = try_classify<Effort::quick>(ab, cd, count, answers);
  if (worth_another_pass(left, count)) {
    left = try_classify<Effort::compensated>(ab, cd, count, answers);
  }
  for (std::size_t i = 0; i < count; ++i) out[i] = static_cast<Relation>(answers[i]);
  for (std::size_t i = 0; left > 0; ++i) {
    if (answers[i] != undecided) continue;
    out[i] = rules::classify(ab[i], cd[i]);
    --left;
  }
}

template <class T>
void intersect(const Segment<T>* __restrict ab, const Segment<T>* __restrict cd, std::size_t count,
               Intersection<T>* __restrict out) {
  // A record is stored as four words, since stores of mixed widths do not vectorise.
  static_assert(std::endian::native == std::endian::little);
  using Alias [[gnu::may_alias]] = T;
  auto* __restrict words = reinterpret_cast<Alias*>(out);
  alignas(64) Word<T> codes[block_size];
  for (std::size_t i = 0; i < count; ++i) {
    const rules::Meeting<T> meeting = rules::try_intersect(ab[i], cd[i]);
    words[4 * i] = meeting.lambda;
    words[4 * i + 1] = meeting.mu;
    words[4 * i + 2] = meeting.lambda_last;
    words[4 * i + 3] = std::bit_cast<T>(meeting.codes);
    codes[i] = meeting.codes;
  }
  for (std::size_t i = 0, left = count_undecided(codes, count); left > 0; ++i) {
    if (codes[i] != undecided) continue;
    const Intersection<T> record = rules::intersect_exactly(ab[i], cd[i]);
    std::memcpy(&words[4 * i], &record, sizeof record);
    --left;
  }
}

}  // namespace

template <class T>
void run(const Workers& workers, const rules::PairBatch<T, Relation>& batch) {
  for_blocks(workers, batch.size, [&](std::size_t first, std::size_t count) {
    classify(SegmentBlock(batch.ab, first, count).data(),
             SegmentBlock(batch.cd, first, count).data(), count, batch.out + first);
  });
}

template <class T>
void run(const Workers& workers, const rules::PairBatch<T, Intersection<T>>& batch) {
  for_blocks(workers, batch.size, [&](std::size_t first, std::size_t count) {
    intersect(SegmentBlock(batch.ab, first, count).data(),
              SegmentBlock(batch.cd, first, count).data(), count, batch.out + first);
  });
}

template void run(const Workers&, const rules::PairBatch<float, Relation>&);
template void run(const Workers&, const rules::PairBatch<double, Relation>&);
template void run(const Workers&, const rules::PairBatch<float, Intersection<float>>&);
template void run(const Workers&, const rules::PairBatch<double, Intersection<double>>&);

}  // namespace transect::cpu
