// Products and solves of many small matrices, with one page in each lane.
#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

#include "every_width.hpp"
#include "routines/lanes.hpp"
#include "routines/routines.hpp"

namespace arrayport::cpu {
namespace {

using sdk::Routine;

// The pages that share the lanes. Lanes past the last page repeat it.
template <class T>
class Group {
 public:
  static constexpr int lanes = Lanes<T>::count;

  Group(const Routine& routine, const Page& first)
      : first_(first), live_(std::min<std::int64_t>(lanes, routine.pages - first.index)) {}

  template <class Element = T>
  std::array<Element*, lanes> pages_of(std::size_t slot) const {
    std::array<Element*, lanes> pages;
    auto* start = first_.data<Element>(slot);
    for (int lane = 0; lane < lanes; ++lane) {
      pages[lane] = start + std::min(lane, live_ - 1) * first_.page_stride(slot);
    }
    return pages;
  }

  // Fills `matrix`, which is rows x columns once it is transposed.
  void load(std::size_t slot, int rows, int columns, Lanes<T>* matrix, bool transposes = false,
            [[maybe_unused]] bool conjugates = false) const {
    const auto pages = pages_of(slot);
    const std::int64_t down = transposes ? first_.leading(slot) : 1;
    const std::int64_t across = transposes ? 1 : first_.leading(slot);
    for (int column = 0; column < columns; ++column) {
      for (int row = 0; row < rows; ++row, ++matrix) {
        for (int lane = 0; lane < lanes; ++lane) {
          T value = pages[lane][row * down + column * across];
          if constexpr (!lapack::is_real<T>) value = conjugates ? std::conj(value) : value;
          matrix->set(lane, value);
        }
      }
    }
  }

 private:
  const Page& first_;
  int live_;
};

template <class T>
void multiply(const Routine& routine, const Page& first) {
  const Group<T> group(routine, first);
  const int m = routine.m;
  const int n = routine.n;
  const int k = routine.k;
  std::array<Lanes<T>, small_product_size * small_product_size> a;
  std::array<Lanes<T>, small_product_size * small_product_size> b;
  group.load(0, m, k, a.data(), routine.has(AP_TRANSPOSE_A), routine.has(AP_CONJUGATE_A));
  group.load(1, k, n, b.data(), routine.has(AP_TRANSPOSE_B), routine.has(AP_CONJUGATE_B));
  const auto c = group.pages_of(2);
  for (int column = 0; column < n; ++column) {
    for (int row = 0; row < m; ++row) {
      Lanes<T> sum{};
      for (int p = 0; p < k; ++p) sum.template add_product<1>(a[row + p * m], b[p + column * k]);
      for (int lane = 0; lane < group.lanes; ++lane) c[lane][row + column * m] = sum.get(lane);
    }
  }
}

// An LU factorisation with partial pivoting in each lane.
template <class T>
class Factors {
 public:
  static constexpr int lanes = Lanes<T>::count;
  using Real = lapack::Real<T>;

  Factors(const Group<T>& group, int order) : m_(order) {
    group.load(0, m_, m_, elements_.data());
    for (auto& rows : rows_) std::iota(rows.begin(), rows.end(), 0);
    for (int step = 0; step < m_; ++step) {
      bring_up_pivots(step);
      for (int row = step + 1; row < m_; ++row) at(row, step).divide(at(step, step));
      for (int column = step + 1; column < m_; ++column) {
        const Lanes<T> above = at(step, column);
        for (int row = step + 1; row < m_; ++row) {
          at(row, column).template add_product<-1>(at(row, step), above);
        }
      }
    }
  }

  void solve(const std::array<T*, lanes>& b, std::int64_t b_offset, const std::array<T*, lanes>& x,
             std::int64_t x_offset) {
    std::array<Lanes<T>, AP_SOLVE_MAX_ORDER> y;
    for (int row = 0; row < m_; ++row) {
      Lanes<T> value;
      for (int lane = 0; lane < lanes; ++lane)
        value.set(lane, b[lane][b_offset + rows_[lane][row]]);
      for (int p = 0; p < row; ++p) value.template add_product<-1>(at(row, p), y[p]);
      y[row] = value;
    }
    for (int row = m_; row-- > 0;) {
      Lanes<T> value = y[row];
      for (int p = row + 1; p < m_; ++p) value.template add_product<-1>(at(row, p), y[p]);
      value.divide(at(row, row));
      y[row] = value;
      for (int lane = 0; lane < lanes; ++lane) x[lane][x_offset + row] = value.get(lane);
    }
  }

