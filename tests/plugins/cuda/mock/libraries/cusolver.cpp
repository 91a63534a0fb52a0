#include <cusolverDn.h>

#include <algorithm>

#include "library.hpp"

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
using namespace cuda_mock;

struct cusolverDnContext : Handle {};
struct cusolverDnParams {};
struct gesvdjInfo {};

namespace {

using enum ElementType;
using lapack::Int;
using lapack::Real;
using Type = cudaDataType;

// LU alone does without host memory, so that both kinds of call are tried.
std::size_t host_bytes_for(Size m) { return 99 + m; }

int give_sizes(Size m, Size n, std::size_t* on_device, std::size_t* on_host,
               bool uses_host = true) {
  REQUIRE(m >= 0 && n >= 0);
  *on_device = workspace_for(m, n);
  *on_host = uses_host ? host_bytes_for(m) : 0;
  return 0;
}

// What every 64-bit call has: A, and the arguments with which it ends.
struct Job {
  const Handle& handle;
  Size m, n;
  Type type;
  void* a;
  Size lda;
  Type compute_type;
  void* on_device;
  std::size_t device_bytes;
  void* on_host;
  std::size_t host_bytes;
  int* info;

  // `work` takes A, and returns info.
  template <class Work>
  int queue(const Work& work, bool uses_host = true) const {
    REQUIRE(compute_type == type);
    require_matrix(a, m, n, lda, element_type(type), "A");
    require(lda == m, "what is modelled");
    require_device(info, 1, i32, "info");
    use_workspace(handle, on_device, device_bytes, workspace_for(m, n));
    if (uses_host) require_host(on_host, "its host workspace");
    REQUIRE(!uses_host || host_bytes >= host_bytes_for(m));
    handle.queue([work, job = *this] {
      std::fill_n(static_cast<char*>(job.on_host), job.host_bytes, '\xFF');
      *job.info = lapack::with_floating(element_type(job.type),
                                        [&]<class T>(T) { return work(static_cast<T*>(job.a)); });
    });
    return 0;
  }
};

char job_of(cusolverEigMode_t mode) { return mode == CUSOLVER_EIG_MODE_VECTOR ? 'V' : 'N'; }

template <class T>
int svd(char job, Int m, Int n, T* a, void* s, void* u, void* vt) {
  std::vector<Real<T>> reals(7 * n + 5 * n * n + 2 * m * n);
  std::vector<Int> integers(8 * n);
  // These have a column to spare: see `reads_past_vectors`.
  std::vector<T> matrix(m * (n + 1));
  std::vector<T> right(n * (n + 1));
  std::copy_n(a, m * n, matrix.begin());
  const int info = with_work<T>([&](T* work, Int lwork) {
    return lapack::gesdd(job, m, n, matrix.data(), static_cast<Real<T>*>(s), static_cast<T*>(u),
                         right.data(), work, lwork, reals.data(), integers.data());
  });
  std::copy_n(matrix.begin(), m * n, a);
  if (job != 'N') std::copy_n(right.begin(), n * n, static_cast<T*>(vt));
  return info;
}

template <class T>
void use_lwork(const Handle& handle, void* work, int lwork, Size m, Size n) {
  use_workspace(handle, work, lwork * sizeof(T), workspace_for(m, n) * sizeof(T));
}

template <class T>
int ungqr(const Handle& handle, int m, int n, int k, void* a, int lda, const void* tau, void* work,
          int lwork, int* info) {
  REQUIRE(m >= n && n >= k && k >= 0);
  require_matrix(a, m, n, lda, arrayport::element_type_of<T>, "A");
  require_device(tau, k, arrayport::element_type_of<T>, "tau");
  require_device(info, 1, i32, "info");
  use_lwork<T>(handle, work, lwork, m, n);
  handle.queue([=] {
    *info = with_work<T>([&](T* spare, Int size) {
      return lapack::ungqr(m, n, k, static_cast<T*>(a), lda, static_cast<const T*>(tau), spare,
                           size);
    });
  });
  return 0;
}

template <class T>
int potrf_on_pages(const Handle& handle, cublasFillMode_t triangle, int n, const void* a, int lda,
                   int* info, int count) {
  require(triangle == CUBLAS_FILL_MODE_LOWER, "what is modelled");
  require_device(info, count, i32, "info");
  queue_on_pages(handle, arrayport::element_type_of<T>, {{a, n, n, lda}}, count,
                 [=](void* const* pages, Size page) {
                   info[page] = lapack::potrf('L', n, static_cast<T*>(pages[0]), lda);
                 });
  return 0;
}

// U and V are whole, and are written even when no vectors are asked for.
template <class T>
int gesvdj(const Handle& handle, int m, int n, void* a, int lda, void* s, void* u, int ldu, void* v,
           int ldv, void* work, int lwork, int* info, gesvdjInfo_t settings, Size pages) {
  constexpr ElementType type = arrayport::element_type_of<T>;
  REQUIRE(m <= 32 && n <= 32 && pages > 0 && settings != nullptr);
  require(m >= n && lda == m && ldu == m && ldv == n, "what is modelled");
  require_device(a, m * n * pages, type, "A");
  require_device(s, n * pages, part_type(type), "S");
  require_device(u, m * m * pages, type, "U");
  require_device(v, n * n * pages, type, "V");
  require_device(info, pages, i32, "info");
  use_lwork<T>(handle, work, lwork, m * n, pages);
  handle.queue([=] {
    std::vector<T> vt(n * n);
    for (Size page = 0; page < pages; ++page) {
      info[page] =
          svd('A', m, n, static_cast<T*>(a) + page * m * n, static_cast<Real<T>*>(s) + page * n,
              static_cast<T*>(u) + page * m * m, vt.data());
      for (int k = 0; k < n * n; ++k) {
        T value = vt[k / n + k % n * n];
        if constexpr (!lapack::is_real<T>) value = conj(value);
        static_cast<T*>(v)[page * n * n + k] = value;
      }
      if (page % 16 == 1) {  // Jacobi's method need not converge
        info[page] = n + 1;
        static_cast<Real<T>*>(s)[page * n] = 0;
      }
    }
  });
  return 0;
}

}  // namespace

