#include "transfer.hpp"

#include <algorithm>
#include <array>

#include "arrayport/sdk/program_builder.hpp"

namespace arrayport::conformance {
namespace {

ElementType narrowest_type(const Device& device) {
  using enum ElementType;
  for (const ElementType type : {u8, i8, u16, i16, f32, u32, i32, f64, u64, i64}) {
    if (device.has(type)) return type;
  }
  throw Error(ErrorCode::unsupported, "it has no real type");
}

}  // namespace

Transfer::Transfer(Device& device) : Transfer(device, narrowest_type(device), AP_OP_STORE) {}

Transfer::Transfer(Device& device, ElementType type, unsigned opcode)
    : device_(device), type_(type), folds_(opcode != AP_OP_STORE) {
  sdk::ProgramBuilder code;
  code.add(opcode, type, {code.add(AP_OP_LOAD, type)});
  const ap_program program = code.program();
  plan_ = device.prepare(folds_ ? AP_REDUCE : AP_MAP, &program);
}

void Transfer::with_arguments(const std::vector<std::uint64_t>& extents, const ap_operand& input,
                              const ap_operand& output, const Use& use) const {
  const std::array operands{input, output};
  ap_arguments arguments{sizeof arguments,
                         static_cast<std::uint32_t>(extents.size()),
                         folds_,
                         {},
                         operands.data(),
                         nullptr,
                         2,
                         0};
  std::ranges::copy(extents, arguments.extents);
  use(plan_.get(), arguments);
}

void Transfer::with_arguments(ap_buffer* input, ap_buffer* output, std::uint64_t size,
                              const Use& use) const {
  with_arguments({size / element_size()}, {input, 0, {1}, 0}, {output, 0, {folds_ ? 0 : 1}, 0},
                 use);
}

void Transfer::run(ap_buffer* input, ap_buffer* output, std::uint64_t size) const {
  with_arguments(input, output, size, std::bind_front(&Device::run, &device_));
}

void Transfer::run(const std::vector<std::uint64_t>& extents, const ap_operand& input,
                   const ap_operand& output) const {
  with_arguments(extents, input, output, std::bind_front(&Device::run, &device_));
}

}  // namespace arrayport::conformance
