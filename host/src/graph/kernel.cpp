#include "graph/kernel.hpp"

#include <algorithm>
#include <utility>

namespace arrayport::graph {

Kernel::Kernel(Extents extents, std::size_t reduced_rank, const Box& box)
    : extents_(std::move(extents)), reduced_rank_(reduced_rank) {
  if (extents_.empty()) extents_.push_back(1);
  for (const auto& step : box) std::visit([this](const auto& known) { refine(known); }, step);
}

template <class Step>
void Kernel::refine(const Step& step) {
  if (step.axis < reduced_rank_) ++reduced_rank_;  // a reduced axis is split, but never narrowed
  step.apply(extents_);
  for (Access& known : accesses_) step.apply(known);
  box_.emplace_back(step);
}

Kernel::AccessId Kernel::intern(Access access) {
  const auto found = std::find(accesses_.begin(), accesses_.end(), access);
  const auto id = static_cast<AccessId>(found - accesses_.begin());
  if (found == accesses_.end()) accesses_.push_back(std::move(access));
  return id;
}

Kernel::AccessId Kernel::part_of(Access access) {
  if (access.strides.empty()) access.strides.push_back(0);
  for (const auto& step : box_) std::visit([&](const auto& known) { known.apply(access); }, step);
  return intern(std::move(access));
}

std::optional<Kernel::AccessId> Kernel::through(AccessId access, const Strided& map) {
  for (;;) {
    const auto step = compose(extents_, accesses_[access], map);
    if (const auto* result = std::get_if<Access>(&step)) return intern(*result);
    const auto* split = std::get_if<Split>(&step);
    if (split == nullptr) return std::nullopt;
    // Surplus axes are run one point at a time, which reduced ones cannot be.
    if (split->axis < reduced_rank_ && reduced_rank_ + 1 == AP_MAX_RANK) return std::nullopt;
    refine(*split);
  }
}

sdk::Value Kernel::scalar(ElementType type, ap_scalar value) {
  scalars_.push_back(value);
  return code_.add(AP_OP_SCALAR, type);
}

sdk::Value Kernel::with_operand(unsigned opcode, ElementType type,
                                std::initializer_list<sdk::Value> args, device::Data* data,
                                AccessId access, std::int64_t shift) {
  bindings_.push_back({data, access, shift, 0});
  return code_.add(opcode, type, args);
}

sdk::Value Kernel::gather(ElementType type, sdk::Value index, device::Data* data,
                          std::int64_t offset, Extent length) {
  bindings_.push_back({data, still(), offset, length});
  return code_.add(AP_OP_GATHER, type, {index});
}

void Kernel::flag(sdk::Value condition) {
  if (flag_slot_) {
    code_.add_at(*flag_slot_, AP_OP_FLAG, ElementType::logical, {condition});
    return;
  }
  flag_slot_ = static_cast<unsigned>(bindings_.size());
  with_operand(AP_OP_FLAG, ElementType::logical, {condition}, nullptr, still());
}

void Kernel::launch(device::Devices& devices, device::Data* flag) const {
  boost::container::small_vector<device::Operand, 8> operands;
  for (const Binding& binding : bindings_) {
    const Access& access = accesses_[binding.access];
    operands.push_back(
        {binding.data, access.offset + binding.shift, span_of(access.strides), binding.length});
  }
  if (flag_slot_) operands[*flag_slot_].data = flag;
  device::launch(
      devices, {program(), span_of(extents_), reduced_rank_, span_of(operands), span_of(scalars_)});
}

}  // namespace arrayport::graph
