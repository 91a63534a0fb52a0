// New arrays, on a runtime's selected device. Generated ones take no memory until they are stored.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "arrayport/array.hpp"

namespace arrayport {

// Copies column-major elements.
AP_EXPORT Array upload(const Runtime& runtime, ElementType type, const Shape& shape,
                       std::span<const std::byte> bytes);

template <Element T>
Array upload(const Runtime& runtime, const Shape& shape, std::span<const T> values) {
  return upload(runtime, element_type_of<T>, shape, std::as_bytes(values));
}

// As `upload`, but a provider that computes in host memory reads the bytes where they are. They
// must not change for as long as the host keeps `owner`.
AP_EXPORT Array borrow(const Runtime& runtime, ElementType type, const Shape& shape,
                       std::span<const std::byte> bytes, std::shared_ptr<const void> owner);

// One value throughout; `element` points to one of `type`. It reaches kernels as an argument.
AP_EXPORT Array constant(const Runtime& runtime, ElementType type, const void* element,
                         const Shape& shape = {});

template <Element T>
Array constant(const Runtime& runtime, T value, const Shape& shape = {}) {
  return constant(runtime, element_type_of<T>, &value, shape);
}

AP_EXPORT Array zeros(const Runtime& runtime, ElementType type, const Shape& shape);
AP_EXPORT Array ones(const Runtime& runtime, ElementType type, const Shape& shape);
AP_EXPORT Array eye(const Runtime& runtime, ElementType type, Extent rows, Extent columns);

// An f64 row of first + k * step. It ends on `last`, which rounding may have made differ from that.
struct Range {
  double first;
  double step;
  double last;
  Extent count;
};
AP_EXPORT Array range(const Runtime& runtime, const Range& range);

// `count` evenly spaced values from each element of `first` to that of `last`, one row each.
AP_EXPORT Array linspace(const Array& first, const Array& last, Extent count);

// Draws of f32 or f64. A uniform one is inside (0, 1), and is the same on every provider.
AP_EXPORT Array uniform(const Runtime& runtime, ElementType type, const Shape& shape);
AP_EXPORT Array normal(const Runtime& runtime, ElementType type, const Shape& shape);
// Whole numbers from `low` to `high`, both included, of any real type that holds them.
AP_EXPORT Array random_integers(const Runtime& runtime, ElementType type, const Shape& shape,
                                std::int64_t low, std::int64_t high);

}  // namespace arrayport
