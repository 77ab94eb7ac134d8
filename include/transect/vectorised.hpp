#pragma once

#include "transect/context.hpp"

// The compiler vectorises the branch-free rules. Each loop is inlined into one function for each
// instruction set, so nothing outside those functions holds an instruction that may be missing.
namespace transect::cpu {

#ifdef __x86_64__
template <class Loop>
[[gnu::target("avx2,fma,bmi,bmi2,popcnt"), gnu::flatten]] void with_avx2(const Loop& loop) {
  loop();
}

template <class Loop>
[[gnu::target("avx2,fma,bmi,bmi2,popcnt,avx512f,avx512vl,avx512bw,avx512dq"), gnu::flatten]] void
with_avx512(const Loop& loop) {
  loop();
}
#endif

/// Runs `loop()`, compiled for the given instruction set.
template <class Loop>
void vectorised([[maybe_unused]] InstructionSet instruction_set, const Loop& loop) {
#ifdef __x86_64__
  if (instruction_set == InstructionSet::avx512) return with_avx512(loop);
  if (instruction_set == InstructionSet::avx2) return with_avx2(loop);
#endif
  loop();
}

/// Whether this processor runs what `vectorised` compiles for an instruction set.
inline bool supported(InstructionSet instruction_set) {
  if (instruction_set == InstructionSet::baseline) return true;
#ifdef __x86_64__
  __builtin_cpu_init();
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
  return avx2 && (instruction_set == InstructionSet::avx2 || avx512);
#else
  return false;
#endif
}

}  // namespace transect::cpu
