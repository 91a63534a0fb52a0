// BLAS and LAPACK by element type, on column-major host memory.
//
// A LAPACK function returns `info`. Where it takes `work` and `lwork`, an `lwork` of -1 asks for
// the size, which `work_size` does.
#pragma once

#include <cblas.h>

#include <cmath>
#include <complex>
#include <cstdint>
#include <limits>

// NOLINTBEGIN(readability-identifier-naming): LAPACK's header asks for these names.
#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
// NOLINTEND(readability-identifier-naming)
#include <lapack.h>

#include "arrayport/element_type.hpp"

namespace arrayport::lapack {

using Int = lapack_int;

template <class T>
using Real = decltype(std::real(T{}));
template <class T>
inline constexpr bool is_real = std::is_same_v<T, Real<T>>;

// Calls `function` with a zero of the C++ type that a floating `type` stands for.
template <class Function>
decltype(auto) with_floating(ElementType type, const Function& function) {
  switch (type) {
    case ElementType::f32: return function(float{});
    case ElementType::f64: return function(double{});
    case ElementType::complex_f32: return function(std::complex<float>{});
    default: return function(std::complex<double>{});
  }
}

// `query(work, lwork)` calls one function. Single precision rounds the answer, so this rounds up.
template <class T, class Query>
std::int64_t work_size(const Query& query) {
  T answer{};
  query(&answer, -1);
  const double size = std::real(answer) * (1.0 + std::numeric_limits<Real<T>>::epsilon());
  return static_cast<std::int64_t>(std::ceil(std::min(size, 0x1p62)));
}

// Picks among the four routines of a family. Each is a macro, and the complex ones may differ.
#define AP_REAL_CALL(prefix, name, ...)   \
  if constexpr (std::is_same_v<T, float>) \
    prefix##s##name(__VA_ARGS__);         \
  else if constexpr (is_real<T>)          \
  prefix##d##name(__VA_ARGS__)
#define AP_COMPLEX_CALL(prefix, name, ...)              \
  if constexpr (std::is_same_v<T, std::complex<float>>) \
    prefix##c##name(__VA_ARGS__);                       \
  else if constexpr (!is_real<T>)                       \
  prefix##z##name(__VA_ARGS__)
#define AP_CALL(prefix, name, ...)         \
  AP_REAL_CALL(prefix, name, __VA_ARGS__); \
  AP_COMPLEX_CALL(prefix, name, __VA_ARGS__)

// CBLAS takes real scalars by value, and complex ones by address.
template <class T>
auto scalar(const T& value) {
  if constexpr (is_real<T>) {
    return value;
  } else {
    return &value;
  }
}

template <class T>
void gemm(CBLAS_TRANSPOSE turn_a, CBLAS_TRANSPOSE turn_b, Int m, Int n, Int k, T alpha, const T* a,
          Int lda, const T* b, Int ldb, T beta, T* c, Int ldc) {
  AP_CALL(cblas_, gemm, CblasColMajor, turn_a, turn_b, m, n, k, scalar(alpha), a, lda, b, ldb,
          scalar(beta), c, ldc);
}

// OpenBLAS's complex product of a matrix with a vector loads one element too many, a whole step
// past the vector's last. So `gemv` and `trsv` may read one element past `x`, and `gesdd`, whose
// vectors are rows, one column past `a` and `vt`. Their callers must leave that memory readable.
template <class T>
inline constexpr bool reads_past_vectors = !is_real<T>;

// y = A x, where `a` is stored as m x n.
template <class T>
void gemv(CBLAS_TRANSPOSE turn, Int m, Int n, const T* a, Int lda, const T* x, Int step, T* y) {
  const T one{1};
  const T zero{0};
  // A longer step could leave that memory, so the last column then goes by itself.
  const Int first = reads_past_vectors<T> && turn == CblasNoTrans && step > 1 ? n - 1 : n;
  AP_CALL(cblas_, gemv, CblasColMajor, turn, m, first, scalar(one), a, lda, x, step, scalar(zero),
          y, 1);
  if (first == n) return;
  const auto last = static_cast<std::int64_t>(first);
  gemm(CblasNoTrans, CblasNoTrans, m, 1, 1, one, a + last * lda, lda, x + last * step, 1,
       first > 0 ? one : zero, y, m);
}

// The upper triangle of A A' or A' A, where ' also conjugates.
template <class T>
void herk(CBLAS_TRANSPOSE turn, Int n, Int k, const T* a, Int lda, T* c) {
  AP_REAL_CALL(cblas_, syrk, CblasColMajor, CblasUpper, turn, n, k, 1, a, lda, 0, c, n);
  AP_COMPLEX_CALL(cblas_, herk, CblasColMajor, CblasUpper, turn, n, k, 1, a, lda, 0, c, n);
}

template <class T>
void trsm(CBLAS_UPLO triangle, CBLAS_TRANSPOSE turn, CBLAS_DIAG diagonal, Int m, Int n, const T* a,
          Int lda, T* b, Int ldb) {
  const T one{1};
  AP_CALL(cblas_, trsm, CblasColMajor, CblasLeft, triangle, turn, diagonal, m, n, scalar(one), a,
          lda, b, ldb);
}

template <class T>
void trsv(CBLAS_UPLO triangle, CBLAS_TRANSPOSE turn, CBLAS_DIAG diagonal, Int m, const T* a,
          Int lda, T* x) {
  AP_CALL(cblas_, trsv, CblasColMajor, triangle, turn, diagonal, m, a, lda, x, 1);
}

template <class T>
Int getrf(Int m, Int n, T* a, Int lda, Int* swaps) {
  Int info = 0;
  AP_CALL(LAPACK_, getrf, &m, &n, a, &lda, swaps, &info);
  return info;
}

template <class T>
Int potrf(char triangle, Int n, T* a, Int lda) {
  Int info = 0;
  AP_CALL(LAPACK_, potrf, &triangle, &n, a, &lda, &info);
  return info;
}

template <class T>
Int geqrf(Int m, Int n, T* a, Int lda, T* tau, T* work, Int lwork) {
  Int info = 0;
  AP_CALL(LAPACK_, geqrf, &m, &n, a, &lda, tau, work, &lwork, &info);
  return info;
}

// `rwork` holds 2 n.
template <class T>
Int geqp3(Int m, Int n, T* a, Int* order, T* tau, T* work, Int lwork,
          [[maybe_unused]] Real<T>* rwork) {
  Int info = 0;
  AP_REAL_CALL(LAPACK_, geqp3, &m, &n, a, &m, order, tau, work, &lwork, &info);
  AP_COMPLEX_CALL(LAPACK_, geqp3, &m, &n, a, &m, order, tau, work, &lwork, rwork, &info);
  return info;
}

template <class T>
Int ungqr(Int m, Int n, Int k, T* a, Int lda, const T* tau, T* work, Int lwork) {
  Int info = 0;
  AP_REAL_CALL(LAPACK_, orgqr, &m, &n, &k, a, &lda, tau, work, &lwork, &info);
  AP_COMPLEX_CALL(LAPACK_, ungqr, &m, &n, &k, a, &lda, tau, work, &lwork, &info);
  return info;
}

// m >= n. `iwork` holds 8 n, and `rwork` holds max(7 n, 5 n n + 5 n, 2 m n + 2 n n + n).
template <class T>
Int gesdd(char job, Int m, Int n, T* a, Real<T>* s, T* u, T* vt, T* work, Int lwork,
          [[maybe_unused]] Real<T>* rwork, Int* iwork) {
  Int info = 0;
  AP_REAL_CALL(LAPACK_, gesdd, &job, &m, &n, a, &m, s, u, &m, vt, &n, work, &lwork, iwork, &info);
  AP_COMPLEX_CALL(LAPACK_, gesdd, &job, &m, &n, a, &m, s, u, &m, vt, &n, work, &lwork, rwork, iwork,
                  &info);
  return info;
}

// Reads the lower triangle. `rwork` holds 1 + 5 n + 2 n n, and `iwork` holds 3 + 5 n.
template <class T>
Int heevd(char job, Int n, T* a, Real<T>* values, T* work, Int lwork,
          [[maybe_unused]] Real<T>* rwork, [[maybe_unused]] Int lrwork, Int* iwork) {
  Int info = 0;
  const Int liwork = 3 + 5 * n;
  AP_REAL_CALL(LAPACK_, syevd, &job, "L", &n, a, &n, values, work, &lwork, iwork, &liwork, &info);
  AP_COMPLEX_CALL(LAPACK_, heevd, &job, "L", &n, a, &n, values, work, &lwork, rwork, &lrwork, iwork,
                  &liwork, &info);
  return info;
}

// Right eigenvectors, if `job` is 'V'. `rwork` holds 2 n.
template <class T>
Int geev(char job, Int n, T* a, std::complex<Real<T>>* values, T* vectors, T* work, Int lwork,
         Real<T>* rwork) {
  Int info = 0;
  AP_REAL_CALL(LAPACK_, geev, "N", &job, &n, a, &n, rwork, rwork + n, nullptr, &n, vectors, &n,
               work, &lwork, &info);
  AP_COMPLEX_CALL(LAPACK_, geev, "N", &job, &n, a, &n, values, nullptr, &n, vectors, &n, work,
                  &lwork, rwork, &info);
  for (Int k = 0; k < n && is_real<T> && lwork >= 0; ++k) values[k] = {rwork[k], rwork[n + k]};
  return info;
}

#undef AP_CALL
#undef AP_COMPLEX_CALL
#undef AP_REAL_CALL

}  // namespace arrayport::lapack
