#pragma once

#include "runtime/workers.hpp"
#include "transect/rules/batch.hpp"

namespace transect::cpu {

template <class T, class Record>
void run(const Workers& workers, const rules::PairBatch<T, Record>& batch);
template <class T>
void run(const Workers& workers, const rules::ClipBatch<T>& batch);

}  // namespace transect::cpu
