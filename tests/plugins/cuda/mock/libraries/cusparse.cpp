#include <cusparse.h>

#include "library.hpp"

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
using namespace cuda_mock;

struct cusparseContext : Handle {};

struct cusparseSpMatDescr {
  Size rows, columns, entries;
  void *starts, *indices, *values;
  ElementType index_type;
  cudaDataType type;

  Size index(const void* array, Size k) const {
    if (index_type == ElementType::i64) return static_cast<const Size*>(array)[k];
    return static_cast<const std::int32_t*>(array)[k];
  }
};

struct cusparseDnMatDescr {
  Size rows, columns, leading;
  void* values;
  cudaDataType type;
};

struct cusparseDnVecDescr : cusparseDnMatDescr {};

namespace {

using Sparse = cusparseSpMatDescr;
using Dense = cusparseDnMatDescr;

std::size_t bytes_for(bool is_as_it_is, const Sparse& s, const Dense& x, const Dense& y,
                      cudaDataType compute) {
  require(is_as_it_is, "what is modelled");
  REQUIRE(s.columns == x.rows && s.rows == y.rows && x.columns == y.columns);
  REQUIRE(s.type == compute && x.type == compute && y.type == compute);
  return workspace_for(s.rows, y.columns);
}

// Y is read even if beta is 0.
int multiply(const Handle& handle, const void* alpha, const Sparse& s, const Dense& x,
             const void* beta, const Dense& y, void* work, std::size_t bytes) {
  const ElementType type = element_type(s.type);
  require_host(alpha, "alpha");
  require_host(beta, "beta");
  require_device(s.starts, s.rows + 1, s.index_type, "the row offsets");
  require_device(s.indices, s.entries, s.index_type, "the column indices");
  require_device(s.values, s.entries, type, "the values");
  require_matrix(x.values, x.rows, x.columns, x.leading, type, "X");
  require_matrix(y.values, y.rows, y.columns, y.leading, type, "Y");
  REQUIRE(reinterpret_cast<CUdeviceptr>(y.values) % 16 == 0);
  use_workspace(handle, work, bytes, bytes);
  lapack::with_floating(type, [&]<class T>(T) {
    handle.queue([=, scale = *static_cast<const T*>(alpha), kept = *static_cast<const T*>(beta)] {
      REQUIRE(s.index(s.starts, 0) == 0 && s.index(s.starts, s.rows) == s.entries);
      for (Size j = 0; j < y.columns; ++j) {
        const T* column = static_cast<T*>(x.values) + j * x.leading;
        for (Size i = 0; i < y.rows; ++i) {
          T sum{};
          for (Size k = s.index(s.starts, i); k < s.index(s.starts, i + 1); ++k) {
            sum += static_cast<T*>(s.values)[k] * column[s.index(s.indices, k)];
          }
          T& result = static_cast<T*>(y.values)[i + j * y.leading];
          result = scale * sum + kept * result;
        }
      }
    });
  });
  return 0;
}

template <class Descriptor>
int describe(Descriptor** descriptor, const Descriptor& contents) {
  REQUIRE(contents.values != nullptr);
  create(descriptor);
  **descriptor = contents;
  return 0;
}

constexpr auto as_it_is = CUSPARSE_OPERATION_NON_TRANSPOSE;

}  // namespace

#define SPARSE_CALL(...) LIBRARY_CALL(cusparseStatus_t, { __VA_ARGS__; })

cusparseStatus_t cusparseCreate(cusparseHandle_t* handle) { SPARSE_CALL(return create(handle)); }
cusparseStatus_t cusparseDestroy(cusparseHandle_t handle) { SPARSE_CALL(return destroy(handle)); }
cusparseStatus_t cusparseDestroySpMat(cusparseConstSpMatDescr_t s) {
  SPARSE_CALL(return destroy(s));
}
cusparseStatus_t cusparseDestroyDnMat(cusparseConstDnMatDescr_t x) {
  SPARSE_CALL(return destroy(x));
}
cusparseStatus_t cusparseDestroyDnVec(cusparseConstDnVecDescr_t x) {
  SPARSE_CALL(return destroy(x));
}
cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t stream) {
  SPARSE_CALL(handle->stream = stream; return 0);
}

