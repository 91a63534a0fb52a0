#include "program/lengths.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "arrayport/sdk/program.hpp"

namespace arrayport::cpu {
namespace {

template <class T>
bool suits_squares(const ap_scalar& scalar, T reach) {
  const T value = sdk::from_scalar<T>(scalar);
  return value > 1 / reach && value < reach && std::fma(value, value, -(value * value)) == 0;
}

template <class T, bool Greatest>
void square_of_bound(const Step& step, const Tile& tile) {
  constexpr T direction = Greatest ? std::numeric_limits<T>::infinity() : 0;
  const T bound = *lanes_of<T>(tile, step.in[0]);
  T square = bound * bound;
  while (std::sqrt(std::nextafter(square, direction)) == bound) {
    square = std::nextafter(square, direction);
  }
  std::fill_n(lanes_of<T>(tile, step.out[0]), block_lanes, square);
}

}  // namespace

bool suit_squares(std::span<const LengthBound> bounds, const ap_scalar* scalars) {
  return std::all_of(bounds.begin(), bounds.end(), [&](const LengthBound& bound) {
    return bound.type == ElementType::f32 ? suits_squares(scalars[bound.slot], 0x1p45F)
                                          : suits_squares(scalars[bound.slot], 0x1p450);
  });
}

StepFunction find_square_of_bound(ElementType type, bool greatest) {
  if (type == ElementType::f32) {
    return greatest ? square_of_bound<float, true> : square_of_bound<float, false>;
  }
  return greatest ? square_of_bound<double, true> : square_of_bound<double, false>;
}

}  // namespace arrayport::cpu
