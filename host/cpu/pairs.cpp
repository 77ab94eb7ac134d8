#include <bit>
#include <cstring>

#include "cpu/batch.hpp"
#include "cpu/segment_block.hpp"
#include "transect/rules/pair_distance.hpp"

namespace transect::cpu {
namespace {

using rules::Effort;
using rules::Word;

/// Some pairs of a block, and what a level of effort says of them. `item(k)` is pair k's place in
/// the block.
template <class T>
class Attempt {
 public:
  template <class Item>
  Attempt(const Segment<T>* ab, const Segment<T>* cd, std::size_t count, const Item& item)
      : count_(count) {
    ab_.read(count, [&](std::size_t k) { return ab + item(k); });
    cd_.read(count, [&](std::size_t k) { return cd + item(k); });
  }

  template <Effort Level, class Item, class... Ahead>
  void run(Relation* out, const Item& item, const Ahead*... ahead) {
    const std::size_t count = count_;
    const auto step = [&](std::size_t k) {
      codes_[k] = rules::try_classify<Level>(ab_[k], cd_[k]);
    };
    for_rows_fetching(count, step, ahead...);
    for (std::size_t k = 0; k < count; ++k) out[item(k)] = static_cast<Relation>(codes_[k]);
  }

  template <Effort Level, class Item, class... Ahead>
  void run(Intersection<T>* out, const Item& item, const Ahead*... ahead) {
    // A record is stored as four words, since stores of mixed widths do not vectorise.
    static_assert(std::endian::native == std::endian::little);
    BlockColumns<T> words;
    const auto step = [&](std::size_t k) {
      rules::Meeting<T> meeting = rules::try_intersect<Level>(ab_[k], cd_[k]);
      words.field[0][k] = meeting.lambda;
      words.field[1][k] = meeting.mu;
      words.field[2][k] = meeting.lambda_last;
      words.field[3][k] = std::bit_cast<T>(meeting.codes);
      codes_[k] = meeting.codes;
    };
    for_rows_fetching(count_, step, ahead...);
    words.write(count_, [&](std::size_t k) { return out + item(k); });
  }

  /// Settles the undecided pairs that meet only at a corner. Call it on a whole block.
  void settle_corners(Relation* __restrict out) {
    const std::size_t count = count_;
    for (std::size_t k = 0; k < BlockColumns<T>::padded(count); ++k) {
      const bool corner = rules::is_plain_corner(ab_[k], cd_[k]);
      codes_[k] = corner ? rules::code<T>(Relation::shared_end) : codes_[k];
    }
    for (std::size_t k = 0; k < count; ++k) out[k] = static_cast<Relation>(codes_[k]);
  }

  /// Takes back the answers for pairs that are not parallel, whose places are not `none`.
  void keep_to_parallel() {
    for (std::size_t k = 0, padded = BlockColumns<T>::padded(count_); k < padded; ++k) {
      codes_[k] |= codes_[k] > 0xff ? rules::undecided : 0;
    }
  }

  [[nodiscard]] Undecided undecided_pairs() { return {codes_, count_}; }

