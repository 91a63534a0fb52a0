// The forms of the elementwise table, as concepts.
#pragma once

#include <complex>
#include <concepts>
#include <cstdint>

namespace arrayport::reference {

template <class T>
concept Integer = std::integral<T> && !std::same_as<T, bool>;

template <class T>
concept Wide = Integer<T> && sizeof(T) == 8;

template <class T>
concept Real = std::floating_point<T>;

template <class T>
concept Complex = std::same_as<T, std::complex<typename T::value_type>>;

template <class T>
concept Floating = Real<T> || Complex<T>;

}  // namespace arrayport::reference
