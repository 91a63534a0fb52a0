// What each fold means. A fold's cursor points at accumulators: one for the whole tile if its lane
// stride is 0, and otherwise one for each lane.
#pragma once

#include <complex>
#include <limits>
#include <type_traits>

#include "arrayport/reference/elementwise.hpp"
#include "arrayport/reference/pairs.hpp"
#include "arrayport/sdk/program.hpp"
#include "kernels/dispatch.hpp"

namespace arrayport::cpu {

template <unsigned Opcode, class T>
struct Fold {
  static constexpr unsigned opcode = Opcode;
  static constexpr bool is_arithmetic = Opcode == AP_OP_FOLD_SUM || Opcode == AP_OP_FOLD_PRODUCT;
  static constexpr bool exists = sdk::fold_accepts(Opcode, element_type_of<T>);

  using Element = T;
  // Floating sums run in double precision.
  using Total =
      std::conditional_t<Opcode == AP_OP_FOLD_SUM && reference::Floating<T>,
                         std::conditional_t<reference::Real<T>, double, std::complex<double>>, T>;

  static constexpr T identity() {
    using Limits = std::numeric_limits<T>;
    if constexpr (is_arithmetic) {
      return Opcode == AP_OP_FOLD_SUM ? T{0} : T{1};
    } else if constexpr (sdk::folds_pairs(Opcode)) {
      using PartLimits = std::numeric_limits<typename T::value_type>;
      return {PartLimits::quiet_NaN(), PartLimits::infinity()};
    } else if constexpr (Limits::has_quiet_NaN) {
      return Limits::quiet_NaN();
    } else {
      return Opcode == AP_OP_FOLD_MINIMUM ? Limits::max() : Limits::min();
    }
  }

  template <class U>
  static U combine(U a, U b) {
    if constexpr (Opcode == AP_OP_FOLD_SUM) return reference::add(a, b);
    if constexpr (Opcode == AP_OP_FOLD_PRODUCT) return reference::multiply(a, b);
    if constexpr (Opcode == AP_OP_FOLD_MINIMUM) return reference::minimum(a, b);
    if constexpr (Opcode == AP_OP_FOLD_MAXIMUM) return reference::maximum(a, b);
    if constexpr (sdk::folds_pairs(Opcode)) {
      return reference::extreme_pair<Opcode == AP_OP_FOLD_GREATEST_PAIR>(a, b);
    }
  }
};

// Returns `function(Fold<opcode, type>{})`, or an empty result if there is no such fold.
template <class Result, class Function>
Result with_fold(unsigned opcode, ElementType type, const Function& function) {
  const auto call = [&]<class F>(F fold) -> Result {
    if constexpr (F::exists) return function(fold);
    return {};
  };
  return with_element<Result>(type, [&]<class T>(T) -> Result {
    switch (opcode) {
      case AP_OP_FOLD_SUM: return call(Fold<AP_OP_FOLD_SUM, T>{});
      case AP_OP_FOLD_PRODUCT: return call(Fold<AP_OP_FOLD_PRODUCT, T>{});
      case AP_OP_FOLD_MINIMUM: return call(Fold<AP_OP_FOLD_MINIMUM, T>{});
      case AP_OP_FOLD_MAXIMUM: return call(Fold<AP_OP_FOLD_MAXIMUM, T>{});
      case AP_OP_FOLD_LEAST_PAIR: return call(Fold<AP_OP_FOLD_LEAST_PAIR, T>{});
      case AP_OP_FOLD_GREATEST_PAIR: return call(Fold<AP_OP_FOLD_GREATEST_PAIR, T>{});
      default: return {};
    }
  });
}

}  // namespace arrayport::cpu