cusparseStatus_t cusparseCreateCsr(cusparseSpMatDescr_t* s, Size rows, Size columns, Size entries,
                                   void* starts, void* indices, void* values,
                                   cusparseIndexType_t start_type, cusparseIndexType_t index_type,
                                   cusparseIndexBase_t base, cudaDataType type) {
  SPARSE_CALL({
    const bool is_wide = index_type == CUSPARSE_INDEX_64I;
    REQUIRE(start_type == index_type && (is_wide || index_type == CUSPARSE_INDEX_32I));
    REQUIRE(entries <= rows * columns && starts != nullptr && indices != nullptr);
    require(base == CUSPARSE_INDEX_BASE_ZERO, "what is modelled");
    return describe(s, {rows, columns, entries, starts, indices, values,
                        is_wide ? ElementType::i64 : ElementType::i32, type});
  });
}

cusparseStatus_t cusparseCreateDnVec(cusparseDnVecDescr_t* x, Size rows, void* values,
                                     cudaDataType type) {
  SPARSE_CALL(return describe(x, {{rows, 1, rows, values, type}}));
}

cusparseStatus_t cusparseCreateDnMat(cusparseDnMatDescr_t* x, Size rows, Size columns, Size leading,
                                     void* values, cudaDataType type, cusparseOrder_t order) {
  SPARSE_CALL({
    require(order == CUSPARSE_ORDER_COL, "what is modelled");
    return describe(x, {rows, columns, leading, values, type});
  });
}

cusparseStatus_t cusparseSpMV_bufferSize(cusparseHandle_t, cusparseOperation_t turn, const void*,
                                         cusparseConstSpMatDescr_t s, cusparseConstDnVecDescr_t x,
                                         const void*, cusparseDnVecDescr_t y, cudaDataType compute,
                                         cusparseSpMVAlg_t, size_t* bytes) {
  SPARSE_CALL(*bytes = bytes_for(turn == as_it_is, *s, *x, *y, compute); return 0);
}

cusparseStatus_t cusparseSpMV(cusparseHandle_t handle, cusparseOperation_t turn, const void* alpha,
                              cusparseConstSpMatDescr_t s, cusparseConstDnVecDescr_t x,
                              const void* beta, cusparseDnVecDescr_t y, cudaDataType compute,
                              cusparseSpMVAlg_t algorithm, void* work) {
  require(algorithm == CUSPARSE_SPMV_CSR_ALG2, "the algorithm that repeats its bits");
  require(s->rows > 1 && s->columns > 1, "more than one row and column, in CUDA 12");
  SPARSE_CALL(return multiply(*handle, alpha, *s, *x, beta, *y, work,
                              bytes_for(turn == as_it_is, *s, *x, *y, compute)));
}

cusparseStatus_t cusparseSpMM_bufferSize(cusparseHandle_t, cusparseOperation_t turn,
                                         cusparseOperation_t turn_x, const void*,
                                         cusparseConstSpMatDescr_t s, cusparseConstDnMatDescr_t x,
                                         const void*, cusparseDnMatDescr_t y, cudaDataType compute,
                                         cusparseSpMMAlg_t, size_t* bytes) {
  SPARSE_CALL(*bytes = bytes_for(turn == as_it_is && turn_x == as_it_is, *s, *x, *y, compute);
              return 0);
}

cusparseStatus_t cusparseSpMM(cusparseHandle_t handle, cusparseOperation_t turn,
                              cusparseOperation_t turn_x, const void* alpha,
                              cusparseConstSpMatDescr_t s, cusparseConstDnMatDescr_t x,
                              const void* beta, cusparseDnMatDescr_t y, cudaDataType compute,
                              cusparseSpMMAlg_t algorithm, void* work) {
  require(algorithm == CUSPARSE_SPMM_CSR_ALG3, "the algorithm that repeats its bits");
  SPARSE_CALL(
      return multiply(*handle, alpha, *s, *x, beta, *y, work,
                      bytes_for(turn == as_it_is && turn_x == as_it_is, *s, *x, *y, compute)));
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
