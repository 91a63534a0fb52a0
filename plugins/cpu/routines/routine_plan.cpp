#include <array>
#include <utility>

#include "routines/routines.hpp"
#include "routines/serial_blas.hpp"

namespace arrayport::cpu {
namespace {

// Up to here the library works on one thread.
constexpr double small_page_multiplications = 64 * 64 * 64;

// In the order of sdk::RoutineKind.
constexpr std::array finders{
    find_product, find_triangular_solve, find_solve, find_lu,  find_cholesky,      find_qr,
    find_svd,     find_hermitian_eigen,  find_eigen, find_fft, find_sparse_product};

class RoutinePlan final : public Plan {
 public:
  RoutinePlan(const sdk::Routine& routine, Solver solver)
      : routine_(routine), solver_(std::move(solver)) {}

  void run(Context& context, const ap_arguments& arguments) const override {
    sdk::check_arguments(routine_, arguments, [&](std::size_t slot) {
      const Buffer& buffer = sdk::buffer_of<Buffer>(arguments.operands[slot]);
      if (buffer.is_borrowed() && routine_.operand(slot).is_written()) {
        throw Error(ErrorCode::invalid, routine_.operand(slot).name,
                    ": it is written, but its buffer is imported");
      }
      return buffer.size();
    });
    const auto workspace = context.workspace.acquire(solver_.workspace_bytes);
    solver_.run({arguments, 0, workspace.buffer != nullptr ? workspace.buffer->data() : nullptr});
  }

 private:
  sdk::Routine routine_;
  Solver solver_;
};

}  // namespace

#ifndef AP_HAS_FFTW
Solver find_fft(const sdk::Routine& /*routine*/, int /*threads*/) {
  throw Error(ErrorCode::unsupported, "fft: this provider was built without FFTW");
}
#endif

Solver page_by_page(const sdk::Routine& routine, int threads, std::uint64_t scratch_bytes,
                    std::function<void(const Page&)> body) {
  const auto or_m = [&](std::uint64_t size) {
    return static_cast<double>(size > 0 ? size : routine.m);
  };
  const double work = or_m(routine.m) * or_m(routine.n) * or_m(routine.k);
  const auto pages = static_cast<std::int64_t>(routine.pages);
  const bool shares_pages = pages > 1 && work <= small_page_multiplications;
  const int team = shares_pages ? threads_for(work * static_cast<double>(pages), threads) : 1;
  return {[=, body = std::move(body)](const Page& first) {
            parallel_for(team, pages, [&](std::int64_t index) {
              const int thread = team > 1 ? omp_get_thread_num() : 0;
              body({first.arguments, index, first.workspace + thread * scratch_bytes});
            });
          },
          sdk::checked_product("workspace", scratch_bytes, team)};
}

std::unique_ptr<Plan> prepare_routine(const Context& context, const sdk::Routine& routine,
                                      ap_workspace_sizes& sizes) {
  using enum sdk::RoutineKind;
  const bool calls_blas = routine.kind != fft && routine.kind != sparse_product;
  const int threads = calls_blas ? blas_callers(context.options.threads) : context.options.threads;
  Solver solver = finders.at(static_cast<std::size_t>(routine.kind))(routine, threads);
  sizes.device_bytes = static_cast<std::int64_t>(solver.workspace_bytes);
  return std::make_unique<RoutinePlan>(routine, std::move(solver));
}

}  // namespace arrayport::cpu
