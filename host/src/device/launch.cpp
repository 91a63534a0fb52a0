#include "device/launch.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <memory>

namespace arrayport::device {
namespace {

template <class T>
using PerOperand = boost::container::small_vector<T, 8>;

bool is_written(sdk::Role role) {
  return role == sdk::Role::store || role == sdk::Role::fold || role == sdk::Role::flag;
}

// Runs the plan once for each point of the axes that the contract has no room for.
void run_over(Context& context, const Plan& plan, const Launch& work, ap_arguments& arguments,
              std::span<ap_operand> operands, std::size_t rank) {
  if (rank <= AP_MAX_RANK) {
    sdk::check_arguments(plan.signature, arguments,
                         [&](std::size_t slot) { return work.operands[slot].data->size(); });
    context.run(plan.handle, arguments);
    return;
  }
  const auto advance = [&](std::int64_t steps) {
    for (std::size_t slot = 0; slot < operands.size(); ++slot) {
      const auto strides = work.operands[slot].strides;
      if (!strides.empty()) operands[slot].offset += steps * strides[rank - 1];
    }
  };
  const auto extent = static_cast<std::int64_t>(work.extents[rank - 1]);
  for (std::int64_t k = 0; k < extent; ++k) {
    run_over(context, plan, work, arguments, operands, rank - 1);
    advance(1);
  }
  advance(-extent);
}

void run(Device& device, const Plan& plan, const Launch& work) {
  const std::size_t rank = std::min<std::size_t>(work.extents.size(), AP_MAX_RANK);
  PerOperand<std::shared_ptr<Buffer>> buffers;  // kept, so that none is spilled for the next
  PerOperand<ap_operand> operands;
  for (const Operand& given : work.operands) {
    const sdk::Role role = plan.signature.operands.at(operands.size()).role;
    ap_operand& operand =
        operands.emplace_back(ap_operand{nullptr, given.offset, {}, given.length});
    std::copy_n(given.strides.begin(), std::min(rank, given.strides.size()), operand.strides);
    if (given.data == nullptr) continue;
    buffers.push_back(is_written(role) ? given.data->to_write(device.memory)
                                       : given.data->to_read(device.memory));
    operand.buffer = buffers.back()->handle();
  }
  device.memory.reserve_workspace(plan.workspace_bytes);

  ap_arguments arguments{sizeof arguments,
                         static_cast<std::uint32_t>(rank),
                         static_cast<std::uint32_t>(work.reduced_rank),
                         {},
                         operands.data(),
                         work.scalars.data(),
                         static_cast<std::uint32_t>(operands.size()),
                         static_cast<std::uint32_t>(work.scalars.size())};
  std::copy_n(work.extents.begin(), rank, arguments.extents);
  run_over(device.context, plan, work, arguments, {operands.data(), operands.size()},
           work.extents.size());
}

std::uint64_t bytes_on(const Device& device, const Launch& work) {
  std::uint64_t bytes = 0;
  for (const Operand& operand : work.operands) {
    if (operand.data != nullptr && operand.data->is_on(device.memory))
      bytes += operand.data->size();
  }
  return bytes;
}

}  // namespace

void launch(Devices& devices, const Launch& work) {
  if (devices.ledger().interrupted()) throw Error(ErrorCode::interrupted, "interrupted");
  Device& selected = devices.selected();
  const Plan& plan = selected.plans.find(work.program);
  if (plan.handle != nullptr) return run(selected, plan, work);

  const Fallback fallback{plan.signature.reduces ? "reduce" : "map", plan.why_declined, 1,
                          bytes_on(selected, work)};
  devices.ledger().count_fallback(fallback);
  const Plan& substitute = devices.cpu().plans.find(work.program);
  if (substitute.handle == nullptr) throw Error(ErrorCode::failed, substitute.why_declined);
  run(devices.cpu(), substitute, work);
}

}  // namespace arrayport::device
