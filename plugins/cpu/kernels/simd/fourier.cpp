// Brings lines into lanes, transforms them, and takes them out again. It is compiled once for each
// instruction set.
#include <algorithm>

#include "kernels/kernel_set.hpp"
#include "kernels/simd/butterflies.hpp"

namespace arrayport::cpu::AP_SIMD {
namespace {

template <class T>
struct Square {
  // Each round zips the first half of the vectors with the second.
  [[gnu::always_inline]] void transpose() {
#pragma GCC unroll 4
    for (int round = 1; round < side; round *= 2) {
      const Square old = *this;
#pragma GCC unroll 8
      for (int k = 0; k < side / 2; ++k) {
        vectors[2 * k] = zip<0>(old.vectors[k], old.vectors[k + side / 2]);
        vectors[2 * k + 1] = zip<1>(old.vectors[k], old.vectors[k + side / 2]);
      }
    }
  }

  static constexpr int side = width<T>;
  Vector<T> vectors[side];
};

// Up to a vector's width of lines, each `reals` long. Spare lanes repeat the last line, and the
// last square may overlap the one before it, so that no access needs a mask.
template <class T>
struct Lines {
  [[gnu::flatten]] void load_into(const T* from, Vector<T>* to) const {
    for (std::int64_t next = 0; next < reals; next += width<T>) {
      const std::int64_t at = std::min(next, reals - width<T>);
      Square<T> square;
#pragma GCC unroll 16
      for (int k = 0; k < width<T>; ++k) square.vectors[k] = load(from + start_of(k) + at);
      // The next lines, in the order of memory.
      for (int k = 0; k < width<T>; ++k)
        __builtin_prefetch(from + (reals + next + k) * width<T>, 0, 2);
      square.transpose();
#pragma GCC unroll 16
      for (int k = 0; k < width<T>; ++k) to[at + k] = square.vectors[k];
    }
  }

  [[gnu::flatten]] void store_from(T* to, const auto& vector_at) const {
    for (std::int64_t next = 0; next < reals; next += width<T>) {
      const std::int64_t at = std::min(next, reals - width<T>);
      Square<T> square;
#pragma GCC unroll 16
      for (int k = 0; k < width<T>; ++k) square.vectors[k] = vector_at(at, k);
      for (int k = 0; k < width<T>; ++k)
        __builtin_prefetch(to + (reals + next + k) * width<T>, 1, 2);
      square.transpose();
#pragma GCC unroll 16
      for (int k = 0; k < width<T>; ++k) store(to + start_of(k) + at, square.vectors[k]);
    }
  }

  std::int64_t start_of(std::int64_t line) const { return std::min(line, count - 1) * reals; }

