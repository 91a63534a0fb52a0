#include <algorithm>
#include <map>
#include <optional>

#include "arrayport/sdk/program.hpp"
#include "program/listing.hpp"

namespace arrayport::cpu {
namespace {

using enum ElementType;
using Kind = Node::Kind;
using Planes = std::vector<PlaneId>;  // of one value, or of several in a row

Planes operator+(Planes a, const Planes& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

int cost_of(const Form& form, bool is_vector) {
  const bool is_function = (form.opcode >= AP_OP_sqrt && form.opcode != zero_opcode) ||
                           form.opcode == AP_OP_power || form.opcode == AP_OP_atan2 ||
                           form.opcode == AP_OP_UNIFORM || form.opcode == AP_OP_NORMAL;
  if (is_function) return is_vector ? 16 : 200;
  if (sdk::folds_into_bins(form.opcode)) return 8;
  if (!is_vector) return 12;
  const bool is_slow = form.opcode == AP_OP_divide || form.opcode == AP_OP_hypot ||
                       form.opcode == AP_OP_mod || form.opcode == AP_OP_GATHER;
  return is_slow || is_complex(form.result) ? 6 : 2;
}

class Lowering {
 public:
  Lowering(const ap_program& program, const KernelSet& kernels, Lengths lengths)
      : code_(sdk::instructions_of(program)), kernels_(kernels), lengths_(lengths) {}

  Listing run() && {
    for (const ap_instruction& instruction : code_) values_.push_back(lower(instruction));
    return std::move(listing_);
  }

 private:
  // Lanes outside `mask` compute too, but assign nothing and raise no flag.
  struct Block {
    Planes mask;
    Planes otherwise;  // of an `if`: the mask of its `else`
    std::uint32_t end;
    std::optional<std::uint32_t> start;  // of a loop
  };

  struct SquaredLength {
    Planes sum;
    Planes is_infinite;  // which it is even if the other part is NaN, and so the sum
  };

  Planes lower(const ap_instruction& instruction) {
    const unsigned opcode = instruction.opcode;
    const sdk::OpcodeInfo info = sdk::opcode_info(opcode);
    Form form{opcode, sdk::type_of(instruction)};
    std::array<Planes, 3> args;
    for (unsigned k = 0; k < info.arity; ++k) args[k] = values_[instruction.args[k]];
    if (info.arity > 0) form.a = form.b = sdk::type_of(code_[instruction.args[0]]);
    if (info.arity > 1) form.b = sdk::type_of(code_[instruction.args[1]]);
    const auto& [a, b, c] = args;

    if (info.role != sdk::Role::none) {
      if (opcode == AP_OP_FLAG) return emit(Kind::effect, form, masked(a), {}, instruction.slot);
      if (!info.defines_value) return emit(Kind::effect, form, a + b, {}, instruction.slot);
      return emit(Kind::source, form, a, fresh(form.result), instruction.slot);
    }
    switch (opcode) {
      case AP_OP_SCALAR: return emit(Kind::pure, form, {}, fresh(form.result), instruction.slot);
      case AP_OP_CAST: return cast(form, a);
      case AP_OP_SELECT: return select(form.result, a, b, c);
      case AP_OP_VARIABLE: return variable(form.result, a);
      case AP_OP_ASSIGN: assign(form.result, a, b); return {};
      case AP_OP_IF: open_if(a); return {};
      case AP_OP_ELSE: open_else(); return {};
      case AP_OP_LOOP: open_loop(); return {};
      case AP_OP_BREAK: leave_loop(a); return {};
      case AP_OP_END: close_block(); return {};
      case AP_OP_less:
      case AP_OP_less_equal: return order(instruction, form, a, b);
      default: return is_complex(form.a) ? complex_row(form, a, b) : real_row(form, a, b);
    }
  }

  Planes fresh(ElementType type, bool changes = false) {
    Planes planes;
    for (int part = 0; part < (is_complex(type) ? 2 : 1); ++part) {
      planes.push_back(static_cast<PlaneId>(listing_.planes.size()));
      listing_.planes.push_back({static_cast<std::uint32_t>(size_of(part_type(type))), changes});
    }
    return planes;
  }

  Planes emit(Kind kind, const Form& form, const Planes& in, Planes out, std::uint32_t slot = 0) {
    Node node{kind, form, {nullptr, {}, {}, slot}, in.size(), out.size()};
    std::copy(in.begin(), in.end(), node.step.in.begin());
    std::copy(out.begin(), out.end(), node.step.out.begin());
    if (kind != Kind::label && kind != Kind::jump) {
      const StepFunction vector = kernels_.find(form);
      node.step.kernel = vector != nullptr ? vector : find_scalar_kernel(form);
      node.cost = cost_of(form, vector != nullptr);
    }
    listing_.body.push_back(node);
    return out;
  }

  Planes compute(const Form& form, const Planes& in) {
    return emit(Kind::pure, form, in, fresh(form.result));
  }

  Planes zero(ElementType type) { return compute({zero_opcode, type}, {}); }

  // The plane itself, unless a later assignment could change it.
  Planes snapshot(ElementType type, PlaneId plane) {
    if (!listing_.planes[plane].changes) return {plane};
    return compute({AP_OP_VARIABLE, part_type(type)}, {plane});
  }

  Planes cast(const Form& form, const Planes& a) {
    const ElementType to = part_type(form.result);
    const ElementType from = part_type(form.a);
    Planes result;
    for (const PlaneId part : a) {
      result = result + (to == from ? snapshot(to, part) : compute({AP_OP_CAST, to, from}, {part}));
    }
    return is_complex(form.result) && !is_complex(form.a) ? result + zero(to) : result;
  }

  Planes select(ElementType type, const Planes& condition, const Planes& a, const Planes& b) {
    Planes result;
    for (std::size_t k = 0; k < a.size(); ++k) {
      result = result + compute({AP_OP_SELECT, part_type(type)}, {condition[0], a[k], b[k]});
    }
    return result;
  }

  Planes real_row(const Form& form, const Planes& a, const Planes& b) {
    switch (form.opcode) {
      case AP_OP_real:
      case AP_OP_conj: return snapshot(form.a, a[0]);
      case AP_OP_imag: return zero(form.a);
      case AP_OP_complex: return snapshot(form.a, a[0]) + snapshot(form.a, b[0]);
      case AP_OP_hypot: return length(form.a, a + b);
      default: return compute(form, a + b);
    }
  }

  Planes complex_row(const Form& form, const Planes& a, const Planes& b) {
    const ElementType part = part_type(form.a);
    const auto by_parts = [&] {
      const Form real{form.opcode, part_type(form.result), part};
      if (b.empty()) return compute(real, {a[0]}) + compute(real, {a[1]});
      return compute(real, {a[0], b[0]}) + compute(real, {a[1], b[1]});
    };
    switch (form.opcode) {
      case AP_OP_add:
      case AP_OP_subtract:
      case AP_OP_negate:
      case AP_OP_floor:
      case AP_OP_ceil:
      case AP_OP_round:
      case AP_OP_fix: return by_parts();
      case AP_OP_equal:
      case AP_OP_isfinite: return compute({AP_OP_bit_and, logical}, by_parts());
      case AP_OP_not_equal:
      case AP_OP_isnan:
      case AP_OP_isinf: return compute({AP_OP_bit_or, logical}, by_parts());
      case AP_OP_real: return snapshot(part, a[0]);
      case AP_OP_imag: return snapshot(part, a[1]);
      case AP_OP_conj: return snapshot(part, a[0]) + compute({AP_OP_negate, part}, {a[1]});
      case AP_OP_abs: return length(part, a);
      case AP_OP_arg: return compute({AP_OP_atan2, part}, {a[1], a[0]});
      default: return compute(form, a + b);
    }
  }

  // What `order` may want goes with it, and is dropped if it does not.
  Planes length(ElementType type, const Planes& parts) {
    const auto of_each = [&](const Form& form, std::size_t arity) {
      return compute(form, Planes(arity, parts[0])) + compute(form, Planes(arity, parts[1]));
    };
    Planes result = compute({AP_OP_hypot, type}, parts);
    if (lengths_ == Lengths::by_roots) return result;
    squares_[result[0]] = {
        compute({AP_OP_add, type}, of_each({AP_OP_multiply, type}, 2)),
        compute({AP_OP_bit_or, logical}, of_each({AP_OP_isinf, logical, type}, 1))};
    return result;
  }

  Planes order(const ap_instruction& instruction, const Form& form, const Planes& a,
               const Planes& b) {
    const bool is_on_the_left = squares_.contains(a[0]);
    const auto square = squares_.find((is_on_the_left ? a : b)[0]);
    const ap_instruction& bound = code_[instruction.args[is_on_the_left ? 1 : 0]];
    if (square == squares_.end() || bound.opcode != AP_OP_SCALAR) return compute(form, a + b);

    listing_.length_bounds.push_back({bound.slot, form.a});
    // A copy with another kernel. It is uniform, so only the prologue will see it.
    const Planes limit = compute({AP_OP_VARIABLE, form.a}, is_on_the_left ? b : a);
    listing_.body.back().step.kernel =
        find_square_of_bound(form.a, is_on_the_left == (form.opcode == AP_OP_less_equal));
    if (is_on_the_left) return compute(form, square->second.sum + limit);
    return compute({AP_OP_bit_or, logical},
                   compute(form, limit + square->second.sum) + square->second.is_infinite);
  }

  Planes variable(ElementType type, const Planes& value) {
    Planes planes = fresh(type, true);
    copy(type, planes, value);
    return planes;
  }

  void copy(ElementType type, const Planes& target, const Planes& value) {
    for (std::size_t k = 0; k < target.size(); ++k) {
      emit(Kind::effect, {AP_OP_VARIABLE, part_type(type)}, {value[k]}, {target[k]});
    }
  }

  void assign(ElementType type, const Planes& target, const Planes& value) {
    if (blocks_.empty()) return copy(type, target, value);
    for (std::size_t k = 0; k < target.size(); ++k) {
      emit(Kind::effect, {AP_OP_SELECT, part_type(type)},
           {blocks_.back().mask[0], value[k], target[k]}, {target[k]});
    }
  }

  Planes active() {
    return blocks_.empty() ? compute({AP_OP_logical_not, logical}, zero(logical))
                           : blocks_.back().mask;
  }

  Planes masked(const Planes& condition) {
    if (blocks_.empty()) return condition;
    return compute({AP_OP_bit_and, logical}, blocks_.back().mask + condition);
  }

  // On logicals, `dropped < mask` is `mask && !dropped`.
  Planes without(const Planes& mask, const Planes& dropped, const Planes& result) {
    return emit(Kind::effect, {AP_OP_less, logical}, dropped + mask, result);
  }

  void place(std::uint32_t label) { emit(Kind::label, {AP_OP_END, logical}, {}, {}, label); }

  void jump_if_none(const Planes& mask, std::uint32_t label) {
    emit(Kind::jump, {AP_OP_IF, logical}, mask, {}, label);
  }

  void open_if(const Planes& condition) {
    const Planes outer = active();
    blocks_.push_back(
        {emit(Kind::effect, {AP_OP_bit_and, logical}, outer + condition, fresh(logical, true)),
         without(outer, condition, fresh(logical, true)), labels_++, std::nullopt});
    jump_if_none(blocks_.back().mask, blocks_.back().end);
  }

  void open_else() {
    Block& block = blocks_.back();
    place(block.end);
    block = {block.otherwise, {}, labels_++, std::nullopt};
    jump_if_none(block.mask, block.end);
  }

  void open_loop() {
    blocks_.push_back({variable(logical, active()), {}, labels_, labels_ + 1});
    labels_ += 2;
    place(*blocks_.back().start);
    jump_if_none(blocks_.back().mask, blocks_.back().end);
  }

  // The lanes that leave drop out of every block up to the loop.
  void leave_loop(const Planes& condition) {
    const Planes leaving = blocks_.back().start ? condition : masked(condition);
    auto block = blocks_.rbegin();
    for (; !block->start; ++block) without(block->mask, leaving, block->mask);
    without(block->mask, leaving, block->mask);
    jump_if_none(block->mask, block->end);
  }

  void close_block() {
    const Block& block = blocks_.back();
    if (block.start) jump_if_none(zero(logical), *block.start);
    place(block.end);
    blocks_.pop_back();
  }

  std::span<const ap_instruction> code_;
  const KernelSet& kernels_;
  Lengths lengths_;
  Listing listing_;
  std::map<PlaneId, SquaredLength> squares_;  // by the length's plane
  std::vector<Planes> values_;
  std::vector<Block> blocks_;
  std::uint32_t labels_ = 0;
};

}  // namespace

Listing lower(const ap_program& program, const KernelSet& kernels, Lengths lengths) {
  return Lowering(program, kernels, lengths).run();
}

}  // namespace arrayport::cpu
