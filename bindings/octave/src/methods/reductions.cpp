// Reductions, with Octave's forms and MATLAB's 'all', vectors of dimensions and 'omitnan'.
#include <algorithm>

#include "arrayport/linalg.hpp"
#include "method.hpp"
#include "methods/methods.hpp"

namespace arrayport::binding {
namespace {

// The first argument, in the precision that the options ask for.
Array accumulated(Call& call) {
  Array x = call.array(0);
  if (call.option("double")) return cast(x, ElementType::f64);
  call.option("default");
  return x;
}

template <Array (*Floating)(const Array&, const Axes&, Nans), auto Native>
Results accumulate(Call& call) {
  const Array x = accumulated(call);
  const Axes axes = call.reduced_axes(1);
  const Nans nans = call.nans(Nans::include);
  if (call.option("native") && !is_floating(x.part_type())) return Native(x, axes);
  return Floating(x, axes, nans);
}

Results average(Call& call) {
  const Array x = accumulated(call);
  if (OCTAVE_MAJOR_VERSION >= 8 && x.count() == 0) decline("it is empty");
  if (has_rewritten_statistics && x.part_type() == ElementType::logical && call.has(1) &&
      std::ranges::min(call.axes(1)) >= x.shape().rank()) {
    decline("it is logical, and has no such dimension");
  }
  const Array result = mean(x, call.reduced_axes(1), call.nans(Nans::include));
  return call.option("native") && is_integer(x.part_type()) ? cast(result, x.part_type()) : result;
}

Normalization normalization(Call& call) {
  if (!call.has(1) || call.is_placeholder(1)) return Normalization::sample;
  const double weight = call.number(1);
  if (weight != 0 && weight != 1) decline("weights have no device form");
  return weight == 0 ? Normalization::sample : Normalization::population;
}

template <auto Operation>
Results spread(Call& call) {
  return Operation(sample_of(call), call.reduced_axes(2), normalization(call),
                   call.nans(Nans::include));
}

template <auto Operation>
Results reduction(Call& call) {
  return Operation(call.array(0), call.reduced_axes(1));
}

// max(a, b), max(x), max(x, [], dim) and [value, index] = max(...).
template <auto Pairwise, auto Reduce, auto WithIndex>
Results extreme(Call& call) {
  const Array x = call.array(0);
  const bool has_options = call.has_options();
  const Nans nans = call.nans(Nans::omit);
  const bool all = call.size() == 2 && call.is_placeholder(1) && call.option("all");
  if (call.size() == 2 && !(has_options && call.is_placeholder(1))) {
    const Array y = call.array(1);
    const Array result = Pairwise(x, y);
    if (nans == Nans::omit || !is_floating(result.part_type())) return result;
    return select(isnan(x), x, select(isnan(y), y, result));
  }
  if (call.has(1) && !call.is_placeholder(1)) decline("the second argument is not []");
  const Axes axes = all ? Axes::all() : call.has(2) ? call.reduced_axes(2) : Axes();
  if (call.outputs() < 2) return Reduce(x, axes, nans);
  if (nans == Nans::include) decline("an index with 'includenan' has no device form");
  if (all) call.option("linear");
  const Extreme found = WithIndex(x, axes);
  return {found.value, found.index};
}

Results inner_product(Call& call) {
  if (!call.value(0).isnumeric() || !call.value(1).isnumeric())
    decline("an argument is not numeric");
  if (call.value(0).is_zero_by_zero()) decline("Octave has rules of its own for a 0x0 array");
  if (!call.has(2) && call.value(0).dims().isvector() && call.value(1).dims().isvector()) {
    return dot(flatten(call.array(0)), flatten(call.array(1)));
  }
  return dot(call.array(0), call.array(1), call.axis_for(call.array(0), 2));
}

Results norm(Call& call) {
  const Array x = call.array(0);
  if (x.count() == 0) decline("it is empty");
  if (!call.has(1) && call.option("fro")) return vector_norm(x, 2, Axes::all());
  if (x.shape().rank() > 2) decline("it is not a matrix");
  const bool is_infinite = !call.has(1) && call.option("inf");
  const double p = is_infinite ? HUGE_VAL : call.has(1) ? call.number(1) : 2;
  if (call.option("rows")) return vector_norm(x, p, 1);
  if (call.option("columns") || call.option("cols")) return vector_norm(x, p, 0);
  if (call.value(0).dims().isvector()) return vector_norm(x, p, Axes::all());
  if (p == 2 && call.value(0).isfloat()) return max(singular_values(x), 0, Nans::include);
  if (p != 1 && p != HUGE_VAL) decline("this norm of a matrix has no device form");
  return max(vector_norm(x, 1, p == 1 ? 0 : 1), Axes::all(), Nans::include);
}

}  // namespace

void install_reductions() {
  install_methods(group::reductions, {
                                         {"all", reduction<all>, Data::first},
                                         {"any", reduction<any>, Data::first},
                                         in_m_file("corrcoef"),
                                         {"dot", inner_product},
                                         {"max", extreme<maximum, max, max_with_index>},
                                         {"mean", average, Data::first},
                                         {"min", extreme<minimum, min, min_with_index>},
                                         {"norm", norm, Data::first},
                                         {"prod", accumulate<prod, native_prod>, Data::first},
                                         {"std", spread<standard_deviation>, Data::first},
                                         {"sum", accumulate<sum, native_sum>, Data::first},
                                         {"sumsq", reduction<sumsq>, Data::first},
                                         {"var", spread<variance>, Data::first},
                                     });
}

}  // namespace arrayport::binding
