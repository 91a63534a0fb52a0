// Each approximated function at its landmarks.
#include "landmarks.hpp"

#include "cases/cases.hpp"
#include "pack.hpp"

namespace arrayport::conformance {
namespace {

std::string problem_at(const Landmark& landmark, const sdk::ElementwiseInfo& row, ElementType type,
                       const Number& result) {
  const std::complex<double> got = widened(result);
  if (got.real() >= landmark.lowest.real() && got.real() <= landmark.highest.real() &&
      got.imag() >= landmark.lowest.imag() && got.imag() <= landmark.highest.imag()) {
    return "";
  }
  const std::string arguments =
      text_of(from_complex(landmark.a, type)) +
      (row.arity == 1 ? "" : ", " + text_of(from_complex(landmark.b, type)));
  const std::string lowest = text_of(from_complex(landmark.lowest, result.type));
  const std::string highest = text_of(from_complex(landmark.highest, result.type));
  return std::string(row.name) + '(' + arguments + ") is " + text_of(result) + ", not " +
         (lowest == highest ? lowest : "from " + lowest + " to " + highest);
}

// The points of the scene go through the landmarks again and again.
void visit(Pack& pack, const sdk::ElementwiseInfo& row, ElementType type,
           const std::vector<Landmark>& landmarks) {
  const auto at = [&landmarks](std::uint64_t k) { return landmarks[k % landmarks.size()]; };
  const auto load = [&](std::complex<double> Landmark::*argument) {
    return pack.load(type, [&](std::uint64_t k) { return from_complex(at(k).*argument, type); });
  };
  const sdk::Value a = load(&Landmark::a);
  const sdk::Value b = row.arity == 1 ? sdk::Value{0} : load(&Landmark::b);
  pack.store(pack.add(static_cast<unsigned>(row.operation), row.result_type(type), {a, b}));
  pack.trial.operands.back().judge = [at, &row, type](std::uint64_t k, const Number& result) {
    return problem_at(at(k), row, type, result);
  };
}

}  // namespace

void check_landmarks(Kit& kit) {
  for (const ElementType type : kit.types()) {
    std::vector<Case> cases;
    std::uint64_t points = 0;
    for (const sdk::ElementwiseInfo& row : sdk::elementwise_table) {
      const std::vector<Landmark> landmarks = landmarks_of(row.operation, type);
      if (landmarks.empty()) continue;
      points = std::max<std::uint64_t>(points, landmarks.size());
      cases.push_back({path("map", row.name, type, "landmarks"),
                       [&row, type, landmarks](Pack& pack) { visit(pack, row, type, landmarks); }});
    }
    run_packed(kit, cases, {{Layout::contiguous, {std::min(points, kit.settings.max_points)}}});
  }
}

}  // namespace arrayport::conformance