 private:
  BlockColumns<T> ab_;
  BlockColumns<T> cd_;
  alignas(64) Word<T> codes_[block_size];
  std::size_t count_;
};

template <class Record>
void store(Record& out, const Record& record) {
  std::memcpy(&out, &record, sizeof record);
}

template <class T>
void settle(const Segment<T>& ab, const Segment<T>& cd, Relation& out, bool exactly) {
  out = exactly ? rules::classify_exactly(ab, cd) : rules::classify(ab, cd);
}

template <class T>
void settle(const Segment<T>& ab, const Segment<T>& cd, Intersection<T>& out, bool exactly) {
  store(out, exactly ? rules::intersect_exactly(ab, cd) : rules::intersect(ab, cd));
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

/// Float32 gets one more vector loop, in float64. It decides coordinates of any size.
template <class Record, class Item>
void settle_widened(const Segment<float>* ab, const Segment<float>* cd, std::size_t count,
                    const Item& item, Record* out) {
  Segment<double> wide[2][block_size];
  for (std::size_t k = 0; k < count; ++k) {
    wide[0][k] = rules::widened(ab[item(k)]);
    wide[1][k] = rules::widened(cd[item(k)]);
  }
  using Wide = std::conditional_t<std::is_same_v<Record, Relation>, Relation, Intersection<double>>;
  Wide answers[block_size];
  Attempt<double> attempt(wide[0], wide[1], count, in_order);
  attempt.run<Effort::compensated>(answers, in_order);
  for (std::size_t k = 0; k < count; ++k) store(out[item(k)], narrowed(answers[k]));
  for (const std::uint32_t k : attempt.undecided_pairs()) {
    settle(ab[item(k)], cd[item(k)], out[item(k)], true);
  }
}

template <class T, class Record>
Undecided settle_easy(const Segment<T>* ab, const Segment<T>* cd, std::size_t count, Record* out) {
  Attempt<T> attempt(ab, cd, count, in_order);
  attempt.template run<Effort::quick>(out, in_order, ab, cd, out);
  Undecided hard = attempt.undecided_pairs();
  if constexpr (std::is_same_v<Record, Relation>) {
    // The neighbouring edges of a map. A relation is the same whichever rule finds it.
    if (hard.size() > count / 2) {
      attempt.settle_corners(out);
      hard = attempt.undecided_pairs();
    }
  }
  return hard;
}

/// Parallel segments get the same record from any level, so for those the extended one may go
/// first.
enum class Round : std::uint8_t { parallel, quick, compensated, extended };

/// Takes the undecided pairs through the rounds from `first` on.
template <class T, class Record>
void settle_hard(const Segment<T>* ab, const Segment<T>* cd, Undecided& hard, Record* out,
                 Round first) {
#pragma GCC unroll 1
  for (const Round round : {Round::parallel, Round::quick, Round::compensated, Round::extended}) {
    if (hard.size() == 0) return;
    if (round < first) continue;
    Attempt<T> attempt(ab, cd, hard.size(), hard);
    if (round == Round::quick) {
      attempt.template run<Effort::quick>(out, hard);
    } else if (round == Round::compensated) {
      attempt.template run<Effort::compensated>(out, hard);
    } else {
      attempt.template run<Effort::extended>(out, hard, ab, cd);
    }
    if (round == Round::parallel) attempt.keep_to_parallel();
    hard.keep(attempt.undecided_pairs());
  }
  if constexpr (sizeof(T) == 4) {
    if (hard.size() >= fewest_for_vectors) return settle_widened(ab, cd, hard.size(), hard, out);
  }
  for (const std::uint32_t i : hard) settle(ab[i], cd[i], out[i], true);
}

template <class T>
bool seem_to_share_a_slanted_line(const Segment<T>& ab, const Segment<T>& cd) {
  auto area = rules::estimate_sides<Effort::quick>(ab, cd);
  return !area.a.sign_known() && !area.turn.sign_known() && area.turn.sum != 0;
}

template <class T, class Record>
void run_block(const Segment<T>* ab, const Segment<T>* cd, std::size_t count, Record* out) {
  if (count < fewest_for_vectors) {
    for (std::size_t i = 0; i < count; ++i) settle(ab[i], cd[i], out[i], false);
    return;
  }
  const bool slanted = seem_to_share_a_slanted_line(ab[0], cd[0]) &&
                       seem_to_share_a_slanted_line(ab[count / 2], cd[count / 2]);
  Undecided hard = slanted ? Undecided(count) : settle_easy(ab, cd, count, out);
  settle_hard(ab, cd, hard, out, slanted ? Round::parallel : Round::compensated);
}

template <class T>
void run_block(const Segment<T>* ab, const Segment<T>* cd, std::size_t count, T* out) {
#pragma GCC ivdep
  for (std::size_t i = 0; i < count; ++i) out[i] = rules::try_distance(ab[i], cd[i]);
  for (std::size_t i = 0; i < count; ++i) {
    if (out[i] == rules::undecided) out[i] = rules::distance_exactly(ab[i], cd[i]);
  }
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
template void run(const Workers&, const rules::PairBatch<float, float>&);
template void run(const Workers&, const rules::PairBatch<double, double>&);

}  // namespace transect::cpu
