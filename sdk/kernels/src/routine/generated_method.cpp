#include <algorithm>

#include "arrayport/kernels/method.hpp"

namespace arrayport::kernels {
namespace {

using sdk::Routine;
using sdk::RoutineKind;

// Enough to fill a GPU, and a bound on the workspace.
constexpr std::int64_t pages_at_once = 1 << 15;

void add_solve(Method& method, MatrixKernels& kernels, const Routine& routine) {
  const std::int64_t m = routine.m;
  const std::int64_t batch = std::min<std::int64_t>(routine.pages, pages_at_once);
  Matrices factors = method.reserve(routine.type, m, m, batch);
  const Matrices order = method.reserve(ElementType::i32, m, 1, batch);
  // Where each work-item has a page, neighbours then touch neighbouring elements.
  if (kernels.is_for_a_gpu() && !kernels.shares_pages_of(m, m)) {
    factors.page_step = 1;
    factors.down = batch;
    factors.across = batch * m;
  }
  method.run = on_pages(batch, [=, &kernels](const Call& call) {
    const Matrices lu = call.scratch(factors).page(0, call[0].pages);
    kernels.copy(call[0], lu);
    kernels.lu(lu, call.scratch(order), call[3]);
    kernels.solve_factored(lu, call.scratch(order), call[1], call[2], call[3]);
  });
}

}  // namespace

std::optional<Method> generated_method(MatrixKernels& kernels, const Routine& routine) {
  Method method;
  switch (routine.kind) {
    case RoutineKind::product: {
      const Matrices spare = method.reserve(
          routine.type, kernels.spare_for(routine.m * routine.n * routine.pages, routine.k));
      method.run = [spare, &kernels](const Call& call) {
        kernels.multiply(call[0], call[1], call[2], Update::assign, call.scratch(spare));
      };
      return method;
    }
    case RoutineKind::triangular_solve:
      method.run = [triangle = triangle_of(routine), &kernels](const Call& call) {
        kernels.solve_triangular(call[0], triangle, call[1]);
      };
      return method;
    case RoutineKind::solve: add_solve(method, kernels, routine); return method;
    case RoutineKind::lu:
      method.run = [&kernels](const Call& call) { kernels.lu(call[0], call[1], call[2]); };
      return method;
    case RoutineKind::cholesky:
      method.run = [&kernels](const Call& call) { kernels.cholesky(call[0], call[1]); };
      return method;
    case RoutineKind::qr: {
      if (routine.has(AP_PIVOT)) return std::nullopt;
      const Matrices scales =
          method.reserve(routine.type, std::min(routine.m, routine.n), 1, routine.pages);
      method.run = [scales, &kernels](const Call& call) {
        kernels.qr(call[0], call[1], call.scratch(scales));
      };
      return method;
    }
    case RoutineKind::sparse_product: {
      const Matrices carries =
          method.reserve(routine.type, kernels.sparse_tiles(routine.m, routine.entries), routine.n);
      method.run = [carries, &kernels](const Call& call) {
        kernels.multiply_sparse(call[0], call[1], call[2], call[3], call[4], call.scratch(carries));
      };
      return method;
    }
    default: return std::nullopt;
  }
}

bool has_small_pages(const MatrixKernels& kernels, const Routine& routine) {
  // A library's call costs about as much as this many steps of one work-item. No display's watchdog
  // minds the longest kernel.
  constexpr double steps_of_a_call = 1 << 14;
  constexpr double most_steps = 1 << 21;
  constexpr double most_gain_of_a_group = 32;
  const double m = routine.m;
  const double n = routine.kind == RoutineKind::cholesky ? m : routine.n;
  // The members of a group each go down a whole column, so it is the columns that they share.
  const double gain = kernels.shares_pages_of(m, n) ? std::min(n, most_gain_of_a_group) : 1;
  const double steps = m * (n + routine.k) * std::min(m, n) / gain;
  return steps <= std::min(steps_of_a_call * routine.pages, most_steps);
}

}  // namespace arrayport::kernels
