// The operations whose results are exact: arithmetic, comparisons and roundings.
#pragma once

#include <algorithm>
#include <initializer_list>

#include "arrayport/reference/elementwise.hpp"
#include "kernels/dispatch.hpp"
#include "kernels/kernel_set.hpp"
#include "kernels/simd/casts.hpp"

namespace arrayport::cpu::AP_SIMD {

using sdk::Elementwise;

inline constexpr int cheap = 4;  // how far the loop of a cheap function is unrolled

template <unsigned Opcode, class V>
V arithmetic(V a, V b) {
  if constexpr (Opcode == AP_OP_add) return a + b;
  if constexpr (Opcode == AP_OP_subtract) return a - b;
  if constexpr (Opcode == AP_OP_multiply) return a * b;
  if constexpr (Opcode == AP_OP_divide) return a / b;
}

template <unsigned First, unsigned Second, bool FirstOnTheRight, class V>
V arithmetic_pair(V a, V b, V c) {
  const V first = arithmetic<First>(a, b);
  return FirstOnTheRight ? arithmetic<Second>(c, first) : arithmetic<Second>(first, c);
}

template <class Function>
StepFunction with_arithmetic(unsigned opcode, const Function& function) {
  switch (opcode) {
    case AP_OP_add: return function(std::integral_constant<unsigned, AP_OP_add>{});
    case AP_OP_subtract: return function(std::integral_constant<unsigned, AP_OP_subtract>{});
    case AP_OP_multiply: return function(std::integral_constant<unsigned, AP_OP_multiply>{});
    case AP_OP_divide: return function(std::integral_constant<unsigned, AP_OP_divide>{});
    default: return nullptr;
  }
}

template <Real T>
StepFunction find_pair(const Pair& pair) {
  return with_arithmetic(pair.first, [&]<class First>(First) {
    return with_arithmetic(pair.second, [&]<class Second>(Second) -> StepFunction {
      constexpr unsigned first = First::value;
      constexpr unsigned second = Second::value;
      if constexpr (second == AP_OP_subtract || second == AP_OP_divide) {
        if (pair.place == Pair::Place::right) {
          return each_vector<arithmetic_pair<first, second, true, Vector<T>>, cheap, T, T, T>;
        }
      }
      return each_vector<arithmetic_pair<first, second, false, Vector<T>>, cheap, T, T, T>;
    });
  });
}

template <Real T>
T round_half_away(T a) {
  return std::trunc(nudged(a));
}

// A signed sum has overflowed if its sign is that of neither term.
template <bool Subtracts, reference::Integer T>
T saturating_sum(T a, T b) {
  using Bits = std::make_unsigned_t<T>;
  constexpr T highest = std::numeric_limits<T>::max();
  const auto sum = static_cast<T>(Subtracts ? Bits(a) - Bits(b) : Bits(a) + Bits(b));
  if constexpr (std::is_unsigned_v<T>) {
    return Subtracts ? (a < b ? T{0} : sum) : (sum < a ? highest : sum);
  } else {
    const T limit = a < 0 ? std::numeric_limits<T>::min() : highest;
    return static_cast<T>((sum ^ a) & (sum ^ (Subtracts ? ~b : b))) < 0 ? limit : sum;
  }
}

template <reference::Integer T>
T saturating_product(T a, T b) {
  using Wide = std::conditional_t<std::is_signed_v<T>, std::int32_t, std::uint32_t>;
  constexpr Wide lowest = std::numeric_limits<T>::min();  // NOLINT(bugprone-signed-char-misuse)
  constexpr Wide highest = std::numeric_limits<T>::max();
  return static_cast<T>(std::min(std::max(Wide{a} * Wide{b}, lowest), highest));
}

// Up to 32 bits, doubles hold every result that does not saturate, and round no quotient wrongly.
template <unsigned Opcode, reference::Integer T>
T through_doubles(T a, T b) {
  using Whole = std::conditional_t<sizeof(T) == 4, T, std::int32_t>;
  const double x = Whole{a};
  const double y = Whole{b};
  if constexpr (Opcode == AP_OP_mod || Opcode == AP_OP_rem) {
    const double ratio = x / (y == 0 ? 1 : y);
    const double left =
        Opcode == AP_OP_mod ? x - std::floor(ratio) * y : x - std::trunc(ratio) * (y == 0 ? 1 : y);
    return static_cast<T>(static_cast<Whole>(left));
  } else {
    return round_and_saturate<T>(arithmetic<Opcode>(x, y));
  }
}

template <bool OnlyIfNegative, reference::Integer T>
T saturating_negation(T a) {
  return OnlyIfNegative && a > 0 ? a : saturating_sum<true>(T{0}, a);
}

inline bool is_false(Logical a) { return a == 0; }

consteval bool is_among(Elementwise operation, std::initializer_list<Elementwise> list) {
  return std::find(list.begin(), list.end(), operation) != list.end();
}

// The rows whose reference definition the compiler can vectorise as it stands.
template <class T>
consteval bool vectorises(Elementwise operation) {
  using enum Elementwise;
  if (!sdk::info(operation).accepts(element_type_of<T>) || reference::Complex<T>) return false;
  if (is_among(operation,
               {equal, not_equal, less, less_equal, minimum, maximum, bit_and, bit_or, bit_xor})) {
    return true;
  }
  if (!Real<T>) return sizeof(T) >= 4 && is_among(operation, {shift_left, shift_right});
  return is_among(operation,
                  {negate, abs, sign, sqrt, floor, ceil, fix, mod, rem, isnan, isinf, isfinite});
}

template <Elementwise Operation, class T>
StepFunction find_exact_row() {
  constexpr auto opcode = static_cast<unsigned>(Operation);
  constexpr bool is_sum = opcode == AP_OP_add || opcode == AP_OP_subtract;
  constexpr bool scales = opcode == AP_OP_multiply || opcode == AP_OP_divide;
  if constexpr (Real<T> && (is_sum || scales)) {
    return each_vector<arithmetic<opcode, Vector<T>>, cheap, T, T>;
  } else if constexpr (Real<T> && opcode == AP_OP_round) {
    return each_lane<round_half_away<T>, T>;
  } else if constexpr (reference::Integer<T> && is_sum) {
    return each_lane<saturating_sum<opcode == AP_OP_subtract, T>, T, T>;
  } else if constexpr (reference::Integer<T> && sizeof(T) < 4 && opcode == AP_OP_multiply) {
    return each_lane<saturating_product<T>, T, T>;
  } else if constexpr (reference::Integer<T> && sizeof(T) <= 4 &&
                       (scales || opcode == AP_OP_mod || opcode == AP_OP_rem)) {
    return each_lane<through_doubles<opcode, T>, T, T>;
  } else if constexpr (reference::Integer<T> && (opcode == AP_OP_negate || opcode == AP_OP_abs)) {
    return each_lane<saturating_negation<opcode == AP_OP_abs, T>, T>;
  } else if constexpr (std::is_same_v<T, Logical> && opcode == AP_OP_logical_not) {
    return each_lane<is_false, Logical>;
  } else if constexpr (!vectorises<T>(Operation)) {
    return nullptr;
  } else if constexpr (sdk::info(Operation).arity == 1) {
    return each_lane<reference::apply<Operation, T>, T>;
  } else {
    return each_lane<reference::apply<Operation, T, T>, T, T>;
  }
}

inline StepFunction find_exact(const Form& form) {
  return with_element<StepFunction>(form.a, [&]<class T>(T) {
    return with_row<StepFunction>(form.opcode,
                                  []<class R>(R) { return find_exact_row<R::value, Held<T>>(); });
  });
}

}  // namespace arrayport::cpu::AP_SIMD
