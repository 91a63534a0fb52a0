#include <array>

#include "primitives/primitives.hpp"

namespace arrayport::cpu {
namespace {

using sdk::Primitive;

constexpr std::uint64_t points_per_thread = 32 * 1024;

// In the order of sdk::PrimitiveKind.
constexpr std::array finders{find_scan,    find_recurrence, find_compress, find_sort,
                             find_scatter, find_convolve,   find_compress};

// A sort works on 64-bit words, for which only an order has room in the output.
std::uint64_t workspace_bytes(const Primitive& primitive) {
  const bool sorts_values =
      primitive.kind == sdk::PrimitiveKind::sort && !primitive.has(AP_SORT_ORDER);
  return sorts_values && size_of(primitive.type) < 8 ? 8 * primitive.capacity : 0;
}

class PrimitivePlan final : public Plan {
 public:
  explicit PrimitivePlan(const Primitive& primitive)
      : primitive_(primitive),
        task_(finders.at(static_cast<std::size_t>(primitive.kind))(primitive)) {}

  void run(Context& context, const ap_arguments& arguments) const override {
    const auto buffer = [&](std::size_t slot) -> const Buffer& {
      return sdk::buffer_of<Buffer>(arguments.operands[slot]);
    };
    sdk::check_arguments(primitive_, arguments,
                         [&](std::size_t slot) { return buffer(slot).size(); });
    if (buffer(Primitive::output).is_borrowed()) {
      throw Error(ErrorCode::invalid, "output: it is written, but its buffer is imported");
    }
    std::uint64_t work = sdk::element_count({arguments.extents, arguments.rank});
    if (primitive_.kind == sdk::PrimitiveKind::convolve) {
      work *= std::min<std::uint64_t>(arguments.operands[Primitive::extra].length / 8 + 1, 1024);
    }
    const auto threads =
        std::min<std::uint64_t>(work / points_per_thread + 1, context.options.threads);
    const auto workspace = context.workspace.acquire(workspace_bytes(primitive_));
    const Job job{primitive_, arguments,
                  workspace.buffer != nullptr ? workspace.buffer->data() : nullptr,
                  static_cast<int>(threads), context.client};
    task_(job);
    if (job.was_stopped) throw Error(ErrorCode::interrupted, "interrupted");
  }

 private:
  Primitive primitive_;
  Task task_;
};

}  // namespace

std::unique_ptr<Plan> prepare_primitive(const Primitive& primitive, ap_workspace_sizes& sizes) {
  sizes.device_bytes = static_cast<std::int64_t>(workspace_bytes(primitive));
  return std::make_unique<PrimitivePlan>(primitive);
}

}  // namespace arrayport::cpu
