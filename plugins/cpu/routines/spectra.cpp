// Singular values and eigenvalues.
#include <algorithm>

#include "routines/routines.hpp"

namespace arrayport::cpu {
namespace {

using lapack::Int;
using sdk::lwork_bytes;
using sdk::Routine;

template <class T>
struct Work {
  T* work;
  Int lwork;
  lapack::Real<T>* rwork;
  Int* iwork;
  T* spare = nullptr;  // for the driver's own use
};

// `driver(page, work)` calls LAPACK. It is first given no page, to ask for `lwork`.
template <class T, class Driver>
Solver drive(const Routine& routine, int threads, std::int64_t reals, std::int64_t integers,
             const Driver& driver, std::int64_t spare = 0) {
  const Int lwork = narrow(routine, lapack::work_size<T>([&](T* answer, Int ask) {
                             lapack::Real<T> real_answer{};
                             Int integer_answer = 0;
                             driver(nullptr, Work<T>{answer, ask, &real_answer, &integer_answer});
                           }));
  sdk::WorkspaceLayout layout;
  const std::uint64_t work_at = layout.add(lwork_bytes(lwork, routine.type));
  const std::uint64_t rwork_at = layout.add(lwork_bytes(reals, part_type(routine.type)));
  const std::uint64_t iwork_at = layout.add(lwork_bytes(integers, ElementType::i32));
  const std::uint64_t spare_at = layout.add(lwork_bytes(spare, routine.type));
  return page_by_page(routine, threads, layout.size(), [=](const Page& page) {
    page.info() = std::abs(driver(
        &page, Work<T>{page.scratch<T>(work_at), lwork, page.scratch<lapack::Real<T>>(rwork_at),
                       page.scratch<Int>(iwork_at), page.scratch<T>(spare_at)}));
  });
}

template <class T>
T* data_of(const Page* page, std::size_t slot) {
  return page != nullptr ? page->data<T>(slot) : nullptr;
}

}  // namespace

Solver find_svd(const Routine& routine, int threads) {
  const std::int64_t m = narrow(routine, routine.m);
  const std::int64_t n = narrow(routine, routine.n);
  const char job = routine.k == 0 ? 'N' : routine.k == routine.n ? 'S' : 'A';
  const std::int64_t reals = job == 'N' ? 7 * n : n * std::max(5 * n + 7, 2 * m + 2 * n + 1);
  if (job != 'N') narrow(routine, 5 * n * n + 7 * n + m);  // or the library's own sums would wrap
  return lapack::with_floating(routine.type, [&]<class T>(T) {
    // Where the library reads past A and V', it gets copies that have a column to spare.
    constexpr bool copies = lapack::reads_past_vectors<T>;
    const std::int64_t a_room = m * (n + 1);
    const std::int64_t vt_count = job == 'N' ? 0 : n * n;
    const auto driver = [=](const Page* page, const Work<T>& scratch) {
      const bool is_copied = copies && page != nullptr;
      T* a = is_copied ? scratch.spare : data_of<T>(page, 0);
      T* vt = is_copied ? scratch.spare + a_room : data_of<T>(page, 3);
      if (is_copied) std::copy_n(page->data<T>(0), m * n, a);
      const Int info =
          lapack::gesdd(job, m, n, a, data_of<lapack::Real<T>>(page, 1), data_of<T>(page, 2), vt,
                        scratch.work, scratch.lwork, scratch.rwork, scratch.iwork);
      if (is_copied) std::copy_n(vt, vt_count, page->data<T>(3));
      return info;
    };
    return drive<T>(routine, threads, lapack::is_real<T> ? 0 : reals, 8 * n, driver,
                    copies ? a_room + vt_count + n : 0);
  });
}

Solver find_hermitian_eigen(const Routine& routine, int threads) {
  const std::int64_t m = narrow(routine, routine.m);
  const char job = routine.has(AP_VECTORS) ? 'V' : 'N';
  const Int reals = narrow(routine, job == 'V' ? 1 + 6 * m + 2 * m * m : m);
  return lapack::with_floating(routine.type, [&]<class T>(T) {
    return drive<T>(routine, threads, lapack::is_real<T> ? 0 : reals, 3 + 5 * m,
                    [=](const Page* page, const Work<T>& scratch) {
                      return lapack::heevd(job, m, data_of<T>(page, 0),
                                           data_of<lapack::Real<T>>(page, 1), scratch.work,
                                           scratch.lwork, scratch.rwork, reals, scratch.iwork);
                    });
  });
}

Solver find_eigen(const Routine& routine, int threads) {
  const std::int64_t m = narrow(routine, routine.m);
  const char job = routine.has(AP_VECTORS) ? 'V' : 'N';
  return lapack::with_floating(routine.type, [&]<class T>(T) {
    return drive<T>(routine, threads, 2 * m, 0, [=](const Page* page, const Work<T>& scratch) {
      return lapack::geev(job, m, data_of<T>(page, 0),
                          data_of<std::complex<lapack::Real<T>>>(page, 1), data_of<T>(page, 2),
                          scratch.work, scratch.lwork, scratch.rwork);
    });
  });
}

}  // namespace arrayport::cpu
