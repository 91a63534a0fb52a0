// Every row of the elementwise table on every type that it takes, and every cast.
#include "cases/cases.hpp"
#include "pack.hpp"

namespace arrayport::conformance {
namespace {

using Op = sdk::Elementwise;

bool is_among(Op operation, std::initializer_list<Op> operations) {
  return std::find(operations.begin(), operations.end(), operation) != operations.end();
}

// The table ends in the functions.
bool is_exact(Op operation, ElementType type) {
  if (!is_floating(type)) return true;
  if (is_complex(type) && is_among(operation, {Op::divide, Op::abs, Op::arg, Op::sign, Op::sqrt})) {
    return false;
  }
  return operation <= Op::sqrt && !is_among(operation, {Op::power, Op::atan2, Op::hypot});
}

// These hold for the math libraries of CUDA and of OpenCL, by their specifications.
Tolerance tolerance_of(const sdk::ElementwiseInfo& row, ElementType type) {
  const Op operation = row.operation;
  const bool leaves_the_reals = !is_complex(type) && row.domain != sdk::Domain::all;
  if (is_exact(operation, type)) return {.nan_is_unspecified = leaves_the_reals};
  if (is_complex(type)) {
    // The error of a logarithm is multiplied by the exponent, which is at most 32 here.
    return {.ulps = operation == Op::power ? 512.0 : 16.0, .any_zero = true};
  }
  return {.ulps = operation >= Op::erf || operation == Op::power ? 16.0 : 6.0,
          .least_magnitude = operation == Op::lgamma ? 1.0 : 0.0,
          .nan_is_unspecified = leaves_the_reals};
}

Case row_case(const sdk::ElementwiseInfo& row, ElementType a, ElementType b) {
  return {
      a == b ? path("map", row.name, a) : path("map", row.name, a, b), [&row, a, b](Pack& pack) {
        // Libraries disagree on complex infinities, which the contract leaves to them.
        const bool is_tame = is_complex(a) && !is_exact(row.operation, a);
        const sdk::Value x = pack.load(a, is_tame ? Sample::ordinary : Sample::first);
        const sdk::Value y =
            row.arity == 1 ? sdk::Value{0} : pack.load(b, is_tame ? Sample::small : Sample::second);
        const ElementType type = row.result_type(is_integer(b) ? b : a);
        pack.store(pack.add(static_cast<unsigned>(row.operation), type, {x, y}),
                   tolerance_of(row, type == part_type(a) ? a : type));
      }};
}

std::vector<Case> cases_of(const Kit& kit, ElementType type) {
  std::vector<Case> cases;
  for (const sdk::ElementwiseInfo& row : sdk::elementwise_table) {
    if (row.accepts(type)) cases.push_back(row_case(row, type, type));
    if (row.accepts_wide(type, ElementType::f64) && kit.has(ElementType::f64)) {
      cases.push_back(row_case(row, type, ElementType::f64));
      cases.push_back(row_case(row, ElementType::f64, type));
    }
  }
  for (const ElementType to : kit.types()) {
    if (is_complex(type) && !is_complex(to)) continue;
    cases.push_back({path("map/cast", type, to), [type, to](Pack& pack) {
                       pack.store(pack.add(AP_OP_CAST, to, {pack.load(type, Sample::first)}));
                     }});
  }
  return cases;
}

}  // namespace

void check_elementwise(Kit& kit) {
  const std::uint64_t points =
      std::min<std::uint64_t>(special_pairs + 412, kit.settings.max_points);
  std::vector<Scene> scenes{{Layout::contiguous, {points}}, {Layout::reversed, {3}}};
  for (const Layout layout : layouts) {
    if (kit.settings.full) scenes.push_back({layout, {67, 19}});
  }
  for (const ElementType type : kit.types()) run_packed(kit, cases_of(kit, type), scenes);
}

}  // namespace arrayport::conformance
