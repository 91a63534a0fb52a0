// The complex forms that the C++ library lacks, or that Octave defines otherwise.
#pragma once

#include <cmath>
#include <complex>
#include <numbers>

#include "arrayport/reference/forms.hpp"

namespace arrayport::reference {

template <Complex T>
bool isnan(T a) {
  return std::isnan(a.real()) || std::isnan(a.imag());
}

template <Complex T>
bool isinf(T a) {
  return std::isinf(a.real()) || std::isinf(a.imag());
}

template <Complex T>
bool isfinite(T a) {
  return std::isfinite(a.real()) && std::isfinite(a.imag());
}

template <Complex T>
T conj(T a) {
  return std::conj(a);
}

template <Complex T>
T floor(T a) {
  return {std::floor(a.real()), std::floor(a.imag())};
}

template <Complex T>
T ceil(T a) {
  return {std::ceil(a.real()), std::ceil(a.imag())};
}

template <Complex T>
T round(T a) {
  return {std::round(a.real()), std::round(a.imag())};
}

template <Complex T>
T fix(T a) {
  return {std::trunc(a.real()), std::trunc(a.imag())};
}

template <Complex T>
T sign(T a) {
  const auto length = std::abs(a);
  return length == 0 ? T{} : a / length;
}

// A whole exponent multiplies, so that a square of whole numbers is exact.
template <Complex T>
T power(T a, T b) {
  if (b.imag() != 0) return std::pow(a, b);
  if (b.real() != std::trunc(b.real()) || !(std::abs(b.real()) < 0x1p31))
    return std::pow(a, b.real());
  auto bits = static_cast<std::uint32_t>(std::abs(b.real()));
  T result = (bits & 1U) != 0 ? a : T{1};
  while ((bits >>= 1U) != 0) {
    a *= a;
    if ((bits & 1U) != 0) result *= a;
  }
  return b.real() < 0 ? T{1} / result : result;
}

// On the real axis, where a negative real argument leads, these are as exact as the real forms.
template <Complex T>
T log2(T a) {
  const T value = std::log(a) / std::numbers::ln2_v<typename T::value_type>;
  return {a.imag() == 0 ? std::log2(std::abs(a.real())) : value.real(), value.imag()};
}

template <Complex T>
T log10(T a) {
  const T value = std::log10(a);
  return {a.imag() == 0 ? std::log10(std::abs(a.real())) : value.real(), value.imag()};
}

template <Complex T>
T expm1(T a) {
  using Part = typename T::value_type;
  if (!(std::abs(a) < 1)) return std::exp(a) - Part{1};
  const Part growth = std::expm1(a.real());
  const Part half_sine = std::sin(a.imag() / 2);
  const Part cosm1 = -2 * half_sine * half_sine;
  return {growth * cosm1 + growth + cosm1, (growth + 1) * std::sin(a.imag())};
}

template <Complex T>
T log1p(T a) {
  const auto x = a.real();
  const auto y = a.imag();
  if (!(std::abs(x) < 0.5 && std::abs(y) < 0.5)) return std::log(T{1} + a);
  const auto excess = 2 * x + x * x + y * y;  // |1 + a|^2 - 1
  return {std::log1p(excess / (1 + std::sqrt(1 + excess))), std::atan2(y, 1 + x)};
}

// On the real axis past 1, Octave takes the other side of the cut of asin and acos.
template <Complex T>
T across_cut(T a, T result) {
  return a.imag() == 0 && a.real() > 1 ? std::conj(result) : result;
}

template <Complex T>
T asin(T a) {
  return across_cut(a, std::asin(a));
}

template <Complex T>
T acos(T a) {
  return across_cut(a, std::acos(a));
}

}  // namespace arrayport::reference
