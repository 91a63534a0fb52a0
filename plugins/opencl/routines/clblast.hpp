// CLBlast's product. The library is loaded on first use, so the provider starts without it.
#pragma once

#include "routines/routines.hpp"

namespace arrayport::opencl {

struct ProductSize {
  std::uint64_t m, n, k;

  // CLBlast takes seconds to compile, and gains nothing on small or thin matrices.
  bool is_large() const {
    return std::min({m, n, k}) >= 16 && static_cast<double>(m) * n * k >= 1 << 24;
  }
};

// Tries one of CLBlast's two kernels against ours, once, and throws `unsupported` if it is wrong.
void require_sound_clblast(const Tools& tools, ElementType type, bool copies_operands);

// In elements, for any product up to that size. Throws `unsupported` if CLBlast cannot do them.
std::int64_t clblast_workspace(Queue& queue, ElementType type, const ProductSize& size);

// Its kernels count in `int`, and it has flags for only some views.
inline bool suit_clblast(const Matrices& a, const Matrices& b, const Matrices& c) {
  const auto suits = [](const Matrices& x) {
    const Matrices end = x.page(x.pages - 1).from(x.rows - 1, x.columns - 1);
    return (x.is_transposed || !x.is_conjugated) && std::max(end.offset, x.leading()) < INT32_MAX;
  };
  return suits(a) && suits(b) && suits(c) && !c.is_transposed;
}

// On one page.
void clblast_multiply(Queue& queue, const Matrices& a, const Matrices& b, const Matrices& c,
                      Update update, kernels::Buffer* workspace);

}  // namespace arrayport::opencl
