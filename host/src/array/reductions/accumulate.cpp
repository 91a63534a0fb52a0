#include "array/calls/primitives.hpp"
#include "array/core/nodes.hpp"
#include "array/core/promotion.hpp"
#include "array/core/scope.hpp"
#include "array/index/subscripts.hpp"
#include "arrayport/elementwise.hpp"
#include "arrayport/index.hpp"
#include "arrayport/reduce.hpp"

namespace arrayport {

Array accumulate_at(Accumulation how, const Array& subscripts, Extent length, const Array& values,
                    const Array& fill) {
  const CheckedScope scope(subscripts, values, fill);
  if (const Extent highest = subscript_bound(subscripts, length); highest > length) {
    throw Error(ErrorCode::invalid, "accumarray: index ", highest, " is out of bound ", length);
  }
  if ((values.count() != 1 && values.count() != subscripts.count()) || fill.count() != 1) {
    throw Error(ErrorCode::invalid, "accumarray: there are ", subscripts.count(),
                " subscripts and ", values.count(), " values");
  }
  const bool is_arithmetic = how == Accumulation::sum || how == Accumulation::product;
  if (!is_arithmetic) require_real("accumarray", values);
  require_real("accumarray", fill);
  Array terms = is_arithmetic ? floating(values) : values;
  if (terms.count() == 1) terms = stretch(terms, subscripts.shape());
  const Array places = apply(Op::subtract, convert(subscripts, ElementType::i64), 1);

  Array result = stretch(convert(fill, type_of(terms)), {length, 1});
  const bool starts_from_zero = how == Accumulation::sum && known_value(fill) == 0;
  if (!starts_from_zero) {
    const double identity = how == Accumulation::sum ? 0 : 1;
    const Array first =
        is_arithmetic ? filled(terms, type_of(terms), identity, terms.shape()) : terms;
    result = scatter(result, AP_SCATTER_LAST, places, first);
  }
  constexpr std::array<unsigned, 4> folds{AP_OP_FOLD_SUM, AP_OP_FOLD_MINIMUM, AP_OP_FOLD_MAXIMUM,
                                          AP_OP_FOLD_PRODUCT};
  return scatter(result, folds.at(static_cast<std::size_t>(how)), places, terms);
}

}  // namespace arrayport