#define SOLVER_CALL(...) LIBRARY_CALL(cusolverStatus_t, { __VA_ARGS__; })
#define HEAD cusolverDnHandle_t handle, cusolverDnParams_t
#define QUERY_HEAD cusolverDnHandle_t, cusolverDnParams_t
#define QUERY_TAIL Type, size_t *on_device, size_t *on_host
#define TAIL \
  Type compute, void *on_device, size_t device_bytes, void *on_host, size_t host_bytes, int *info
#define JOB(m, n) \
  Job { *handle, m, n, type, a, lda, compute, on_device, device_bytes, on_host, host_bytes, info }

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t* handle) {
  SOLVER_CALL(return create(handle));
}
cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle) {
  SOLVER_CALL(return destroy(handle));
}
cusolverStatus_t cusolverDnCreateParams(cusolverDnParams_t* p) { SOLVER_CALL(return create(p)); }
cusolverStatus_t cusolverDnDestroyParams(cusolverDnParams_t p) { SOLVER_CALL(return destroy(p)); }
cusolverStatus_t cusolverDnCreateGesvdjInfo(gesvdjInfo_t* p) { SOLVER_CALL(return create(p)); }
cusolverStatus_t cusolverDnDestroyGesvdjInfo(gesvdjInfo_t p) { SOLVER_CALL(return destroy(p)); }
cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream) {
  SOLVER_CALL(handle->stream = stream; return 0);
}

cusolverStatus_t cusolverDnXgetrf_bufferSize(QUERY_HEAD, Size m, Size n, Type, const void*, Size,
                                             QUERY_TAIL) {
  SOLVER_CALL(return give_sizes(m, n, on_device, on_host, false));
}
cusolverStatus_t cusolverDnXgetrf(HEAD, Size m, Size n, Type type, void* a, Size lda, Size* swaps,
                                  TAIL) {
  SOLVER_CALL({
    require_device(swaps, std::min(m, n), i64, "ipiv");
    const auto work = [=](auto* elements) {
      std::vector<Int> narrow(std::min(m, n));
      const Int status = lapack::getrf(m, n, elements, lda, narrow.data());
      std::copy(narrow.begin(), narrow.end(), swaps);
      return status;
    };
    return JOB(m, n).queue(work, false);
  });
}

