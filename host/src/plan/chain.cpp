#include "plan/chain.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "plan/kernel.hpp"

namespace arrayport::plan {
namespace {

// A provider takes up to this many neighbouring results together.
constexpr Extent results_per_task = 256;
constexpr Extent tasks_per_unit = 4;
// Points times instructions. A kernel of passes cannot be sliced, so it has to end soon.
constexpr double most_work = 0x1p32;

const sdk::ProgramBuilder* code_of(const Step& step) {
  return std::get_if<sdk::ProgramBuilder>(&step.operation);
}

bool can_be_pass(const Step& step) {
  const auto is_obstacle = [](const ap_instruction& instruction) {
    return instruction.opcode == AP_OP_LOOP || sdk::folds_into_bins(instruction.opcode) ||
           sdk::is_ordered(instruction.opcode, sdk::type_of(instruction));
  };
  return code_of(step) != nullptr && step.reduced_rank <= 1 && step.extents.size() < AP_MAX_RANK &&
         std::ranges::none_of(sdk::instructions_of(code_of(step)->program()), is_obstacle);
}

// A map in the space of a reduction, whose axes it takes in this order. Those that the order leaves
// out get strides of 0. Nothing unless splitting the map's axes gives just those.
std::optional<Step> in_space(Step map, const Extents& extents, std::span<const std::size_t> order) {
  std::vector<Strides> strides(map.operands.size(), Strides(extents.size(), 0));
  std::size_t own_axis = 0;
  Extent covered = 1;  // of that axis
  for (const std::size_t axis : order) {
    if (own_axis == map.extents.size() || map.extents[own_axis] % (covered * extents[axis]) != 0)
      return std::nullopt;
    for (std::size_t k = 0; k < strides.size(); ++k) {
      const Strides& own = map.operands[k].access.strides;
      if (!own.empty()) strides[k][axis] = own[own_axis] * static_cast<std::int64_t>(covered);
    }
    covered *= extents[axis];
    if (covered == map.extents[own_axis]) std::tie(own_axis, covered) = std::pair(own_axis + 1, 1);
  }
  if (sdk::element_count(span_of(map.extents).subspan(own_axis)) != 1) return std::nullopt;
  for (std::size_t k = 0; k < strides.size(); ++k) map.operands[k].access.strides = strides[k];
  return map;
}

class Chain {
 public:
  Chain(Step reduction, const Plan& plan, const Target& target)
      : step_(std::move(reduction)), plan_(plan), target_(target) {
    const auto moves_by_one = [](const Step::Operand& operand) {
      return !operand.access.strides.empty() && operand.access.strides.front() == 1;
    };
    dense_axis_ =
        step_.extents.size() == 1 || std::ranges::any_of(step_.operands, moves_by_one) ? 0 : 1;
  }

  // Whether the work of one result can go to one compute unit, at less loss than a launch.
  bool keeps_device_busy() const {
    const Extent points = sdk::element_count(span_of(step_.extents));
    const Extent together = dense_axis_ == 0 ? 1 : std::min(step_.extents[1], results_per_task);
    const Extent tasks = points / step_.extents.front() / together;
    if (tasks >= tasks_per_unit * target_.compute_units) return true;
    const double time = target_.costs.traffic(static_cast<double>(points) * sizeof(double));
    return time * target_.compute_units / static_cast<double>(tasks) < target_.costs.launch;
  }

  bool add(const Step& next) {
    if (!can_be_pass(next) || !has_room_for(next)) return false;
    if (next.reduced_rank > 0)
      return next.extents == step_.extents && add_pass(next, AP_AT_EACH_POINT);
    std::vector<std::size_t> order;
    for (std::size_t axis = 1; axis < step_.extents.size(); ++axis) order.push_back(axis);
    if (const auto pass = in_space(next, step_.extents, order))
      return add_pass(*pass, AP_AT_EACH_RESULT);
    order.insert(order.begin() + static_cast<std::ptrdiff_t>(dense_axis_), 0);
    const auto pass = in_space(next, step_.extents, order);
    return pass && add_pass(*pass, AP_AT_EACH_POINT);
  }

  Step finish() && { return std::move(step_); }

 private:
  bool has_room_for(const Step& next) const {
    const Size size = size_of(step_) + size_of(next);
    std::set<Slot> slots;
    for (const Step* step : {&step_, &next}) {
      for (const Step::Operand& operand : step->operands) slots.insert(operand.slot);
    }
    std::uint64_t bytes = 0;
    for (const Buffer& buffer : plan_.buffers) {
      if (slots.contains(buffer.slot)) bytes += buffer.count * arrayport::size_of(buffer.type);
    }
    const auto points = static_cast<double>(sdk::element_count(span_of(step_.extents)));
    return size.fits(target_) && target_.has_ample_room_for(bytes) &&
           points * static_cast<double>(size.instructions) <= most_work;
  }

  static Size size_of(const Step& step) {
    return {code_of(step)->program().instruction_count + 1, step.operands.size(),
            step.scalars.size()};
  }

  // It must read something that the chain wrote, and only where the same point or result wrote it.
  bool add_pass(const Step& pass, unsigned where) {
    bool follows = false;
    for (const Step::Operand& operand : pass.operands) {
      if (!operand.is_array()) continue;
      const Strides& strides = operand.access.strides;
      if (where == AP_AT_EACH_POINT && !strides.empty() && std::abs(strides[dense_axis_]) > 1)
        return false;
      for (const Step::Operand& earlier : step_.operands) {
        if (earlier.slot != operand.slot || !earlier.is_written()) continue;
        if (operand.role != sdk::Role::load || operand.access != earlier.access) return false;
        follows = true;
      }
    }
    if (!follows) return false;

    auto& code = std::get<sdk::ProgramBuilder>(step_.operation);
    code.add_at(where, AP_OP_BARRIER, ElementType::logical);
    const auto instructions = sdk::instructions_of(code_of(pass)->program());
    code.append(instructions, {0, instructions.size(), false}, [&](bool is_scalar, unsigned slot) {
      is_scalar ? step_.scalars.push_back(pass.scalars[slot])
                : step_.operands.push_back(pass.operands[slot]);
    });
    const double points =
        where == AP_AT_EACH_POINT ? 1 : 1 / static_cast<double>(step_.extents.front());
    for (const auto& [origin, weight] : pass.shares)
      step_.shares.push_back({origin, weight * points});
    return true;
  }

  Step step_;
  const Plan& plan_;
  const Target& target_;
  std::size_t dense_axis_;  // along which its memory lies: the reduced one, or the first kept one
};

}  // namespace

Plan chain_passes(Plan plan, const Target& target) {
  // A device that declines something would send a longer kernel to the CPU provider.
  if (!target.declined.empty()) return plan;
  std::vector<Step> steps;
  for (auto next = plan.steps.begin(); next != plan.steps.end();) {
    if (next->reduced_rank == 0 || !can_be_pass(*next)) {
      steps.push_back(std::move(*next++));
      continue;
    }
    Chain chain(std::move(*next++), plan, target);
    while (next != plan.steps.end() && chain.keeps_device_busy() && chain.add(*next)) ++next;
    steps.push_back(std::move(chain).finish());
  }
  plan.steps = std::move(steps);
  return plan;
}

}  // namespace arrayport::plan
