// MATLAB's page functions and tensorprod. For plain arrays, their m-files come here too.
#include "arrayport/pages.hpp"

#include "arrayport/linalg.hpp"
#include "method.hpp"
#include "methods/methods.hpp"

namespace arrayport::binding {
namespace {

Array turned(const Array& x, const octave_value& how) {
  const std::string word = how.is_string() ? how.string_value() : how.class_name();
  if (word == "transpose") return page_transpose(x);
  if (word == "ctranspose") return page_ctranspose(x);
  if (word != "none") decline("expected 'none', 'transpose' or 'ctranspose', not '", word, "'");
  return x;
}

// The same for a word at the end, which may be left out.
Array turned_by_option(Call& call, const Array& x) {
  for (const char* word : {"transpose", "ctranspose", "none"}) {
    if (call.option(word)) return turned(x, word);
  }
  return x;
}

Results product(Call& call) {
  if (!call.has(2)) return page_product(call.array(0), call.array(1));
  return page_product(turned(call.array(0), call.value(1)), turned_by_option(call, call.array(2)));
}

// As in MATLAB, asking for the pages' reciprocal condition numbers replaces the warning.
Results solved(Call& call, const Array& x, const Array& a, const PageSolution& solution) {
  if (call.outputs() > 1) return {x, page_reciprocal_condition(a)};
  if (solution.failure) {
    warning_with_id("Octave:singular-matrix", "a page is singular to machine precision (%s)",
                    solution.failure->c_str());
  }
  return x;
}

Results left_division(Call& call) {
  const Array a = call.has(2) ? turned(call.array(0), call.value(1)) : call.array(0);
  const PageSolution solution = page_solve(a, call.array(call.has(2) ? 2 : 1));
  return solved(call, solution.x, a, solution);
}

Results right_division(Call& call) {
  const Array a = turned_by_option(call, call.array(1));
  const PageSolution solution = page_solve(page_transpose(a), page_transpose(call.array(0)));
  return solved(call, page_transpose(solution.x), a, solution);
}

Results inverses(Call& call) {
  const PageSolution solution = page_inverse(call.array(0));
  return solved(call, solution.x, call.array(0), solution);
}

Results decompositions(Call& call) {
  const Array a = call.array(0);
  const bool is_economy = call.option("econ");
  const bool wants_vector = call.option("vector") || (!call.option("matrix") && call.outputs() < 2);
  const auto shaped = [&](const Array& values) {
    if (wants_vector) return values;
    const Extent rows = is_economy ? values.extent(0) : a.extent(0);
    const Extent columns = is_economy ? values.extent(0) : a.extent(1);
    return select(eye(runtime(), ElementType::logical, rows, columns),
                  resize(values, values.shape().with_extent(0, rows)), constant(runtime(), 0.0));
  };
  if (call.outputs() < 2) return shaped(singular_values(a));
  const auto [u, values, v] = svd(a, is_economy ? FactorSize::economy : FactorSize::full);
  return {u, shaped(values), v};
}

Results qr_of_pages(Call& call) {
  const Array a = call.array(0);
  if (call.outputs() < 2) return resize(page_qr(a, FactorSize::economy).second, a.shape());
  const auto [q, r] = page_qr(a);
  return {q, r};
}

Results tensor(Call& call) {
  const Array a = call.array(0);
  const Array b = call.array(1);
  if (call.size() == 2 && call.option("all")) {
    if (a.shape() != b.shape()) decline("the sizes ", a.shape(), " and ", b.shape(), " differ");
    return matrix_product(transpose(flatten(a)), flatten(b));
  }
  int end = call.size();
  std::size_t rank = 0;
  if (end > 3 && call.value(end - 2).is_string()) {
    if (const std::string name = call.value(end - 2).string_value(); name != "NumDimensionsA") {
      decline("unknown option '", name, "'");
    }
    rank = call.axis(end - 1) + 1;
    if (rank < a.shape().rank()) decline("NumDimensionsA is ", rank, ", but A is ", a.shape());
    end -= 2;
  }
  if (end > 4) decline("there are too many arguments");
  const auto axes_at = [&](int position) {
    return position < 2 || call.value(position).isempty() ? std::vector<Axis>()
                                                          : call.axes(position);
  };
  return tensor_product(a, axes_at(std::min(end - 1, 2)), b, axes_at(end - 1), rank);
}

}  // namespace

void install_pages() {
  install_own_functions(group::pages, {
                                          {"__pagechol__", unary<page_cholesky>},
                                          {"__pagedet__", unary<page_determinant>},
                                          {"__pageqr__", qr_of_pages},
                                          {"pagectranspose", unary<page_ctranspose>},
                                          {"pageinv", inverses},
                                          {"pagemldivide", left_division},
                                          {"pagemrdivide", right_division},
                                          {"pagemtimes", product},
                                          {"pagesvd", decompositions},
                                          {"pagetranspose", unary<page_transpose>},
                                      });
  // Octave 9 has an m-file, which stays on the device.
  if (OCTAVE_MAJOR_VERSION < 9) install_own_functions(group::pages, {{"tensorprod", tensor}});
  for (const char* name : {"pagefun", "tensorprod"}) catalogue().emplace(name, group::pages);
}

}  // namespace arrayport::binding