cusolverStatus_t cusolverDnXpotrf_bufferSize(QUERY_HEAD, cublasFillMode_t, Size n, Type,
                                             const void*, Size, QUERY_TAIL) {
  SOLVER_CALL(return give_sizes(n, n, on_device, on_host));
}
cusolverStatus_t cusolverDnXpotrf(HEAD, cublasFillMode_t triangle, Size n, Type type, void* a,
                                  Size lda, TAIL) {
  SOLVER_CALL(return JOB(n, n).queue([=](auto* elements) {
    return lapack::potrf(triangle == CUBLAS_FILL_MODE_LOWER ? 'L' : 'U', n, elements, lda);
  }));
}

cusolverStatus_t cusolverDnXgeqrf_bufferSize(QUERY_HEAD, Size m, Size n, Type, const void*, Size,
                                             Type, const void*, QUERY_TAIL) {
  SOLVER_CALL(return give_sizes(m, n, on_device, on_host));
}
cusolverStatus_t cusolverDnXgeqrf(HEAD, Size m, Size n, Type type, void* a, Size lda, Type tau_type,
                                  void* tau, TAIL) {
  SOLVER_CALL({
    REQUIRE(tau_type == type);
    require_device(tau, std::min(m, n), element_type(type), "tau");
    return JOB(m, n).queue([=]<class T>(T* elements) {
      return with_work<T>([&](T* work, Int lwork) {
        return lapack::geqrf(m, n, elements, lda, static_cast<T*>(tau), work, lwork);
      });
    });
  });
}

cusolverStatus_t cusolverDnXgesvd_bufferSize(QUERY_HEAD, signed char, signed char, Size m, Size n,
                                             Type, const void*, Size, Type, const void*, Type,
                                             const void*, Size, Type, const void*, Size,
                                             QUERY_TAIL) {
  SOLVER_CALL(return give_sizes(m, n, on_device, on_host));
}
cusolverStatus_t cusolverDnXgesvd(HEAD, signed char job, signed char job_vt, Size m, Size n,
                                  Type type, void* a, Size lda, Type s_type, void* s, Type u_type,
                                  void* u, Size ldu, Type vt_type, void* vt, Size ldvt, TAIL) {
  SOLVER_CALL({
    const ElementType element = element_type(type);
    REQUIRE(m >= n && ldu >= m && ldvt >= n);
    REQUIRE(element_type(s_type) == part_type(element) && u_type == type && vt_type == type);
    REQUIRE(job == 'N' || job == 'S' || job == 'A');
    require(job_vt == job && ldu == m && ldvt == n, "what is modelled");
    require_device(s, n, part_type(element), "S");
    if (job != 'N') require_matrix(u, m, job == 'A' ? m : n, ldu, element, "U");
    if (job != 'N') require_matrix(vt, n, n, ldvt, element, "VT");
    return JOB(m, n).queue([=](auto* elements) { return svd(job, m, n, elements, s, u, vt); });
  });
}

cusolverStatus_t cusolverDnXsyevd_bufferSize(QUERY_HEAD, cusolverEigMode_t, cublasFillMode_t,
                                             Size n, Type, const void*, Size, Type, const void*,
                                             QUERY_TAIL) {
  SOLVER_CALL(return give_sizes(n, n, on_device, on_host));
}
cusolverStatus_t cusolverDnXsyevd(HEAD, cusolverEigMode_t mode, cublasFillMode_t triangle, Size n,
                                  Type type, void* a, Size lda, Type w_type, void* w, TAIL) {
  SOLVER_CALL({
    REQUIRE(element_type(w_type) == part_type(element_type(type)));
    require(triangle == CUBLAS_FILL_MODE_LOWER, "what is modelled");
    require_device(w, n, element_type(w_type), "W");
    return JOB(n, n).queue([=]<class T>(T* elements) {
      std::vector<Real<T>> reals(1 + 5 * n + 2 * n * n);
      std::vector<Int> integers(3 + 5 * n);
      return with_work<T>([&](T* work, Int lwork) {
        return lapack::heevd(job_of(mode), n, elements, static_cast<Real<T>*>(w), work, lwork,
                             reals.data(), reals.size(), integers.data());
      });
    });
  });
}

