// A length that is compared with a scalar, as in abs(z) <= 2, needs no root. The root never falls
// as the sum of squares rises, so comparing that sum with the right limit gives the same answer.
#pragma once

#include <cstdint>
#include <span>

#include "arrayport/element_type.hpp"
#include "kernels/step.hpp"

namespace arrayport::cpu {

enum class Lengths : std::uint8_t { by_squares, by_roots };

// A scalar that a length is compared with.
struct LengthBound {
  std::uint32_t slot;
  ElementType type;
};

// Squares serve only if each bound is positive, and so far from the ends of the range that no
// square that underflows or overflows is near it. A bound's own square must also be exact, for then
// so are the squares of the sides of every triangle with that very length.
bool suit_squares(std::span<const LengthBound> bounds, const ap_scalar* scalars);

// From a uniform bound, the greatest or else the least number whose rounded root it is.
StepFunction find_square_of_bound(ElementType type, bool greatest);

}  // namespace arrayport::cpu
