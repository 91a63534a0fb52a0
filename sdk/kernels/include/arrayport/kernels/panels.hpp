// The panels of a blocked LU or QR, factored on the device with no wait. A panel is a block of one
// page, with at most `width` columns and at least as many rows.
#pragma once

#include <cstdint>

#include "arrayport/kernels/method.hpp"

namespace arrayport::kernels {

class Panels {
 public:
  static constexpr std::int64_t width = 64;

  // Reserves its workspace in `method`. Throws `unsupported` if the rows do not fit in 32 bits.
  Panels(MatrixKernels& kernels, Method& method, const sdk::Routine& routine);

  // Factors the panel of `a` whose corner is element (first, first), and makes its swaps in the
  // other columns too. `order` and `info` are those of lu/1, as the earlier panels left them.
  void lu(const Call& call, const Matrices& a, std::int64_t first, const Matrices& order,
          const Matrices& info) const;

  // Leaves R, and below it V. The panel's reflections together are I - V T V', for this `triangle`.
  void qr(const Call& call, const Matrices& panel, const Matrices& triangle) const;

  // The panel of `a` whose corner is element (first, first).
  static Matrices at(const Matrices& a, std::int64_t first);

 private:
  void factor_columns(std::string_view kernel, const Call& call, const Matrices& panel,
                      const std::vector<Matrices>& results, std::int64_t first = 0) const;

  MatrixKernels& kernels_;
  Matrices reports_;  // two pages, which take turns to be written and read
  Matrices reported_rows_;
  Matrices swaps_;
};

}  // namespace arrayport::kernels