#if CUSOLVER_VERSION >= 11701
cusolverStatus_t cusolverDnXgeev_bufferSize(QUERY_HEAD, cusolverEigMode_t, cusolverEigMode_t,
                                            Size n, Type, const void*, Size, Type, const void*,
                                            Type, const void*, Size, Type, const void*, Size,
                                            QUERY_TAIL) {
  SOLVER_CALL(return give_sizes(n, n, on_device, on_host));
}
cusolverStatus_t cusolverDnXgeev(HEAD, cusolverEigMode_t left, cusolverEigMode_t right, Size n,
                                 Type type, void* a, Size lda, Type w_type, void* w, Type vl_type,
                                 void*, Size ldvl, Type vr_type, void* vr, Size ldvr, TAIL) {
  SOLVER_CALL({
    const ElementType element = element_type(type);
    REQUIRE(left == CUSOLVER_EIG_MODE_NOVECTOR && ldvl >= 1 && vl_type == type && vr_type == type);
    require(element_type(w_type) == complex_type(element) && ldvr == n, "what is modelled");
    require_device(w, n, complex_type(element), "W");
    if (job_of(right) == 'V') require_matrix(vr, n, n, ldvr, element, "VR");
    return JOB(n, n).queue([=]<class T>(T* elements) {
      std::vector<Real<T>> reals(2 * n);
      return with_work<T>([&](T* work, Int lwork) {
        return lapack::geev(job_of(right), n, elements, static_cast<std::complex<Real<T>>*>(w),
                            static_cast<T*>(vr), work, lwork, reals.data());
      });
    });
  });
}
#endif

#define SOLVERS_FOR_TYPE(X, gqr, Given, T)                                                        \
  cusolverStatus_t cusolverDn##X##gqr##_bufferSize(cusolverDnHandle_t, int m, int n, int,         \
                                                   const Given*, int, const Given*, int* lwork) { \
    SOLVER_CALL(*lwork = workspace_for(m, n); return 0);                                          \
  }                                                                                               \
  cusolverStatus_t cusolverDn##X##gqr(cusolverDnHandle_t handle, int m, int n, int k, Given* a,   \
                                      int lda, const Given* tau, Given* work, int lwork,          \
                                      int* info) {                                                \
    SOLVER_CALL(return ungqr<T>(*handle, m, n, k, a, lda, tau, work, lwork, info));               \
  }                                                                                               \
  cusolverStatus_t cusolverDn##X##potrfBatched(cusolverDnHandle_t handle,                         \
                                               cublasFillMode_t triangle, int n, Given** a,       \
                                               int lda, int* info, int pages) {                   \
    SOLVER_CALL(return potrf_on_pages<T>(*handle, triangle, n, a, lda, info, pages));             \
  }                                                                                               \
  cusolverStatus_t cusolverDn##X##gesvdjBatched_bufferSize(                                       \
      cusolverDnHandle_t, cusolverEigMode_t, int m, int n, const Given*, int, const Real<T>*,     \
      const Given*, int, const Given*, int, int* lwork, gesvdjInfo_t, int pages) {                \
    SOLVER_CALL(*lwork = workspace_for(m * n, pages); return 0);                                  \
  }                                                                                               \
  cusolverStatus_t cusolverDn##X##gesvdjBatched(                                                  \
      cusolverDnHandle_t handle, cusolverEigMode_t, int m, int n, Given* a, int lda, Real<T>* s,  \
      Given* u, int ldu, Given* v, int ldv, Given* work, int lwork, int* info,                    \
      gesvdjInfo_t settings, int pages) {                                                         \
    SOLVER_CALL(return gesvdj<T>(*handle, m, n, a, lda, s, u, ldu, v, ldv, work, lwork, info,     \
                                 settings, pages));                                               \
  }
SOLVERS_FOR_TYPE(S, orgqr, float, float)
SOLVERS_FOR_TYPE(D, orgqr, double, double)
SOLVERS_FOR_TYPE(C, ungqr, cuComplex, std::complex<float>)
SOLVERS_FOR_TYPE(Z, ungqr, cuDoubleComplex, std::complex<double>)
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
