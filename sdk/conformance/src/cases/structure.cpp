// The instructions that are not in the elementwise table.
#include "cases/cases.hpp"
#include "pack.hpp"

namespace arrayport::conformance {
namespace {

using enum ElementType;
using sdk::Value;

Value integer(Pack& pack, std::int32_t value) { return pack.scalar(Number::of(value)); }

// Scalars follow the size, so that they differ between the runs of one plan.
void select_scalar(Pack& pack, ElementType type) {
  const Value scalar = pack.scalar(sample(Sample::ordinary, type, pack.trial.extents[0]));
  pack.store(
      pack.add(AP_OP_SELECT, type,
               {pack.load(logical, Sample::second), scalar, pack.load(type, Sample::first)}));
}

void gather_clamped(Pack& pack, ElementType type) {
  pack.store(pack.gather(type, pack.load(i64, Sample::first), 1 + pack.trial.extents[0] % 29));
}

void draw(Pack& pack, unsigned opcode, ElementType type) {
  const Value seed = pack.scalar(Number::of(scramble(pack.trial.extents[0])));
  // The counter passes 32 bits on the way.
  const std::int64_t start = (std::int64_t{1} << 32U) * 16 / static_cast<int>(size_of(type)) - 99;
  pack.store(pack.position(opcode, type, {seed}, start),
             {.ulps = opcode == AP_OP_NORMAL ? 16.0 : 0.0});
}

void flags(Pack& pack) {
  const Value x = pack.load(i32, Sample::small);
  pack.flag(pack.add(AP_OP_less, logical, {x, integer(pack, -3)}));
  pack.flag(pack.add(AP_OP_less, logical, {x, integer(pack, -4)}));  // never
}

void branches(Pack& pack) {
  const Value x = pack.load(i32, Sample::small);
  const Value result = pack.add(AP_OP_VARIABLE, i32, {x});
  const Value is_negative =
      pack.add(AP_OP_VARIABLE, logical, {pack.add(AP_OP_less, logical, {x, integer(pack, 0)})});
  pack.add(AP_OP_IF, logical, {is_negative});
  pack.add(AP_OP_ASSIGN, i32, {result, pack.add(AP_OP_multiply, i32, {x, x})});
  pack.add(AP_OP_ASSIGN, logical, {is_negative, pack.add(AP_OP_less, logical, {x, x})});
  pack.add(AP_OP_ELSE, logical);
  pack.add(AP_OP_ASSIGN, i32, {result, pack.add(AP_OP_add, i32, {result, integer(pack, 100)})});
  pack.flag(pack.add(AP_OP_less, logical, {x, integer(pack, 0)}));  // never, in this branch
  pack.add(AP_OP_END, logical);
  pack.store(result);
}

// Each point loops a different number of times, and leaves the inner loop from within a branch.
void loops(Pack& pack) {
  const Value one = integer(pack, 1);
  const Value outer = pack.add(AP_OP_VARIABLE, i32, {pack.load(i32, Sample::small)});
  const Value total =
      pack.add(AP_OP_VARIABLE, complex_f32, {pack.load(complex_f32, Sample::small)});
  pack.add(AP_OP_LOOP, logical);
  pack.add(AP_OP_BREAK, logical, {pack.add(AP_OP_less, logical, {outer, one})});
  const Value inner = pack.add(AP_OP_VARIABLE, i32, {outer});
  pack.add(AP_OP_LOOP, logical);
  const Value is_late = pack.add(AP_OP_less, logical, {inner, outer});
  pack.add(AP_OP_IF, logical, {is_late});
  pack.add(AP_OP_BREAK, logical, {pack.add(AP_OP_less, logical, {inner, one})});
  const Value term = pack.add(AP_OP_CAST, complex_f32, {inner});
  pack.add(AP_OP_ASSIGN, complex_f32, {total, pack.add(AP_OP_add, complex_f32, {total, term})});
  pack.add(AP_OP_END, logical);
  pack.add(AP_OP_ASSIGN, i32, {inner, pack.add(AP_OP_subtract, i32, {inner, one})});
  pack.add(AP_OP_END, logical);
  pack.add(AP_OP_ASSIGN, i32, {outer, pack.add(AP_OP_subtract, i32, {outer, one})});
  pack.add(AP_OP_END, logical);
  pack.store(total);
}

// A fused multiply-add would keep what this product rounds off.
void no_contraction(Pack& pack, ElementType type) {
  const Value x = pack.load(type, Sample::ordinary);
  const Value product = pack.add(AP_OP_multiply, type, {x, pack.load(type, Sample::second)});
  pack.store(pack.add(AP_OP_add, type, {product, x}));
}

}  // namespace

void check_structure(Kit& kit) {
  std::vector<Scene> scenes{
      {Layout::contiguous, {701}}, {Layout::reversed, {37}}, {Layout::offset, {5}}};
  for (const Layout layout : layouts) {
    if (kit.settings.full) scenes.push_back({layout, {67, 19}});
  }
  std::vector<Case> moves;
  std::vector<Case> others{
      {"map/index", [](Pack& pack) { pack.store(pack.position(AP_OP_INDEX, i64, {}, -99)); }},
      {"map/flag", flags}};
  for (const ElementType type : kit.types()) {
    const auto bound = [type](auto write) { return [=](Pack& pack) { write(pack, type); }; };
    moves.push_back({path("map/select-scalar", type), bound(select_scalar)});
    moves.push_back({path("map/gather", type), bound(gather_clamped)});
    if (kind(type) != ElementKind::real) continue;
    others.push_back({path("map/no-contraction", type), bound(no_contraction)});
    for (const unsigned opcode : {AP_OP_UNIFORM, AP_OP_NORMAL}) {
      others.push_back({path("map", sdk::opcode_info(opcode).name, type),
                        [=](Pack& pack) { draw(pack, opcode, type); }});
    }
  }
  run_packed(kit, moves, scenes);
  run_packed(kit, others, scenes);
  if (kit.has(complex_f32)) run_packed(kit, {{"map/if", branches}, {"map/loop", loops}}, scenes);
}

}  // namespace arrayport::conformance
