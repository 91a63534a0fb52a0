#include "arrayport/sdk/program_check.hpp"

#include <gtest/gtest.h>

#include <functional>
#include <string>

#include "arrayport/sdk/program_builder.hpp"
#include "error_from.hpp"

namespace arrayport::sdk {
namespace {

using enum ElementType;
using Code = std::vector<ap_instruction>;

// sum(x * k), through a variable in a loop
ProgramBuilder scaled_sum() {
  ProgramBuilder builder;
  const Value x = builder.add(AP_OP_VARIABLE, f32, {builder.add(AP_OP_LOAD, f32)});
  const Value k = builder.add(AP_OP_SCALAR, f32);
  builder.add(AP_OP_LOOP, logical);
  builder.add(AP_OP_ASSIGN, f32, {x, builder.add(AP_OP_multiply, f32, {x, k})});
  builder.add(AP_OP_BREAK, logical, {builder.add(AP_OP_less, logical, {k, x})});
  builder.add(AP_OP_END, logical);
  builder.add(AP_OP_FLAG, logical, {builder.add(AP_OP_isnan, logical, {x})});
  builder.add(AP_OP_FOLD_SUM, f64, {builder.add(AP_OP_CAST, f64, {x})});
  return builder;
}

// Checks `code` after five loads: 0 is f64, 1 is logical, 2 is i64, 3 is complex_f64, 4 is i32.
// With six operands, the last is free for `code` to use.
Signature check_after_loads(const Code& code, std::uint32_t operand_count = 5) {
  Code all{{AP_OP_LOAD, AP_F64, 0, {}},
           {AP_OP_LOAD, AP_LOGICAL, 1, {}},
           {AP_OP_LOAD, AP_I64, 2, {}},
           {AP_OP_LOAD, AP_COMPLEX_F64, 3, {}},
           {AP_OP_LOAD, AP_I32, 4, {}}};
  all.insert(all.end(), code.begin(), code.end());
  return check_program(
      {sizeof(ap_program), static_cast<std::uint32_t>(all.size()), all.data(), operand_count, 0});
}

constexpr ap_instruction begin_if{AP_OP_IF, AP_LOGICAL, 0, {1}};
constexpr ap_instruction begin_else{AP_OP_ELSE, AP_LOGICAL, 0, {}};
constexpr ap_instruction begin_loop{AP_OP_LOOP, AP_LOGICAL, 0, {}};
constexpr ap_instruction end_block{AP_OP_END, AP_LOGICAL, 0, {}};

constexpr ap_instruction negate(Value value) { return {AP_OP_negate, AP_F64, 0, {value}}; }

TEST(ProgramCheck, GivesTheRoleAndTypeOfEachSlot) {
  const Signature signature = check_program(scaled_sum().program());
  EXPECT_TRUE(signature.operands ==
              (std::vector<OperandUse>{{Role::load, f32}, {Role::flag, u32}, {Role::fold, f64}}));
  EXPECT_EQ(signature.scalars, std::vector{f32});
  EXPECT_TRUE(signature.reduces);
}

TEST(ProgramCheck, AcceptsWhatTheContractAllows) {
  for (const Code& code : std::vector<Code>{
           {{AP_OP_add, AP_I64, 0, {2, 0}}, {AP_OP_divide, AP_I64, 0, {0, 2}}},
           {{AP_OP_abs, AP_F64, 0, {3}}, {AP_OP_complex, AP_COMPLEX_F64, 0, {0, 0}}},
           {{AP_OP_SELECT, AP_F64, 0, {1, 0, 0}}, {AP_OP_CAST, AP_COMPLEX_F32, 0, {3}}},
           {{AP_OP_LOAD, AP_F64, 0, {}}},
           {begin_loop,
            begin_if,
            {AP_OP_BREAK, AP_LOGICAL, 0, {1}},
            begin_else,
            end_block,
            end_block},
       }) {
    EXPECT_FALSE(check_after_loads(code).reduces);
  }
}

TEST(ProgramCheck, RejectsWrongTypes) {
  for (const ap_instruction& instruction : Code{
           {AP_OP_add, AP_I32, 0, {4, 0}},
           {AP_OP_add, AP_F64, 0, {2, 0}},
           {AP_OP_power, AP_I64, 0, {2, 0}},
           {AP_OP_add, AP_LOGICAL, 0, {1, 1}},
           {AP_OP_less, AP_F64, 0, {0, 0}},
           {AP_OP_less, AP_LOGICAL, 0, {3, 3}},
           {AP_OP_sin, AP_I64, 0, {2}},
           {AP_OP_CAST, AP_F64, 0, {3}},
           {AP_OP_SELECT, AP_F64, 0, {0, 0, 0}},
           {AP_OP_STORE, AP_F32, 5, {0}},
           {AP_OP_INDEX, AP_I32, 5, {}},
           {AP_OP_GATHER, AP_F64, 5, {4}},
           {AP_OP_FLAG, AP_LOGICAL, 5, {0}},
           {AP_OP_UNIFORM, AP_F64, 5, {2}},
           {AP_OP_ASSIGN, AP_F64, 0, {0, 0}},
           {AP_OP_FOLD_SUM, AP_LOGICAL, 5, {1}},
           {AP_OP_FOLD_MAXIMUM, AP_COMPLEX_F64, 5, {3}},
           {AP_OP_FOLD_LEAST_PAIR, AP_F64, 5, {0}},
           {AP_OP_BIN_SUM, AP_I32, 5, {4, 2}},
           {AP_OP_BIN_MAXIMUM, AP_F64, 5, {0, 4}},
       }) {
    EXPECT_EQ(error_from(ErrorCode::invalid, [&] { check_after_loads({instruction}, 6); }),
              "program: instruction 5: wrong types")
        << opcode_info(instruction.opcode).name;
  }
}

TEST(ProgramCheck, RejectsBrokenStructure) {
  constexpr ap_instruction store{AP_OP_STORE, AP_F64, 5, {0}};
  for (const auto& row : std::vector<std::pair<Code, std::string>>{
           {{negate(5)}, "5: an argument is not a visible value"},
           {{negate(UINT16_MAX)}, "5: an argument is not a visible value"},
           {{store, negate(5)}, "6: an argument is not a visible value"},
           {{begin_if, negate(0), end_block, negate(6)}, "8: an argument is not a visible value"},
           {{begin_if, negate(0), begin_else, negate(6)}, "8: an argument is not a visible value"},
           {{begin_if, store}, "6: a store or fold stands inside a block"},
           {{begin_if, {AP_OP_BREAK, AP_LOGICAL, 0, {1}}}, "6: a break stands outside every loop"},
           {{end_block}, "5: no matching block is open"},
           {{begin_loop, begin_else}, "6: no matching block is open"},
           {{begin_if, begin_else, begin_else}, "7: no matching block is open"},
           {{begin_loop}, "6: a block is still open"},
           {{store, store}, "6: the slot has another use"},
           {{{AP_OP_LOAD, AP_F32, 0, {}}}, "5: the slot has another use"},
           {{{AP_OP_LOAD, AP_F32, 6, {}}}, "5: the slot does not exist"},
           {{{AP_OP_SCALAR, AP_F32, 0, {}}}, "5: the slot does not exist"},
           {{}, "5: an operand is never used"},
       }) {
    EXPECT_EQ(error_from(ErrorCode::invalid, [&] { check_after_loads(row.first, 6); }),
              "program: instruction " + row.second);
  }
}

TEST(ProgramCheck, KeepsPassesAndBinsApart) {
  constexpr ap_instruction sum{AP_OP_FOLD_SUM, AP_F64, 5, {0}};
  constexpr ap_instruction bins{AP_OP_BIN_SUM, AP_F64, 5, {0, 2}};
  constexpr ap_instruction barrier{AP_OP_BARRIER, AP_LOGICAL, AP_AT_EACH_POINT, {}};
  constexpr ap_instruction for_each_result{AP_OP_BARRIER, AP_LOGICAL, AP_AT_EACH_RESULT, {}};
  constexpr ap_instruction load{AP_OP_LOAD, AP_F64, 6, {}};
  EXPECT_TRUE(check_after_loads({sum, barrier, load}, 7).has_barrier);
  EXPECT_TRUE(check_after_loads({bins, load}, 7).reduces);
  const std::string needs_fold = "8: a barrier needs a fold, and none whose order matters";
  for (const auto& row : std::vector<std::pair<Code, std::string>>{
           {{sum, barrier, negate(0)}, "7: an argument is not a visible value"},
           {{sum, barrier, {AP_OP_LOAD, AP_F64, 0, {}}}, "7: the slot belongs to an earlier pass"},
           {{sum, begin_if, barrier}, "7: a barrier stands inside a block"},
           {{{AP_OP_FOLD_PRODUCT, AP_F64, 5, {0}}, barrier, load}, needs_fold},
           {{bins, barrier, load}, needs_fold},
           {{for_each_result, load, {AP_OP_FOLD_SUM, AP_F64, 5, {6}}},
            "7: a fold stands in a pass that runs once for each result"},
           {{bins, {AP_OP_FOLD_SUM, AP_F64, 6, {0}}}, "7: bins stand beside another kind of fold"},
       }) {
    EXPECT_EQ(error_from(ErrorCode::invalid, [&] { check_after_loads(row.first, 7); }),
              "program: instruction " + row.second);
  }
}

TEST(ProgramCheck, DeclinesOpcodesAndTypesFromALaterContract) {
  for (const ap_instruction& instruction : Code{{AP_OP_FIRST_ELEMENTWISE - 1, AP_F64, 0, {}},
                                                {UINT16_MAX, AP_F64, 0, {}},
                                                {AP_OP_LOAD, AP_ELEMENT_TYPE_COUNT, 0, {}}}) {
    error_from(ErrorCode::unsupported, [&] { check_after_loads({instruction}); });
  }
}

TEST(ArgumentCheck, NamesWhatDoesNotSuitThePlan) {
  struct Launch {
    ap_arguments arguments;
    std::array<ap_operand, 3> operands;
  };
  // A valid launch that sums the columns of a gathered 3x4 matrix, until `change` spoils it.
  const auto check = [](const std::function<void(Launch&)>& change) {
    const Signature signature{
        {{Role::gather, f32}, {Role::position, i64}, {Role::fold, f64}}, {}, true};
    char memory = 0;
    auto* const buffer = reinterpret_cast<ap_buffer*>(&memory);
    Launch launch{{sizeof(ap_arguments), 2, 1, {3, 4}, nullptr, nullptr, 3, 0},
                  {{{buffer, 2, {}, 6}, {nullptr, -9, {1, 3}, 0}, {buffer, 0, {0, 1}, 0}}}};
    launch.arguments.operands = launch.operands.data();
    change(launch);
    check_arguments(signature, launch.arguments, [](std::size_t) { return 32U; });
  };
  EXPECT_NO_THROW(check([](Launch&) {}));
  for (const auto& row : std::vector<std::pair<void (*)(Launch&), std::string>>{
           {[](Launch& l) { l.arguments.operand_count = 2; }, "operands: expected length 3, got 2"},
           {[](Launch& l) { l.arguments.scalar_count = 1; }, "scalars: expected length 0, got 1"},
           {[](Launch& l) { l.arguments.rank = 9; },
            "run: rank 9 with reduced rank 1 does not suit the plan"},
           {[](Launch& l) { l.arguments.reduced_rank = 0; },
            "run: rank 2 with reduced rank 0 does not suit the plan"},
           {[](Launch& l) { l.arguments.extents[1] = 0; }, "run: an extent is 0"},
           {[](Launch& l) { l.operands[2].buffer = nullptr; }, "operand 2: it has no buffer"},
           {[](Launch& l) { l.operands[2].offset = 1; },
            "operand 2: at rank 2 it requires length 5, but the buffer has length 4"},
           {[](Launch& l) { l.operands[0].length = 7; },
            "operand 0: at rank 1 it requires length 9, but the buffer has length 8"},
           {[](Launch& l) { l.operands[0].length = 0; },
            "operand 0: expected length at least 1, got 0"},
       }) {
    EXPECT_EQ(error_from(ErrorCode::invalid, [&] { check(row.first); }), row.second);
  }
}

}  // namespace
}  // namespace arrayport::sdk
