#include "arrayport/kernels/panels.hpp"

#include <algorithm>
#include <utility>

#include "pipeline.hpp"

namespace arrayport::kernels {
namespace {

// Each team reads every team's report, so more would spend longer on that than on their rows.
constexpr std::int64_t most_panel_teams = 128;

}  // namespace

Panels::Panels(MatrixKernels& kernels, Method& method, const sdk::Routine& routine)
    : kernels_(kernels),
      reports_(method.reserve(routine.type, width + 1, most_panel_teams + 1, 2)),
      reported_rows_(method.reserve(ElementType::i32, most_panel_teams)),
      swaps_(method.reserve(ElementType::i32, width)) {
  // A member's last step may pass the last row.
  if (!std::in_range<std::int32_t>(routine.m + Pipeline::team_size))
    throw Error(ErrorCode::unsupported, "a panel cannot have ", routine.m, " rows");
}

Matrices Panels::at(const Matrices& a, std::int64_t first) {
  const Matrices rest = a.from(first, first);
  return rest.block(0, 0, rest.rows, std::min({width, rest.rows, rest.columns}));
}

void Panels::lu(const Call& call, const Matrices& a, std::int64_t first, const Matrices& order,
                const Matrices& info) const {
  const Matrices panel = at(a, first);
  const Matrices swaps = call.scratch(swaps_).packed(panel.columns, 1);
  factor_columns("routines/lu_panel", call, panel,
                 {call.scratch(reported_rows_), swaps, order.from(first, 0), info}, first);
  for (const Matrices& beside :
       {a.block(first, 0, panel.rows, first), a.from(first, first + panel.columns)}) {
    if (beside.columns == 0) continue;
    kernels_.launch("routines/swap_rows", a.type, beside.columns, {beside, swaps}, {});
  }
}

void Panels::qr(const Call& call, const Matrices& panel, const Matrices& triangle) const {
  factor_columns("routines/qr_panel", call, panel, {triangle});
}

void Panels::factor_columns(std::string_view kernel, const Call& call, const Matrices& panel,
                            const std::vector<Matrices>& results, std::int64_t first) const {
  const std::int64_t run =
      std::max<std::int64_t>({width, kernels_.run(), divide_up(panel.rows, most_panel_teams)});
  const std::int64_t teams = divide_up(panel.rows, run);
  std::vector operands{panel, call.scratch(reports_).page(0), call.scratch(reports_).page(1)};
  operands.insert(operands.end(), results.begin(), results.end());
  for (std::int64_t column = -1; column < panel.columns; ++column) {
    kernels_.launch(kernel, panel.type, teams, operands, {run, teams, column, first},
                    kernels_.team_in_place());
    std::swap(operands[1], operands[2]);
  }
}

}  // namespace arrayport::kernels
