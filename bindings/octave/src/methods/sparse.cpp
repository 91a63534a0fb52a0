// Making sparse matrices, and the functions that take them.
#include "sparse.hpp"

#include "method.hpp"
#include "methods/methods.hpp"

namespace arrayport::binding {
namespace {

SparseArray first(Call& call) { return to_sparse(call.value(0)); }

Results make_sparse(Call& call) {
  if (call.size() == 1) return call.value(0).issparse() ? first(call) : sparse(call.array(0));
  if (call.size() == 2) {
    const Array none = zeros(runtime(), ElementType::f64, {0, 1});
    return sparse({call.extent(0), call.extent(1)}, {none, none, none});
  }
  if (call.size() == 4 || call.value(0).islogical() || call.value(1).islogical()) {
    decline("these arguments have no device form");
  }
  const Triplets triplets{call.array(0), call.array(1), call.array(2)};
  const Shape shape =
      call.has(3) ? Shape{call.extent(3), call.extent(4)}
                  : Shape{highest_subscript(triplets.rows), highest_subscript(triplets.columns)};
  if (call.has(5)) call.extent(5);  // room to grow, which is of no use here
  if (call.option("unique")) return sparse(shape, triplets, Repeats::keep_last);
  if (!call.option("sum")) call.option("summation");
  return sparse(shape, triplets);
}

Results entries_found(Call& call) {
  const SparseArray s = first(call);
  if (s.count() == 0) return without_elements("find", call);
  const auto [rows, columns, values] = find(s);
  const auto shaped = [&](const Array& x) {
    const bool is_void = s.count() == 1 && x.count() == 0;
    return is_void ? reshape(x, {0, 0}) : s.extent(0) == 1 ? transpose(x) : x;
  };
  if (call.outputs() < 2) return shaped(rows + (columns - 1) * static_cast<double>(s.extent(0)));
  return {shaped(rows), shaped(columns), shaped(values)};
}

Results summed(Call& call) {
  const SparseArray s = first(call);
  if (s.count() == 0) decline("the matrix is empty");
  if (call.size() == 1 && call.option("all")) return sum(sum(s, 0), 1);
  return sum(s, call.has(1) ? call.axis(1) : s.shape().first_non_singleton());
}

// For a function that takes 0 to 0.
template <Array (*Function)(const Array&)>
Results on_entries(Call& call) {
  const SparseArray s = first(call);
  return with_values(s, Function(s.columns().values));
}

Array as_double(const Array& x) { return cast(x, ElementType::f64); }
Array as_ones(const Array& x) { return ones(runtime(), ElementType::f64, x.shape()); }

Results diagonal(Call& call) {
  const SparseArray s = first(call);
  if (s.extent(0) < 2 || s.extent(1) < 2) decline("it is a vector");
  const auto [rows, columns, values] = find(s);
  const std::vector<Subscript> on_it{rows == columns, All{}};
  return sparse({std::min(s.extent(0), s.extent(1)), 1},
                {index(rows, on_it), constant(runtime(), 1.0), index(values, on_it)});
}

}  // namespace

void install_sparse() {
  install_methods(group::sparse, {{"sparse", make_sparse}});
  install_sparse_methods({
      {"abs", on_entries<abs>},
      {"conj", on_entries<conj>},
      {"diag", diagonal},
      {"double", on_entries<as_double>},
      {"find", entries_found},
      {"full", [](Call& call) { return full(first(call)); }},
      {"imag", on_entries<imag>},
      {"nnz",
       [](Call& call) { return octave_value(static_cast<double>(first(call).nonzero_count())); },
       Data::any, Answer::plain},
      {"nonzeros", [](Call& call) { return first(call).columns().values; }},
      {"real", on_entries<real>},
      {"spones", on_entries<as_ones>},
      {"sum", summed},
  });
}

}  // namespace arrayport::binding
