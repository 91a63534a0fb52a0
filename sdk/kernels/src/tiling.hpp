// The sizes that a kernel and the code that launches it must agree on. A template has each as a
// variable of the same name.
#pragma once

#include <cstdint>
#include <string>

#include "arrayport/element_type.hpp"
#include "arrayport/kernels/panels.hpp"
#include "text/template.hpp"

namespace arrayport::kernels::tiling {

// What one work-item of a team takes of the team's tile. Wide elements leave room for fewer.
inline constexpr std::uint64_t mask_share = 8;
inline constexpr std::uint64_t sort_share = 8;
inline constexpr std::uint64_t sparse_share = 4;
inline std::uint64_t scan_share(ElementType type) { return size_of(type) > 8 ? 4 : 8; }
inline std::uint64_t convolve_share(ElementType type) { return size_of(type) > 8 ? 2 : 4; }

inline constexpr std::uint64_t first_run = 8;  // of keys, which a lone work-item sorts by counting
inline constexpr std::uint64_t scatter_fan = 64;    // the children of a node in a scatter's tree
inline constexpr std::int64_t product_columns = 4;  // of a tile of a product, on a CPU
inline constexpr std::int64_t fine_roots = 256;  // the length of the finer table of roots of unity

inline Variables variables(ElementType type) {
  using std::to_string;
  return {{"mask_share", to_string(mask_share)},
          {"sort_share", to_string(sort_share)},
          {"sparse_share", to_string(sparse_share)},
          {"scan_share", to_string(scan_share(type))},
          {"convolve_share", to_string(convolve_share(type))},
          {"first_run", to_string(first_run)},
          {"scatter_fan", to_string(scatter_fan)},
          {"product_columns", to_string(product_columns)},
          {"panel_width", to_string(Panels::width)},
          {"fine_roots", to_string(fine_roots)}};
}

}  // namespace arrayport::kernels::tiling
