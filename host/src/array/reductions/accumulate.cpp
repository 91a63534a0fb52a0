#include <algorithm>
#include <cmath>
#include <optional>

#include "array/calls/primitives.hpp"
#include "array/core/nodes.hpp"
#include "array/core/promotion.hpp"
#include "array/core/scope.hpp"
#include "array/index/subscripts.hpp"
#include "arrayport/elementwise.hpp"
#include "arrayport/index.hpp"
#include "arrayport/reduce.hpp"

namespace arrayport {
namespace {

// The opcode that folds these terms into private bins, if that is the better way. It regroups a
// sum, so the choice depends on the sizes alone and never on a device's costs.
std::optional<unsigned> opcode_for_bins(Accumulation how, const Array& terms, Extent length) {
  constexpr Extent fewest_terms = 4096;
  constexpr Extent fewest_terms_per_bin = 16;
  constexpr Extent most_terms = Extent{1} << 32;  // one launch has to end soon
  if (how == Accumulation::product || length > AP_MAX_BINS || terms.count() > most_terms ||
      terms.count() < std::max(fewest_terms, fewest_terms_per_bin * length)) {
    return std::nullopt;
  }
  const unsigned opcode = how == Accumulation::sum       ? AP_OP_BIN_SUM
                          : how == Accumulation::minimum ? AP_OP_BIN_MINIMUM
                                                         : AP_OP_BIN_MAXIMUM;
  const std::array types{type_of(terms), ElementType::i64};
  const bool is_possible = sdk::bins_accept(opcode, types[0]) &&
                           graph_of(terms).devices.selected().accepts(opcode, types[0], types);
  return is_possible ? std::optional(opcode) : std::nullopt;
}

Array into_bins(unsigned opcode, const Array& terms, const Array& places, Extent length) {
  return hold(terms, record_bins(graph_of(terms), opcode, node_of(terms), node_of(places), length));
}

}  // namespace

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
  // A double holds any subscript exactly, and is subtracted faster than a saturating integer.
  const Array places =
      convert(apply(Op::subtract, convert(subscripts, ElementType::f64), 1), ElementType::i64);

  Array result = stretch(convert(fill, type_of(terms)), {length, 1});
  const bool starts_from_zero = how == Accumulation::sum && known_value(fill) == 0;
  if (const std::optional<unsigned> opcode = opcode_for_bins(how, terms, length)) {
    Array totals = into_bins(*opcode, terms, places, length);
    if (starts_from_zero && !std::signbit(known_value(fill).value_or(0))) return totals;
    const Array marks = filled(terms, type_of(terms), 1, terms.shape());
    const Array is_reached =
        apply(Op::equal, into_bins(AP_OP_BIN_MAXIMUM, marks, places, length), 1);
    return choose(is_reached, totals, result);
  }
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
