#include "routines/fourier_tables.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace arrayport::cpu {
namespace {

// The largest odd one comes last, where a stage has no twiddles.
std::vector<std::int64_t> radices_of(std::int64_t length) {
  std::vector<std::int64_t> radices;
  while (length % 2 == 0) {
    const bool would_leave_two = length % 16 == 0 && length % 32 != 0;
    radices.push_back(length % 8 == 0 && !would_leave_two ? 8 : length % 4 == 0 ? 4 : 2);
    length /= radices.back();
  }
  for (std::int64_t factor = 3; length > 1; factor += 2) {
    for (; length % factor == 0; length /= factor) radices.push_back(factor);
  }
  return radices;
}

// Appends exp(2 pi i k / n), which is exact at each quarter of a turn.
template <class T>
void add_root(std::vector<T>& table, std::int64_t k, std::int64_t n) {
  const long double angle = 2 * std::numbers::pi_v<long double> * static_cast<long double>(k % n) /
                            static_cast<long double>(n);
  for (const long double part : {std::cos(angle), std::sin(angle)}) {
    table.push_back(static_cast<T>(4 * k % n == 0 ? std::round(part) : part));
  }
}

}  // namespace

bool has_fourier_plan(std::int64_t length) {
  constexpr std::int64_t longest = 4096;
  return length > 1 && length <= longest &&
         std::ranges::max(radices_of(length)) <= max_fourier_radix;
}

template <class T>
FourierTables<T>::FourierTables(std::int64_t length, bool is_inverse) {
  const std::vector<std::int64_t> radices = radices_of(length);
  factors_.reserve(2 * radices.size());
  for (std::int64_t span = length; const std::int64_t radix : radices) {
    span /= radix;
    std::vector<T>& twiddles = factors_.emplace_back();
    for (std::int64_t j = 0; j < span; ++j) {
      for (std::int64_t q = 1; q < radix; ++q) add_root(twiddles, -j * q, radix * span);
    }
    std::vector<T>& roots = factors_.emplace_back();
    for (std::int64_t k = 1; 2 * k < radix; ++k) {
      for (std::int64_t j = 1; 2 * j < radix; ++j) add_root(roots, k * j, radix);
    }
    stages_.push_back({radix, span, twiddles.data(), roots.data()});
  }
  // The inverse transform is the forward one, read at the negative frequencies.
  for (std::int64_t k = 0; k < length; ++k) {
    std::int64_t place = 0;
    for (std::int64_t digits = is_inverse ? (length - k) % length : k;
         const auto& stage : stages_) {
      place += digits % stage.radix * stage.span;
      digits /= stage.radix;
    }
    places_.push_back(static_cast<std::int32_t>(place));
  }
  for (std::int64_t k = 0; 2 * k <= length; ++k) add_root(half_twiddles_, -k, 2 * length);
}

template <class T>
FourierPlan<T> FourierTables<T>::plan() const {
  return {static_cast<std::int64_t>(places_.size()), stages_.data(),
          stages_.data() + stages_.size(), places_.data(), half_twiddles_.data()};
}

template class FourierTables<float>;
template class FourierTables<double>;

}  // namespace arrayport::cpu
