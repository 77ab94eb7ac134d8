#pragma once

// An *executor* runs data-parallel steps. The algorithms in kernels/ are written once over it, and
// compiled once for each of its three models:
//
//   Model      Defined in       Compiles
//   CUDA       kernels/cuda/    kernels/<topic>/ and kernels/gpu/, with nvcc
//   Host twin  tests/twin/      the same, as C++, to test them without a GPU
//   CPU        host/cpu/steps/  kernels/<topic>/; it has loops of its own in place of kernels/gpu/
//
// Each model's build has its folder on the include path, which is the only thing that differs. Its
// code goes into the namespace `transect::TRANSECT_EXECUTOR`, so that all three link together.
//
// A *step* is a lambda marked `TRANSECT_STEP`, which captures values and raw pointers by copy.
// Its calls run in any order, and none reads what another writes, except through the atomics.
// On a GPU everything below is only queued, apart from `fetch_all`.
//
// clang-format off
//   Scratch<T>, scratch<T>(executor, size)  An uninitialised array in `executor_memory`. It may go
//                                           out of scope while queued steps still use it.
//   Result<T>, result<T>(executor, size)    The same, to hand to the caller; so is `kept(scratch)`.
//   for_each(executor, size, step)          `step(i)` for each i below `size`.
//   for_each_run(executor, starts, owners, total, step)
//                                           `step(owner, first, last)` over the items of owners,
//                                           shared out evenly however many each has.
//   scan(executor, size, count, starts)     `starts[i]` is the sum of the counts before item i, for
//                                           each i up to and including `size`.
//   selected(executor, size, keep, count)   The items that are kept, in order, and their number.
//   reduce(executor, size, item, total)     Adds each item to a `Total`, in any grouping.
//   sort(executor, keys, bits)              Sorts `SortKey`s.
//   fetch_all(executor, addresses...)       Waits, and gives those values to the host.
//   room_for(exact, most)                   A size for an array: the exact one if that needs no wait.
//   items_per_pass(executor)                How many items to take at a time.
//   executor.run(batch)                     A row-by-row batch of include/transect/rules/batch.hpp.
//
// <schedules.hpp> adds the model's ways to take many queries through a tree:
//
//   visit_all<Visitor>(executor, tree, batch)
//                                           With a visitor, as rules/walk.hpp describes it.
//   find_first_hits<Visitor>(executor, tree, batch)
//                                           The same for one that has levels of effort.
//   list_candidates(executor, tree, pass, order, predicates)
//                                           The items that each of rules/candidates.hpp may meet,
//                                           sorted, with queries numbered from 0. A long wall may be
//                                           listed more than once. Nothing if the pass may not hold
//                                           so many. Waits.
// clang-format on
//
// `scan`, `selected` and `reduce` may call their function more than once for an item.
// Within a step there are `atomic_min`, `atomic_or`, `atomic_add`, `count_bits`, `lowest_bit`,
// `highest_bit`, `store_point` and `prefetch`.
#include <executor_model.hpp>
