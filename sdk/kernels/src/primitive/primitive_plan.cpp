#include "plans.hpp"
#include "primitive/primitives.hpp"

namespace arrayport::kernels {
namespace {

using sdk::Primitive;
using sdk::PrimitiveKind;

std::uint64_t workspace_bytes(const Target& target, const Primitive& primitive) {
  const std::uint64_t points = primitive.capacity;
  switch (primitive.kind) {
    case PrimitiveKind::scan: return scan_bytes(target, primitive.type, points);
    case PrimitiveKind::recurrence: return recurrence_bytes(target, primitive.type, points);
    case PrimitiveKind::compress:
    case PrimitiveKind::find: return compress_bytes(target, points);
    case PrimitiveKind::sort: return sort_bytes(target, primitive);
    case PrimitiveKind::scatter: return scatter_bytes(primitive);
    default: return 0;
  }
}

class PrimitivePlan final : public Plan {
 public:
  PrimitivePlan(Launcher& launcher, const Primitive& primitive, std::uint64_t bytes)
      : launcher_(launcher), primitive_(primitive), workspace_bytes_(bytes) {}

  void run(const ap_arguments& arguments) override {
    const auto span = [&](std::size_t slot) {
      const ap_operand& operand = arguments.operands[slot];
      return Span{&sdk::buffer_of<Buffer>(operand), operand.offset};
    };
    sdk::check_arguments(primitive_, arguments,
                         [&](std::size_t slot) { return span(slot).buffer->size(); });
    const auto workspace = launcher_.workspace(workspace_bytes_);
    Pipeline pipeline(launcher_, kernels_, workspace.buffer);

    const ElementType type = primitive_.type;
    const Span input = span(Primitive::input);
    const Span output = span(Primitive::output);
    const std::uint64_t* extents = arguments.extents;
    const Lines lines{extents[0], extents[1], extents[2]};
    const Transfer transfer{input, output, extents[0],
                            arguments.operands[Primitive::output].length};
    switch (primitive_.kind) {
      case PrimitiveKind::scan: return scan(pipeline, type, primitive_.mode, input, output, lines);
      case PrimitiveKind::recurrence:
        return recurrence(pipeline, type, input, output, span(Primitive::extra),
                          arguments.operands[Primitive::extra].length, lines);
      case PrimitiveKind::compress:
        return compress(pipeline, primitive_, transfer, span(Primitive::extra));
      case PrimitiveKind::find: return compress(pipeline, primitive_, transfer, input);
      case PrimitiveKind::sort:
        return sort(pipeline, type, primitive_.has(AP_SORT_DESCENDING), input,
                    primitive_.has(AP_SORT_ORDER) ? Sorted{{}, output} : Sorted{output, {}},
                    extents[0], extents[1]);
      case PrimitiveKind::scatter:
        return scatter(pipeline, primitive_, transfer, span(Primitive::extra));
      case PrimitiveKind::convolve:
        return convolve(pipeline, primitive_, arguments, {input, output, span(Primitive::extra)});
    }
  }

 private:
  Launcher& launcher_;
  Primitive primitive_;
  std::uint64_t workspace_bytes_;
  std::map<Step, Compiled> kernels_;
};

}  // namespace

std::unique_ptr<Plan> prepare_primitive(Launcher& launcher, const Primitive& primitive,
                                        ap_workspace_sizes& sizes) {
  const std::uint64_t bytes = workspace_bytes(launcher.target(), primitive);
  sizes.device_bytes = static_cast<std::int64_t>(bytes);
  return std::make_unique<PrimitivePlan>(launcher, primitive, bytes);
}

}  // namespace arrayport::kernels
