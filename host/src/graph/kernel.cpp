#include "graph/kernel.hpp"

#include <algorithm>
#include <utility>

namespace arrayport::graph {

Kernel::Kernel(Extents extents, std::size_t reduced_rank)
    : extents_(std::move(extents)), reduced_rank_(reduced_rank) {
  if (extents_.empty()) extents_.push_back(1);
}

Kernel::AccessId Kernel::intern(const Access& access) {
  Access padded = access;
  padded.strides.resize(extents_.size(), 0);
  const auto found = std::find(accesses_.begin(), accesses_.end(), padded);
  const auto id = static_cast<AccessId>(found - accesses_.begin());
  if (found == accesses_.end()) accesses_.push_back(std::move(padded));
  return id;
}

Kernel::AccessId Kernel::in_order(std::size_t first_axis) {
  Access access{0, Strides(extents_.size(), 0)};
  std::int64_t stride = 1;
  for (std::size_t axis = first_axis; axis < extents_.size(); ++axis) {
    if (extents_[axis] > 1) access.strides[axis] = stride;
    stride *= static_cast<std::int64_t>(extents_[axis]);
  }
  return intern(access);
}

std::optional<Kernel::AccessId> Kernel::through(AccessId access, const Strided& map) {
  for (;;) {
    const auto step = compose(extents_, accesses_[access], map);
    if (const auto* result = std::get_if<Access>(&step)) return intern(*result);
    const auto* split = std::get_if<Split>(&step);
    if (split == nullptr) return std::nullopt;
    if (split->axis < reduced_rank_) {
      // Surplus axes are run one point at a time, which reduced ones cannot be.
      if (reduced_rank_ + 1 == AP_MAX_RANK) return std::nullopt;
      ++reduced_rank_;
    }
    split->apply(extents_);
    for (Access& known : accesses_) split->apply(known);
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
