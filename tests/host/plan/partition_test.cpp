#include "plan/partition.hpp"

#include <gmock/gmock.h>

#include <set>

#include "tapes.hpp"

namespace arrayport::plan {
namespace {

class Partition : public Planning {
 protected:
  using Written = std::vector<std::set<ValueId>>;

  // What each kernel writes, in the order that they run in.
  Written written(const Target& target = cpu_like) const {
    Written result;
    for (const Kernel& kernel : partition(tape, target)) {
      std::set<ValueId>& values = result.emplace_back();
      if (kernel.call) values.insert(*kernel.call);
      for (const Piece& piece : kernel.pieces) {
        for (const Piece::Output& output : piece.outputs) values.insert(output.value);
      }
    }
    return result;
  }
};

TEST_F(Partition, AChainIsOneKernelAndDeadWorkIsInNone) {
  const ValueId x = input();
  sort(exp(x));
  const ValueId result = demand(add(exp(add(x, x)), x));
  EXPECT_EQ(written(), (Written{{result}}));
}

TEST_F(Partition, SiblingsShareAKernel) {
  const ValueId shared = exp(input());
  const ValueId sums = demand(column_sums(shared, 1024));
  const ValueId peaks = demand(column_sums(shared, 1024, AP_OP_FOLD_MAXIMUM));
  EXPECT_EQ(written(), (Written{{sums, peaks}}));
}

TEST_F(Partition, HistogramsShareAKernelWithEachOtherAlone) {
  const ValueId x = input();
  const ValueId places = apply(AP_OP_CAST, {x}, ElementType::i64);
  const ValueId first = demand(histogram(x, places));
  const ValueId second = demand(histogram(exp(x), places));
  const ValueId total =
      demand(tape.add(of(Kind::reduce, 1, {x}, AP_OP_FOLD_SUM), Strided::contiguous(n)));
  EXPECT_EQ(written(), (Written{{first, second}, {total}}));
}

TEST_F(Partition, AHistogramOfMoreThanFitsReadsOnlyItsOwnInputs) {
  const ValueId terms = part(input(16 * n), 0, n);
  const ValueId bins = demand(histogram(terms, input(n, ElementType::i64)));
  Target small = cpu_like;
  small.memory_bytes = 32 * n;
  EXPECT_EQ(written(small), (Written{{terms}, {bins}}));
}

TEST_F(Partition, DearWorkUnderAStencilIsStoredWhereArithmeticIsSlow) {
  const ValueId dear = exp(input(n + 2));
  const ValueId result = demand(add(add(part(dear, 0, n), part(dear, 1, n)), part(dear, 2, n)));
  EXPECT_EQ(written(cpu_like), (Written{{dear}, {result}}));
  EXPECT_EQ(written(gpu_like), (Written{{result}}));
}

TEST_F(Partition, WorkThatTwoKernelsNeedIsAByProductOfTheFirst) {
  const ValueId dear = exp(input());
  const ValueId sums = column_sums(dear, 1024);
  const ValueId result = demand(add(dear, spread(sums, 1024)));
  EXPECT_EQ(written(), (Written{{dear, sums}, {result}}));
}

TEST_F(Partition, WhatWouldCrowdTheMemoryIsComputedTwice) {
  const ValueId dear = exp(input());
  const ValueId sums = column_sums(dear, 1024);
  const ValueId result = demand(add(dear, spread(sums, 1024)));
  Target small = cpu_like;
  small.memory_bytes = 16 * n;
  EXPECT_EQ(written(small), (Written{{sums}, {result}}));
}

TEST_F(Partition, AValueThatKeepsBeingComputedIsStored) {
  const ValueId held = demand(exp(input()), Demand::proven);
  const ValueId result = demand(exp(part(held, 5, 1)));
  EXPECT_EQ(written(), (Written{{held}, {result}}));
}

TEST_F(Partition, ACallReadsAReshapedValueWithNoCopy) {
  const ValueId keys = exp(input());
  const ValueId sorted = demand(sort(part(keys, 0, n)));
  EXPECT_EQ(written(), (Written{{keys}, {sorted}}));
}

TEST_F(Partition, AShiftIsPiecesWhereLaunchesAreCheapAndAChoiceWhereTheyAreDear) {
  const ValueId x = input();
  demand(add(rotate(x), x));
  for (const auto& [target, pieces] : {std::pair{cpu_like, 2U}, {gpu_like, 1U}}) {
    const std::vector<Kernel> kernels = partition(tape, target);
    ASSERT_EQ(kernels.size(), 1);
    EXPECT_EQ(kernels[0].pieces.size(), pieces);
  }
}

TEST_F(Partition, AnAtomicWriteIsNeverCut) {
  const ValueId shifted = rotate(input());
  tape.body = {Strided::contiguous(n),
               {{AP_OP_LOAD, f64, {}, shifted}, {AP_OP_STORE, f64, {0}, input()}},
               true};
  const std::vector<Kernel> kernels = partition(tape, cpu_like);
  ASSERT_EQ(kernels.size(), 2);
  EXPECT_EQ(kernels[1].pieces.size(), 1);
}

TEST_F(Partition, ADeclinedOpcodeTakesTheFewestBytesWithIt) {
  const ValueId narrow = add(add(input(), input()), input());
  const ValueId declined = apply(AP_OP_erf, {narrow});
  const ValueId result = demand(add(add(declined, input()), input()));
  Target lacking = gpu_like;
  lacking.declined = {{AP_OP_erf, f64, f64}};
  EXPECT_EQ(written(lacking), (Written{{narrow}, {declined}, {result}}));
}

}  // namespace
}  // namespace arrayport::plan
