#pragma once

#include "cpu/workers.hpp"
#include "transect/rules/batch.hpp"

namespace transect::cpu {

template <class T>
void run(const Workers& workers, const rules::PairBatch<T, Relation>& batch);
template <class T>
void run(const Workers& workers, const rules::PairBatch<T, Intersection<T>>& batch);
template <class T>
void run(const Workers& workers, const rules::ClipBatch<T>& batch);

}  // namespace transect::cpu