  std::int64_t count;
  std::int64_t reals;
};

// The spectrum of 2n reals, from that of the n complex numbers which their pairs make.
template <class T>
[[gnu::flatten]] void split_pairs(const FourierPlan<T>& plan, const Row<T>* pairs,
                                  Row<T>* spectrum) {
  const std::int64_t n = plan.length;
  spectrum[0] = {pairs[0].re + pairs[0].im, Vector<T>{}};
  spectrum[n] = {pairs[0].re - pairs[0].im, Vector<T>{}};
  for (std::int64_t k = 1; 2 * k <= n; ++k) {
    const Row<T> a = pairs[plan.places[k]] * 0.5F;
    const Row<T> b = pairs[plan.places[n - k]].conjugate() * 0.5F;
    const Row<T> odd = (a - b).times(plan.half_twiddles[2 * k], plan.half_twiddles[2 * k + 1]);
    spectrum[k] = (a + b).minus_i_times(odd);
    spectrum[n - k] = (a + b).plus_i_times(odd).conjugate();
  }
}

// The reverse of that, times 2.
template <class T>
[[gnu::flatten]] void merge_pairs(const FourierPlan<T>& plan, const Row<T>* spectrum,
                                  Row<T>* pairs) {
  const std::int64_t n = plan.length;
  pairs[0] = {spectrum[0].re + spectrum[n].re, spectrum[0].re - spectrum[n].re};
  for (std::int64_t k = 1; 2 * k <= n; ++k) {
    const Row<T> a = spectrum[k];
    const Row<T> b = spectrum[n - k].conjugate();
    const Row<T> odd = (a - b).times(plan.half_twiddles[2 * k], -plan.half_twiddles[2 * k + 1]);
    pairs[k] = (a + b).plus_i_times(odd);
    pairs[n - k] = (a + b).minus_i_times(odd).conjugate();
  }
}

template <class T>
void transform_lines(const FourierPlan<T>& plan, LineForm form, const T* input,
                     const Lines<T>& from, T* output, const Lines<T>& to, Row<T>* x) {
  const std::int64_t n = plan.length;
  const std::int32_t* const places = plan.places;
  Row<T>* const spare = x + n;
  Vector<T>* const spare_reals = reinterpret_cast<Vector<T>*>(spare);
  const bool lies_ready = form == LineForm::complex || form == LineForm::from_even_reals;
  from.load_into(input, lies_ready ? reinterpret_cast<Vector<T>*>(x) : spare_reals);
  if (form == LineForm::to_even_reals) {
    merge_pairs(plan, spare, x);
  } else if (form == LineForm::from_odd_reals) {
    for (std::int64_t k = 0; k < n; ++k) x[k] = {spare_reals[k], Vector<T>{}};
  } else if (form == LineForm::to_odd_reals) {
    x[0] = {spare[0].re, Vector<T>{}};
    for (std::int64_t k = 1; 2 * k < n; ++k) x[n - k] = (x[k] = spare[k]).conjugate();
  }

  run_stages<T>(plan.stages, plan.end, x);

  if (form == LineForm::from_even_reals) {
    split_pairs(plan, x, spare);
    to.store_from(output, [=](std::int64_t at, int k) { return spare_reals[at + k]; });
  } else if (form == LineForm::to_odd_reals) {
    to.store_from(output, [=](std::int64_t at, int k) { return x[places[at + k]].re; });
  } else {
    to.store_from(output, [=](std::int64_t at, int k) {
      const Row<T>& row = x[places[at / 2 + k / 2]];
      return k % 2 == 0 ? row.re : row.im;
    });
  }
}

template <class T>
void along(const FourierPlan<T>& plan, LineForm form, const T* input, T* output, std::int64_t lines,
           void* scratch) {
  const std::int64_t n = plan.length;
  const bool is_odd = form == LineForm::from_odd_reals || form == LineForm::to_odd_reals;
  const bool gives_reals = form == LineForm::to_even_reals || form == LineForm::to_odd_reals;
  const std::int64_t signal = is_odd ? n : 2 * n;
  const std::int64_t spectrum = form == LineForm::complex ? signal : signal / 2 * 2 + 2;
  for (std::int64_t first = 0; first < lines; first += width<T>) {
    const Lines<T> from{lines - first, gives_reals ? spectrum : signal};
    const Lines<T> to{lines - first, gives_reals ? signal : spectrum};
    transform_lines(plan, form, input + first * from.reals, from, output + first * to.reals, to,
                    static_cast<Row<T>*>(scratch));
  }
}

template <class T>
Row<T> load_row(const T* from) {
  const Vector<T> a = load(from);
  const Vector<T> b = load(from + width<T>);
  return {unzip<0>(a, b), unzip<1>(a, b)};
}

template <class T>
void store_row(T* to, const Row<T>& row) {
  store(to, zip<0>(row.re, row.im));
  store(to + width<T>, zip<1>(row.re, row.im));
}

// There is at least a vector of lines. The last vector may overlap the one before it, which is safe
// because all are loaded before any is stored.
template <class T>
[[gnu::flatten]] void across(const FourierPlan<T>& plan, T* data, std::int64_t stride,
                             std::int64_t lines, void* scratch) {
  constexpr std::int64_t ahead = 6;
  const std::int64_t n = plan.length;
  const std::int64_t pitch = n + 1;  // so that the vectors' rows fall in different cache sets
  auto* const x = static_cast<Row<T>*>(scratch);
  const auto for_each_row = [&](const auto& visit) {
    for (std::int64_t k = 0; k < n; ++k) {
      const std::int64_t lead = 2 * stride * std::min(ahead, n - 1 - k);
      Row<T>* rows = x;
      for (std::int64_t first = 0; first < lines; first += width<T>, rows += pitch) {
        T* const memory = data + 2 * (k * stride + std::min(first, lines - width<T>));
        __builtin_prefetch(memory + lead);
        __builtin_prefetch(memory + lead + width<T>);
        visit(k, memory, rows);
      }
    }
  };
  for_each_row([](std::int64_t k, const T* memory, Row<T>* rows) { rows[k] = load_row(memory); });
  for (std::int64_t vector = 0; vector * width<T> < lines; ++vector) {
    run_stages<T>(plan.stages, plan.end, x + vector * pitch);
  }
  for_each_row([&](std::int64_t k, T* memory, const Row<T>* rows) {
    store_row(memory, rows[plan.places[k]]);
  });
}

}  // namespace

const FourierKernels<float> fourier_f32{along<float>, across<float>};
const FourierKernels<double> fourier_f64{along<double>, across<double>};

}  // namespace arrayport::cpu::AP_SIMD