  std::int32_t first_tiny_pivot(int lane) {
    Real largest = 0;
    for (int k = 0; k < m_; ++k) largest = std::max(largest, at(k, k).magnitude(lane));
    for (int k = 0; k < m_; ++k) {
      if (at(k, k).magnitude(lane) <= largest * std::numeric_limits<Real>::epsilon()) return k + 1;
    }
    return 0;
  }

 private:
  Lanes<T>& at(int row, int column) { return elements_[row + column * m_]; }

  void bring_up_pivots(int step) {
    std::array<Real, lanes> largest{};
    std::array<Real, lanes> chosen;  // as wide as the values, so that one vector holds them all
    chosen.fill(static_cast<Real>(step));
    for (int row = step; row < m_; ++row) {
      const Lanes<T>& candidate = at(row, step);
#pragma omp simd
      for (int lane = 0; lane < lanes; ++lane) {
        const Real size = candidate.magnitude(lane);
        chosen[lane] = size > largest[lane] ? static_cast<Real>(row) : chosen[lane];
        largest[lane] = size > largest[lane] ? size : largest[lane];
      }
    }
    for (int lane = 0; lane < lanes; ++lane) {
      const int row = static_cast<int>(chosen[lane]);
      if (row == step) continue;
      std::swap(rows_[lane][row], rows_[lane][step]);
      for (int column = 0; column < m_; ++column) {
        const T value = at(row, column).get(lane);
        at(row, column).set(lane, at(step, column).get(lane));
        at(step, column).set(lane, value);
      }
    }
  }

  int m_;
  std::array<std::array<std::uint8_t, AP_SOLVE_MAX_ORDER>, lanes> rows_;
  std::array<Lanes<T>, AP_SOLVE_MAX_ORDER * AP_SOLVE_MAX_ORDER> elements_;
};

template <class T>
void solve(const Routine& routine, const Page& first) {
  const Group<T> group(routine, first);
  Factors<T> factors(group, routine.m);
  const auto b = group.pages_of(1);
  const auto x = group.pages_of(2);
  for (std::uint64_t column = 0; column < routine.n; ++column) {
    factors.solve(b, column * first.leading(1), x, column * routine.m);
  }
  const auto info = group.template pages_of<std::int32_t>(3);
  for (int lane = 0; lane < group.lanes; ++lane) *info[lane] = factors.first_tiny_pivot(lane);
}

void multiply_group(const Routine& routine, const Page& first) {
  with_widest_vectors([&]<int>() {
    lapack::with_floating(routine.type, [&]<class T>(T) { multiply<T>(routine, first); });
  });
}

void solve_group(const Routine& routine, const Page& first) {
  with_widest_vectors([&]<int>() {
    lapack::with_floating(routine.type, [&]<class T>(T) { solve<T>(routine, first); });
  });
}

Solver group_by_group(const Routine& routine, int threads,
                      void (*body)(const Routine&, const Page&)) {
  const std::int64_t lanes = cache_line / size_of(part_type(routine.type));
  const int team = threads_for(
      static_cast<double>(routine.m * routine.m * (routine.n + 4) * routine.pages), threads);
  return {[=](const Page& first) {
    parallel_for(team, divide_up(routine.pages, lanes), [&](std::int64_t group) {
      body(routine, {first.arguments, group * lanes, nullptr});
    });
  }};
}

}  // namespace

Solver find_small_product(const Routine& routine, int threads) {
  return group_by_group(routine, threads, multiply_group);
}

Solver find_solve(const Routine& routine, int threads) {
  return group_by_group(routine, threads, solve_group);
}

}  // namespace arrayport::cpu
