#include "plan/simplify.hpp"

#include "tapes.hpp"

namespace arrayport::plan {
namespace {

using Simplify = Planning;

std::ptrdiff_t count_of(const Tape& tape, Kind kind) {
  return std::ranges::count(tape.values, kind, &Value::kind);
}

TEST_F(Simplify, AShortReductionBecomesAMapThatKeepsItsSlot) {
  const ValueId sums = demand(column_sums(input(3 * n), 3));
  const Tape simple = simplify(tape);
  EXPECT_EQ(count_of(simple, Kind::reduce), 0);
  EXPECT_EQ(count_of(simple, Kind::view), 3);
  EXPECT_EQ(simple.values.back().slot, tape[sums].slot);
  EXPECT_EQ(simple.values.back().demand, Demand::required);
}

TEST_F(Simplify, ALongAxisOrFewResultsStayAReduction) {
  column_sums(input(17 * n), 17);
  column_sums(input(12), 3);
  EXPECT_TRUE(simplify(tape) == tape);
}

TEST_F(Simplify, ACallThatAccumulatesStartsFromACopyInItsOwnSlot) {
  const ValueId start = input(8);
  const Call scatter{sdk::Primitive{sdk::PrimitiveKind::scatter, f64}, {n}, {{0}, {}, {1}}, {}, 2};
  const ValueId bins = tape.add(of(Kind::call, 8, {input(), input(), start}), scatter);
  const Tape simple = simplify(tape);
  const Value& copy = simple[simple.values.back().input[2]];
  EXPECT_EQ(copy.kind, Kind::view);
  EXPECT_EQ(copy.slot, tape[bins].slot);
  EXPECT_EQ(simple[copy.input[0]].slot, tape[start].slot);
}

}  // namespace
}  // namespace arrayport::plan
