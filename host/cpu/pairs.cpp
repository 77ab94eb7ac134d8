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
void attempt(const Segment<T>* __restrict ab, const Segment<T>* __restrict cd, std::size_t count,
             Relation* __restrict out, Word<T>* __restrict codes) {
  for (std::size_t i = 0; i < count; ++i) codes[i] = rules::try_classify<Level>(ab[i], cd[i]);
  for (std::size_t i = 0; i < count; ++i) out[i] = static_cast<Relation>(codes[i]);
}

template <Effort Level, class T>
void attempt(const Segment<T>* __restrict ab, const Segment<T>* __restrict cd, std::size_t count,
             Intersection<T>* __restrict out, Word<T>* __restrict codes) {
  // A record is stored as four words, since stores of mixed widths do not vectorise.
  static_assert(std::endian::native == std::endian::little);
  using Alias [[gnu::may_alias]] = T;
  auto* __restrict words = reinterpret_cast<Alias*>(out);
  for (std::size_t i = 0; i < count; ++i) {
    rules::Meeting<T> meeting = rules::try_intersect<Level>(ab[i], cd[i]);
    words[4 * i] = meeting.lambda;
    words[4 * i + 1] = meeting.mu;
    words[4 * i + 2] = meeting.lambda_last;
    words[4 * i + 3] = std::bit_cast<T>(meeting.codes);
    codes[i] = meeting.codes;
  }
}

template <class Record, class T>
void settle(const Segment<T>& ab, const Segment<T>& cd, Record& out) {
  if constexpr (std::is_same_v<Record, Relation>) {
    out = rules::classify(ab, cd);
  } else {
    const Record record = rules::intersect(ab, cd);
    std::memcpy(&out, &record, sizeof record);
  }
}

Relation narrowed(Relation relation) { return relation; }

Intersection<float> narrowed(const Intersection<double>& wide) {
  return {rules::narrowed<float>(wide.lambda),
          rules::narrowed<float>(wide.mu),
          rules::narrowed<float>(wide.lambda_last),
          wide.relation,
          wide.on_ab,
          wide.on_cd,
          {}};
}

/// Float32 gets one more vector loop, in float64. It decides what lies on one slanted line.
template <class T, class Record>
void settle_all(const Segment<T>* ab, const Segment<T>* cd, const Undecided& items, Record* out) {
  alignas(64) Word<double> codes[block_size];
  using Wide = std::conditional_t<std::is_same_v<Record, Relation>, Relation, Intersection<double>>;
  alignas(64) Wide answers[block_size];
  const bool widens = sizeof(T) == 4 && items.size() >= fewest_for_vectors;
  if (widens) {
    alignas(64) Segment<double> wide[2][block_size];
    const std::size_t padded = (items.size() + 7) / 8 * 8;
    for (std::size_t k = 0; k < padded; ++k) {
      const std::uint32_t i = items.begin()[rules::lesser(k, items.size() - 1)];
      wide[0][k] = rules::widened(ab[i]);
      wide[1][k] = rules::widened(cd[i]);
    }
    attempt<Effort::compensated>(wide[0], wide[1], padded, answers, codes);
  }
  for (std::size_t k = 0; k < items.size(); ++k) {
    const std::uint32_t i = items.begin()[k];
    if constexpr (sizeof(T) == 4) {
      if (widens && codes[k] != undecided) {
        const Record record = narrowed(answers[k]);
        std::memcpy(out + i, &record, sizeof record);
        continue;
      }
    }
    settle(ab[i], cd[i], out[i]);
  }
}

template <class T, class Record>
void run_block(const Segment<T>* ab, const Segment<T>* cd, std::size_t count, Record* out) {
  if (count < fewest_for_vectors) {
    for (std::size_t i = 0; i < count; ++i) settle(ab[i], cd[i], out[i]);
    return;
  }
  alignas(64) Word<T> codes[block_size];
  attempt<Effort::quick>(ab, cd, count, out, codes);
  const Undecided hard(codes, count);
  if (hard.size() == 0) return;

  // A relation is the same at every level, so a block that is mostly hard is redone where it lies.
  const bool in_place = hard.size() > (std::is_same_v<Record, Relation> ? count / 2 : count - 1);
  alignas(64) Segment<T> hard_ab[block_size];
  alignas(64) Segment<T> hard_cd[block_size];
  alignas(64) Record hard_out[block_size];
  if (!in_place) {
    hard.gather(ab, hard_ab);
    count = hard.gather(cd, hard_cd);
    ab = hard_ab;
    cd = hard_cd;
  }
  Record* answers = in_place ? out : hard_out;
  attempt<Effort::compensated>(ab, cd, count, answers, codes);
  settle_all(ab, cd, Undecided(codes, in_place ? count : hard.size()), answers);
  if (in_place) return;
  for (const std::uint32_t i : hard) std::memcpy(out + i, answers++, sizeof(Record));
}

}  // namespace

template <class T, class Record>
void run(const Workers& workers, const rules::PairBatch<T, Record>& batch) {
  for_blocks(workers, batch.size, [&](std::size_t first, std::size_t count) {
    run_block(SegmentBlock(batch.ab, first, count).data(),
              SegmentBlock(batch.cd, first, count).data(), count, batch.out + first);
  });
}

template void run(const Workers&, const rules::PairBatch<float, Relation>&);
template void run(const Workers&, const rules::PairBatch<double, Relation>&);
template void run(const Workers&, const rules::PairBatch<float, Intersection<float>>&);
template void run(const Workers&, const rules::PairBatch<double, Intersection<double>>&);

}  // namespace transect::cpu
