// Products and triangular solves, by the 64-bit entry points.
#include <cublas_v2.h>

#include "routines/routines.hpp"
#include "toolkit.hpp"

namespace arrayport::cuda {
namespace {

struct Cublas {
  void* library;
  // NOLINTBEGIN(readability-identifier-naming)
  AP_LOADED(cublasCreate);
  AP_LOADED(cublasDestroy);
  AP_LOADED(cublasSetStream);
  // NOLINTEND(readability-identifier-naming)
  AP_LOADED_FOR_EACH_TYPE(gemm, cublas, gemm_64);
  AP_LOADED_FOR_EACH_TYPE(gemm_on_pages, cublas, gemmStridedBatched_64);
  AP_LOADED_FOR_EACH_TYPE(trsm, cublas, trsm_64);
};

const Cublas& cublas() {
  static const Cublas api{open_library(Library::cublas)};
  return api;
}

// By default it reads scalars from the host, and keeps every bit of single precision.
cublasHandle_t handle_for(const Tools& tools) {
  const Cublas& api = cublas();
  return tools.handle(tools.handles.blas, "cublas", CUBLAS_STATUS_ALLOC_FAILED, api.cublasCreate,
                      api.cublasDestroy, api.cublasSetStream);
}

cublasOperation_t turn_of(const Matrices& a) {
  if (!a.is_transposed) return CUBLAS_OP_N;
  return a.is_conjugated ? CUBLAS_OP_C : CUBLAS_OP_T;
}

}  // namespace

Method cublas_product(const Tools& tools) {
  Method method;
  method.run = [tools, handle = handle_for(tools)](const Call& call) {
    const Matrices& a = call[0];
    const Matrices& b = call[1];
    const Matrices& c = call[2];
    if (c.pages == 1) {
      return kernels::with_type(cublas().gemm, c.type, [&](auto* gemm) {
        tools.check_running("cublasGemm",
                            gemm(handle, turn_of(a), turn_of(b), c.rows, c.columns, a.columns,
                                 one_of(c.type), address_of(a), a.leading(), address_of(b),
                                 b.leading(), zero_of(c.type), address_of(c), c.leading()));
      });
    }
    kernels::with_type(cublas().gemm_on_pages, c.type, [&](auto* gemm) {
      tools.check_running(
          "cublasGemmStridedBatched",
          gemm(handle, turn_of(a), turn_of(b), c.rows, c.columns, a.columns, one_of(c.type),
               address_of(a), a.leading(), a.page_step, address_of(b), b.leading(), b.page_step,
               zero_of(c.type), address_of(c), c.leading(), c.page_step, c.pages));
    });
  };
  return method;
}

Method cublas_triangular_solve(const Tools& tools, const Routine& routine) {
  const auto stored = routine.has(AP_UPPER) ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
  const auto diagonal = routine.has(AP_UNIT_DIAGONAL) ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT;
  Method method;
  method.run = kernels::on_each_page([=, handle = handle_for(tools)](const Call& call) {
    const Matrices& a = call[0];
    const Matrices& b = call[1];
    kernels::with_type(cublas().trsm, b.type, [&](auto* trsm) {
      tools.check_running("cublasTrsm", trsm(handle, CUBLAS_SIDE_LEFT, stored, turn_of(a), diagonal,
                                             b.rows, b.columns, one_of(b.type), address_of(a),
                                             a.leading(), address_of(b), b.leading()));
    });
  });
  return method;
}

}  // namespace arrayport::cuda
