// Long programs of exact instructions, wired at random, for providers that compile or fuse them.
#include "cases/cases.hpp"
#include "pack.hpp"

namespace arrayport::conformance {
namespace {

using sdk::Value;

class RandomProgram {
 public:
  RandomProgram(Pack& pack, ElementType type, std::uint64_t seed)
      : pack_(pack),
        type_(type),
        state_(seed << 32U),
        reals_{pack.load(type, Sample::first), pack.load(type, Sample::second),
               pack.scalar(sample(Sample::ordinary, type, seed + pack.trial.extents[0]))},
        logicals_{pack.load(logical, Sample::second)},
        variables_{pack.add(AP_OP_VARIABLE, type, {reals_[0]}),
                   pack.add(AP_OP_VARIABLE, type, {reals_[1]})} {}

  // Every value counts toward the result, and `late` of them must be kept until the end.
  void write(std::uint64_t steps, std::size_t late) {
    while (steps-- > 0) grow();
    reals_.insert(reals_.end(), variables_.begin(), variables_.end());
    for (const Value value : logicals_) reals_.push_back(real(AP_OP_CAST, {value}));
    Value total = reals_[2];
    for (std::size_t k = 0; k < reals_.size(); k += 1 + reals_.size() / late) {
      total = real(AP_OP_add, {total, digest(reals_[k])});
    }
    pack_.store(real(AP_OP_add, {total, sum_}));
  }

 private:
  static constexpr ElementType logical = ElementType::logical;

  template <class Range>
  auto any_of(const Range& range) {
    return std::data(range)[scramble(++state_) % std::size(range)];
  }
  unsigned one_of(std::initializer_list<unsigned> opcodes) { return any_of(opcodes); }

  Value real(unsigned opcode, std::initializer_list<Value> args) {
    return pack_.add(opcode, type_, args);
  }
  Value test(unsigned opcode, std::initializer_list<Value> args) {
    return pack_.add(opcode, logical, args);
  }

  // Small and finite, so that no term of a sum hides another.
  Value digest(Value x) {
    const Value fraction = real(AP_OP_subtract, {x, real(AP_OP_fix, {x})});
    const Value sign = real(AP_OP_CAST, {test(AP_OP_less, {x, reals_[2]})});
    return real(AP_OP_SELECT, {test(AP_OP_isfinite, {x}), real(AP_OP_add, {fraction, sign}), sign});
  }

  void keep(Value x) {
    reals_.push_back(x);
    sum_ = real(AP_OP_add, {sum_, digest(x)});
  }

  void grow() {
    const Value a = any_of(reals_);
    const Value b = any_of(reals_);
    const Value p = any_of(logicals_);
    const Value q = any_of(logicals_);
    switch (scramble(++state_) % 12) {
      case 0: return keep(real(one_of({AP_OP_minimum, AP_OP_maximum}), {a, b}));
      case 1: return keep(real(one_of({AP_OP_negate, AP_OP_floor, AP_OP_ceil, AP_OP_round}), {a}));
      case 2: return keep(real(AP_OP_sqrt, {real(AP_OP_abs, {a})}));
      case 3: return keep(real(AP_OP_SELECT, {p, a, b}));
      case 4: return square(a, b);
      case 5: return swap_variables(p, a);
      case 6:
        return logicals_.push_back(
            test(one_of({AP_OP_equal, AP_OP_not_equal, AP_OP_less, AP_OP_less_equal}), {a, b}));
      case 7: return logicals_.push_back(test(one_of({AP_OP_isnan, AP_OP_isinf, AP_OP_CAST}), {a}));
      case 8:
        return logicals_.push_back(test(one_of({AP_OP_bit_and, AP_OP_bit_or, AP_OP_bit_xor}),
                                        {p, test(AP_OP_logical_not, {q})}));
      default:
        return keep(
            real(one_of({AP_OP_add, AP_OP_subtract, AP_OP_multiply, AP_OP_divide}), {a, b}));
    }
  }

  void square(Value a, Value b) {
    const Value z = pack_.add(AP_OP_complex, complex_type(type_), {a, b});
    const Value product = pack_.add(AP_OP_multiply, complex_type(type_), {z, z});
    keep(real(AP_OP_real, {product}));
    keep(real(AP_OP_imag, {product}));
  }

  void swap_variables(Value condition, Value term) {
    const auto [x, y] = variables_;
    pack_.add(AP_OP_IF, logical, {condition});
    const Value next = real(AP_OP_maximum, {real(AP_OP_subtract, {term, x}), term});
    real(AP_OP_ASSIGN, {x, y});
    real(AP_OP_ASSIGN, {y, next});
    pack_.add(AP_OP_END, logical);
  }

  Pack& pack_;
  ElementType type_;
  std::uint64_t state_;
  std::vector<Value> reals_;
  std::vector<Value> logicals_;
  std::array<Value, 2> variables_;
  Value sum_ = reals_[2];
};

}  // namespace

void check_random_programs(Kit& kit) {
  const std::vector<Scene> scenes{
      {Layout::contiguous, {1037}}, {Layout::offset, {5}}, {Layout::broadcast, {131, 7}}};
  for (std::uint64_t seed = 0; seed < (kit.settings.full ? 24 : 2); ++seed) {
    std::vector<Case> cases;
    for (const ElementType type : kit.types()) {
      if (kind(type) != ElementKind::real || !kit.has(complex_type(type))) continue;
      cases.push_back(
          {path("map/web", type, seed), [=](Pack& pack) {
             RandomProgram(pack, type, seed).write(4 + seed * 17 % 24, 1 + seed * 11 % 20);
           }});
    }
    run_packed(kit, cases, scenes);
  }
}

}  // namespace arrayport::conformance
