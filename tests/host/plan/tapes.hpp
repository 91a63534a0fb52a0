// Tapes written by hand, and devices that exist only as figures.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>

#include "plan/plan.hpp"

namespace arrayport::plan {

inline const Target cpu_like{
    {1000, 0.04, 0.1, 1 << 20}, 256, 1024, Extent{1} << 36, Extent{1} << 36, 2};
inline const Target gpu_like{
    {5000, 0.001, 0.0001, 1 << 22}, 64, 256, Extent{1} << 36, Extent{1} << 36, 64};

class Planning : public testing::Test {
 protected:
  static constexpr Extent n = 1 << 20;
  static constexpr ElementType f64 = ElementType::f64;

  ValueId input(Extent count = n, ElementType type = f64) {
    return tape.add({Kind::stored, type, count});
  }

  ValueId apply(unsigned opcode, std::initializer_list<ValueId> inputs, ElementType type = f64) {
    return tape.add(of(Kind::apply, tape[*inputs.begin()].count, inputs, opcode, type));
  }
  ValueId add(ValueId a, ValueId b) { return apply(AP_OP_add, {a, b}); }
  ValueId exp(ValueId x) { return apply(AP_OP_exp, {x}); }

  ValueId view(ValueId x, const Strided& map) {
    return tape.add(of(Kind::view, map.count(), {x}), map);
  }
  ValueId part(ValueId x, std::int64_t first, Extent count) {
    return view(x, Strided::contiguous(count, first));
  }
  // One number for each column, repeated down it.
  ValueId spread(ValueId x, Extent rows) { return view(x, {{rows, tape[x].count}, {0, {0, 1}}}); }

  ValueId concatenate(ValueId a, ValueId b) {
    const Extent count = tape[a].count + tape[b].count;
    return tape.add(of(Kind::concatenate, count, {a, b}), Strided{{1, count, 1}, {0, {0, 1, 0}}});
  }
  ValueId rotate(ValueId x) { return concatenate(part(x, 1, tape[x].count - 1), part(x, 0, 1)); }

  ValueId column_sums(ValueId x, Extent rows, unsigned fold = AP_OP_FOLD_SUM) {
    const Extent columns = tape[x].count / rows;
    return tape.add(of(Kind::reduce, columns, {x}, fold),
                    Strided{{rows, columns}, {0, {1, static_cast<std::int64_t>(rows)}}});
  }

  ValueId histogram(ValueId terms, ValueId places) {
    return tape.add(of(Kind::reduce, 64, {terms, places}, AP_OP_BIN_SUM),
                    Strided::contiguous(tape[terms].count));
  }

  ValueId sort(ValueId x) {
    const Extent count = tape[x].count;
    return tape.add(of(Kind::call, count, {x}), Call{sdk::Primitive{sdk::PrimitiveKind::sort, f64},
                                                     {count, 1},
                                                     {{0, {}, count}, {{}, {}, count}}});
  }

  ValueId demand(ValueId x, Demand how = Demand::required) {
    tape.values[x].demand = how;
    return x;
  }

  static Value of(Kind kind, Extent count, std::initializer_list<ValueId> inputs,
                  unsigned opcode = 0, ElementType type = f64) {
    Value value{kind, type, count, static_cast<std::uint16_t>(opcode),
                static_cast<std::uint8_t>(inputs.size())};
    std::ranges::copy(inputs, value.input.begin());
    return value;
  }

  Tape tape;
};

}  // namespace arrayport::plan
