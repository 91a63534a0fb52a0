// Scans and differences, with MATLAB's 'reverse' and 'omitnan'.
#include "method.hpp"
#include "methods/methods.hpp"

namespace arrayport::binding {
namespace {

// Applies `scan(x, axis)` in the direction that the options ask for.
template <class Scan>
Array directed(Call& call, const Array& x, const Scan& scan) {
  const Axis axis = call.axis_for(x, 1);
  if (!call.option("forward") && call.option("reverse"))
    return flip(scan(flip(x, axis), axis), axis);
  return scan(x, axis);
}

Results running_sum(Call& call) {
  const Array x = call.option("double") ? cast(call.array(0), ElementType::f64) : call.array(0);
  const Nans nans = call.nans(Nans::include);
  if (call.option("native") && !is_floating(x.part_type())) return directed(call, x, native_cumsum);
  return directed(call, x,
                  [nans](const Array& terms, Axis axis) { return cumsum(terms, axis, nans); });
}

Results running_product(Call& call) {
  return directed(call, call.array(0), [&](const Array& terms, Axis axis) {
    return cumprod(terms, axis, call.nans(Nans::include));
  });
}

template <auto Value, auto WithIndex>
Results running_extreme(Call& call) {
  const Array x = call.array(0);
  if (call.outputs() > 1) {
    const Extreme found = WithIndex(x, call.axis_for(x, 1));
    return {found.value, found.index};
  }
  return directed(call, x, [&](const Array& terms, Axis axis) {
    if (call.nans(Nans::omit) == Nans::omit || !is_floating(terms.part_type()))
      return Value(terms, axis);
    return select(cummax(isnan(terms), axis), constant(runtime(), std::nan("")),
                  Value(terms, axis));
  });
}

Results difference(Call& call) {
  Array x = call.array(0);
  const Extent order = call.has(1) && !call.is_placeholder(1) ? call.extent(1) : 1;
  const Axis axis = call.axis_for(x, 2);
  if (!call.has(2) && x.count() == 1 && order == 1) return resize(x, {0, 0});
  if (order == 0 || axis >= x.shape().rank() || (!call.has(2) && order >= x.extent(axis))) {
    decline("the order does not suit the dimension");
  }
  for (Extent k = 0, count = std::min(order, x.extent(axis) + 1); k < count; ++k) x = diff(x, axis);
  return x;
}

// Uneven spacings are left to Octave's m-file.
Results gradients(Call& call) {
  const Array x = call.array(0);
  const bool is_vector = call.value(0).dims().isvector();
  const int axes = is_vector ? 1 : static_cast<int>(x.shape().rank());
  if (!is_floating(x.part_type()) || x.count() == 0 ||
      (call.size() > 2 && (is_vector || call.size() != axes + 1))) {
    decline("these arguments have no direct form");
  }
  std::vector<double> spacings(axes, call.has(1) ? call.number(1) : 1);
  for (int k = 2; call.has(k); ++k) spacings[k - 1] = call.number(k);
  std::vector<Array> slopes;
  for (int k = 0; k < std::clamp(call.outputs(), 1, axes); ++k) {
    const Axis axis = is_vector ? x.shape().first_non_singleton() : k < 2 ? 1 - k : k;
    slopes.push_back(gradient(x, axis, spacings[k]));
  }
  return slopes;
}

}  // namespace

void install_scans() {
  install_methods(group::scans,
                  {
                      {"cummax", running_extreme<cummax, cummax_with_index>, Data::first},
                      {"cummin", running_extreme<cummin, cummin_with_index>, Data::first},
                      {"cumprod", running_product, Data::first},
                      {"cumsum", running_sum, Data::first},
                      {"diff", difference, Data::first},
                      {"gradient", gradients},
                  });
}

}  // namespace arrayport::binding
