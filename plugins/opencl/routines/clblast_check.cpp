// CLBlast tunes its kernels for each card, and on some cards they have given wrong products.
#include <random>
#include <vector>

#include "routines/clblast.hpp"

namespace arrayport::opencl {
namespace {

// No two sides are equal, and none is a whole number of tiles.
ProductSize trial_size(std::uint64_t side) { return {side + 37, side - 21, side + 5}; }

// Freivalds's test: C x must be A (B x). Each element is -1, 0 or 1, so that every sum is exact.
template <class Real>
bool multiplies_exactly(const Tools& tools, ElementType type, const ProductSize& size) {
  Method parts;
  parts.reserve(type, clblast_workspace(tools.queue, type, size));
  std::array views{parts.reserve(type, size.m, size.k), parts.reserve(type, size.k, size.n),
                   parts.reserve(type, size.n),         parts.reserve(type, size.m, size.n),
                   parts.reserve(type, size.k),         parts.reserve(type, size.m)};
  const auto buffer = tools.queue.alloc(parts.device.size());
  tools.queue.clear(*buffer);
  for (Matrices& view : views) view.buffer = buffer.get();
  const auto& [a, b, x, c, bx, difference] = views;

  std::minstd_rand random;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same trial on every run
  for (const Matrices& input : {a, b, x}) {
    std::vector<Real> values(input.packed_bytes() / sizeof(Real));
    for (Real& value : values) value = static_cast<Real>(random() % 3) - 1;
    tools.queue.write(*buffer, input.byte_offset(), values.data(), input.packed_bytes());
  }
  clblast_multiply(tools.queue, a, b, c, Update::assign, buffer.get());
  tools.kernels.multiply(b, x, bx, Update::assign);
  tools.kernels.multiply(a, bx, difference, Update::assign);
  tools.kernels.multiply(c, x, difference, Update::subtract);
  std::vector<Real> left(difference.packed_bytes() / sizeof(Real));
  tools.queue.read(*buffer, difference.byte_offset(), left.data(), difference.packed_bytes());
  return left == std::vector<Real>(left.size());
}

}  // namespace

void require_sound_clblast(const Tools& tools, ElementType type, bool copies_operands) {
  const std::pair kernel(type, copies_operands);
  if (!tools.clblast_is_sound.contains(kernel)) {
    std::uint64_t side = 64;
    while (copies_operands && clblast_workspace(tools.queue, type, trial_size(side)) == 0)
      side += 64;
    const bool is_sound = part_type(type) == ElementType::f32
                              ? multiplies_exactly<float>(tools, type, trial_size(side))
                              : multiplies_exactly<double>(tools, type, trial_size(side));
    tools.clblast_is_sound.emplace(kernel, is_sound);
  }
  if (!tools.clblast_is_sound.at(kernel)) {
    throw Error(ErrorCode::unsupported,
                "CLBlast gives wrong products on this device; install version 1.6.3 or later");
  }
}

}  // namespace arrayport::opencl
