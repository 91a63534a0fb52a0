#include "array/calls/routine_call.hpp"

#include <array>
#include <memory>
#include <variant>

#include "array/core/observe.hpp"
#include "array/layout/region.hpp"
#include "device/launch.hpp"

namespace arrayport {
namespace {

// The leading dimension of rows x columns with these strides, if it has one.
std::optional<std::int64_t> leading_of(Extent rows, Extent columns, std::int64_t down,
                                       std::int64_t across) {
  if (rows > 1 && down != 1) return std::nullopt;
  if (columns == 1) return static_cast<std::int64_t>(rows);
  return std::cmp_greater_equal(across, rows) ? std::optional(across) : std::nullopt;
}

}  // namespace

PageOperand pages_in_place(const Array& x, Turns turns) {
  const Extent rows = x.extent(0);
  const Extent columns = x.extent(1);
  const Extents extents{rows, columns, x.count() / (rows * columns)};
  Access access{0, {1, static_cast<std::int64_t>(rows), static_cast<std::int64_t>(rows * columns)}};
  bool is_conjugated = false;
  PageOperand deepest = x;

  for (graph::Node* node = &node_of(x); !node->is_stored();) {
    if (node->kind == graph::Kind::apply && node->opcode == AP_OP_conj) {
      is_conjugated ^= is_complex(node->type);
    } else if (node->kind == graph::Kind::view &&
               (node->input[0]->is_stored() || node->input[0]->count() <= node->count() ||
                node->input[0]->opcode == AP_OP_conj)) {
      const auto composed = compose(extents, access, *node->map);
      if (!std::holds_alternative<Access>(composed)) break;
      access = std::get<Access>(composed);
    } else {
      break;
    }
    node = node->input[0];

    const std::int64_t down = access.strides[0];
    const std::int64_t across = access.strides[1];
    const std::int64_t page_stride = extents[2] > 1 ? access.strides[2] : 0;
    const auto straight = is_conjugated ? std::nullopt : leading_of(rows, columns, down, across);
    const auto turned =
        turns == Turns::allowed ? leading_of(columns, rows, across, down) : std::nullopt;
    const bool is_worth_storing = node->is_stored() || node->count() <= x.count();
    if (page_stride < 0 || !(straight || turned) || !is_worth_storing) continue;
    deepest = hold(x, node);
    deepest.offset = access.offset;
    deepest.leading = straight ? *straight : *turned;
    deepest.page_stride = page_stride;
    deepest.is_transposed = !straight;
    deepest.is_conjugated = is_conjugated;
  }
  return deepest;
}

Array blank(const Array& peer, ElementType type, const Shape& shape) {
  return Assembly(peer, type, shape).finish();
}

Array private_copy(const Array& x) {
  Assembly copy(x, type_of(x), x.shape());
  copy.write(corner_of(x.shape(), x.shape()), x);
  return std::move(copy).finish();
}

void launch(const sdk::Routine& routine, std::initializer_list<PageOperand> operands) {
  constexpr std::size_t most_operands = 5;
  for (const PageOperand& operand : operands) {
    if (operand.base) place_of(*operand.base);  // storing one may move another
  }
  std::array<std::array<std::int64_t, 3>, most_operands> strides{};
  std::array<device::Operand, most_operands> placed{};
  for (std::size_t slot = 0; slot < operands.size(); ++slot) {
    const PageOperand& operand = operands.begin()[slot];
    const sdk::RoutineOperand page = routine.operand(slot);
    if (!page.is_present()) continue;
    const bool is_packed = operand.leading == 0;
    strides.at(slot) = {1, is_packed ? static_cast<std::int64_t>(page.rows) : operand.leading,
                        is_packed ? static_cast<std::int64_t>(page.count()) : operand.page_stride};
    const auto [data, offset] = place_of(operand.base.value());
    placed.at(slot) = {&data, offset + operand.offset, strides.at(slot)};
  }
  device::launch(graph_of(*operands.begin()->base).devices,
                 {routine, {&routine.pages, 1}, 0, {placed.data(), operands.size()}, {}});
}

}  // namespace arrayport
