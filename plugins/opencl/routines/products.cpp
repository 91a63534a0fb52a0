#include "routines/products.hpp"

#include <algorithm>

#include "routines/clblast.hpp"

namespace arrayport::opencl {

Products::Products(const Tools& tools, Method& method, ElementType type,
                   std::initializer_list<ProductSize> bounds)
    : tools_(tools) {
  std::int64_t elements = 0;
  for (const ProductSize& size : bounds) {
    if (size.m == 0 || size.n == 0) continue;
    if (size.is_large()) {
      const std::int64_t copies = clblast_workspace(tools.queue, type, size);
      require_sound_clblast(tools, type, false);
      if (copies > 0) require_sound_clblast(tools, type, true);
      elements = std::max(elements, copies);
    }
    elements = std::max(elements, tools.kernels.spare_for(size.m * size.n, size.k));
  }
  spare_ = method.reserve(type, elements);
}

kernels::Multiply Products::in(const Call& call) const {
  return [tools = tools_, spare = call.scratch(spare_)](const Matrices& a, const Matrices& b,
                                                        const Matrices& c, Update update) {
    const bool is_large =
        ProductSize{static_cast<std::uint64_t>(c.rows), static_cast<std::uint64_t>(c.columns),
                    static_cast<std::uint64_t>(a.columns)}
            .is_large();
    if (!is_large || !suit_clblast(a, b, c)) return tools.kernels.multiply(a, b, c, update, spare);
    for (std::int64_t page = 0; page < c.pages; ++page) {
      clblast_multiply(tools.queue, a.page(page), b.page(page), c.page(page), update, spare.buffer);
    }
  };
}

}  // namespace arrayport::opencl
