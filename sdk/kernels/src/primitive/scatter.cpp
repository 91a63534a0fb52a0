#include <bit>

#include "primitive/primitives.hpp"

namespace arrayport::kernels {
namespace {

// The table's slots have 32 bits.
bool has_table(const sdk::Primitive& primitive) {
  return primitive.mode == AP_SCATTER_LAST && primitive.capacity <= INT32_MAX;
}

bool may_regroup(const sdk::Primitive& primitive) {
  return sdk::is_fold(primitive.mode) && !sdk::is_ordered(primitive.mode, primitive.type);
}

std::uint64_t slots_for(std::uint64_t count) {
  return std::bit_ceil(std::max<std::uint64_t>(2 * count, 16));
}

void scatter_last(Pipeline& pipeline, ElementType type, const Transfer& data, Span indices) {
  const std::uint64_t slots = slots_for(data.count);
  const std::uint64_t slot_bits = std::bit_width(slots - 1);
  const Span table = pipeline.scratch(ElementType::u32, slots);
  for (const std::uint64_t phase : {0, 1, 2}) {
    pipeline.launch({"primitives/scatter_last", type}, phase == 0 ? slots : data.count,
                    {data.input, data.output, indices, table}, {data.room, slot_bits, phase});
  }
}

}  // namespace

void scatter(Pipeline& pipeline, const sdk::Primitive& primitive, const Transfer& data,
             Span indices) {
  const auto& [input, output, count, room] = data;
  const Step in_order{"primitives/scatter", primitive.type, primitive.mode};
  if (primitive.mode == AP_SCATTER_DISTINCT)
    return pipeline.launch(in_order, count, {input, output, indices, indices}, {room});
  if (has_table(primitive)) return scatter_last(pipeline, primitive.type, data, indices);

  // Sorting brings the inputs of each element together, in order.
  const Span keys = pipeline.scratch(ElementType::i64, count);
  const Span order = pipeline.scratch(ElementType::i64, count);
  sort(pipeline, ElementType::i64, false, indices, {keys, order}, count, 1);
  if (pipeline.has_teams() && may_regroup(primitive)) {
    const Span partials = pipeline.scratch(primitive.type, count);
    for (std::uint64_t step = 1; step == 1 || step < count; step *= tiling::scatter_fan) {
      pipeline.launch({"primitives/scatter_tree", primitive.type, primitive.mode}, count,
                      {input, output, keys, order, partials}, {room, step});
    }
    return;
  }
  const std::uint64_t stretch = sdk::is_fold(primitive.mode) ? pipeline.longest_chain() : count;
  in_stretches(count, stretch, [&](auto first, auto last) {
    pipeline.launch(in_order, last - first,
                    {data.input, data.output, keys.from(first), order.from(first)}, {data.room});
  });
}

std::uint64_t scatter_bytes(const sdk::Primitive& primitive) {
  const std::uint64_t points = primitive.capacity;
  if (primitive.mode == AP_SCATTER_DISTINCT) return 0;
  if (has_table(primitive)) return Pipeline::bytes_for(ElementType::u32, slots_for(points));
  return 4 * Pipeline::bytes_for(ElementType::i64, points) + 16 +
         (may_regroup(primitive) ? Pipeline::bytes_for(primitive.type, points) : 0);
}

}  // namespace arrayport::kernels
