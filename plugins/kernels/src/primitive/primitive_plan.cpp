// The primitives, each as a sequence of launches.
#include <algorithm>
#include <utility>

#include "plans.hpp"
#include "primitive/pipeline.hpp"

namespace arrayport::kernels {
namespace {

using enum ElementType;
using sdk::Primitive;
using sdk::PrimitiveKind;

constexpr std::uint64_t sorted_run = 8;  // RUN in sort_runs.cl

// Calls `launch(first, last)` on each stretch of serial work, in order.
void in_stretches(std::uint64_t length, std::uint64_t stretch, const auto& launch) {
  for (std::uint64_t first = 0; first < length; first += stretch) {
    launch(first, std::min(first + stretch, length));
  }
}

// Folds each chunk, scans those totals in place, and then scans each chunk from its carry.
void scan(Pipeline& pipeline, const Step& step, Span input, Span output, std::uint64_t inner,
          std::uint64_t length, std::uint64_t outer) {
  if (sdk::is_ordered(step.mode, step.type)) {
    return in_stretches(length, pipeline.longest_chain(), [&](auto first, auto last) {
      pipeline.launch({"scan_in_order", step.type, step.mode}, inner * outer, {input, output},
                      {inner, length, first, last});
    });
  }
  const std::uint64_t chunk = pipeline.chunk();
  const std::uint64_t chunks = divide_up(length, chunk);
  const std::uint64_t items = inner * chunks * outer;
  Span totals = output;
  if (chunks > 1) {
    totals = pipeline.scratch(step.type, items);
    pipeline.launch(step, items, {input, output, totals}, {inner, length, chunk, chunks, 0});
    scan(pipeline, step, totals, totals, inner, chunks, outer);
  }
  pipeline.launch(step, items, {input, output, totals}, {inner, length, chunk, chunks, 1});
}

// Each level of totals is under 2 / chunk of the one below, and pads itself by under 16 bytes.
std::uint64_t scan_bytes(ElementType type, std::uint64_t points, std::uint64_t chunk) {
  return Pipeline::bytes_for(type, 3 * divide_up(points, chunk)) + 512;
}

void compress(Pipeline& pipeline, const Primitive& primitive, Span input, Span output, Span mask,
              std::uint64_t count, std::uint64_t room) {
  const std::uint64_t chunks = divide_up(count, pipeline.chunk());
  const Span counts = pipeline.scratch(u64, chunks);
  if (chunks > 1) {
    pipeline.launch({"count", logical}, chunks, {mask, counts}, {count, pipeline.chunk()});
    scan(pipeline, {"scan", u64, AP_OP_FOLD_SUM}, counts, counts, 1, chunks, 1);
  }
  pipeline.launch({"compress", primitive.type_of(Primitive::output), primitive.mode}, chunks,
                  {input, output, mask, counts}, {count, pipeline.chunk(), room});
}

struct Sorted {
  Span keys;
  Span order;
};

// A merge sort, which goes back and forth between `result` and the workspace.
void sort(Pipeline& pipeline, ElementType type, bool descending, Span input, Sorted result,
          std::uint64_t length, std::uint64_t segments) {
  Sorted here = result;
  Sorted there{pipeline.scratch(type, length * segments), pipeline.scratch(i64, length * segments)};
  for (std::uint64_t run = sorted_run; run < length; run *= 2) std::swap(here, there);

  const std::uint64_t runs = divide_up(length, sorted_run);
  pipeline.launch({"sort_runs", type}, runs * segments, {input, here.keys, here.order},
                  {descending, length, runs});
  for (std::uint64_t run = sorted_run; run < length; run *= 2) {
    const std::uint64_t chunk = std::min(pipeline.chunk(), 2 * run);
    const std::uint64_t chunks = divide_up(length, chunk);
    pipeline.launch({"sort_merge", type}, chunks * segments,
                    {here.keys, here.order, there.keys, there.order},
                    {descending, length, run, chunk, chunks});
    std::swap(here, there);
  }
}

std::uint64_t sort_bytes(ElementType type, std::uint64_t points) {
  return 2 * (Pipeline::bytes_for(type, points) + Pipeline::bytes_for(i64, points));
}

// Sorting brings the inputs of each element together, in order, for one work-item to take.
void scatter(Pipeline& pipeline, const Primitive& primitive, Span input, Span output, Span indices,
             std::uint64_t count, std::uint64_t room) {
  Sorted sorted{indices, indices};
  if (primitive.mode != AP_SCATTER_DISTINCT) {
    sorted = {pipeline.scratch(i64, count), pipeline.scratch(i64, count)};
    sort(pipeline, i64, false, indices, sorted, count, 1);
  }
  const std::uint64_t stretch = sdk::is_fold(primitive.mode) ? pipeline.longest_chain() : count;
  in_stretches(count, stretch, [&](auto first, auto last) {
    pipeline.launch({"scatter", primitive.type, primitive.mode}, last - first,
                    {input, output, sorted.keys.from(first), sorted.order.from(first)}, {room});
  });
}

std::uint64_t workspace_bytes(const Primitive& primitive, std::uint64_t chunk) {
  const std::uint64_t points = primitive.capacity;
  const std::uint64_t chunks = divide_up(points, chunk);
  switch (primitive.kind) {
    case PrimitiveKind::scan: return scan_bytes(primitive.type, points, chunk);
    case PrimitiveKind::compress:
      return Pipeline::bytes_for(u64, chunks) + scan_bytes(u64, chunks, chunk);
    case PrimitiveKind::sort: return sort_bytes(primitive.type, points);
    case PrimitiveKind::scatter:
      return primitive.mode == AP_SCATTER_DISTINCT ? 0 : sort_bytes(i64, points);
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
    const auto workspace = launcher_.workspace().acquire(workspace_bytes_);
    Pipeline pipeline(launcher_, kernels_, workspace.buffer);

    const ElementType type = primitive_.type;
    const Span input = span(Primitive::input);
    const Span output = span(Primitive::output);
    const std::uint64_t outputs = arguments.operands[Primitive::output].length;
    const std::uint64_t* extents = arguments.extents;
    switch (primitive_.kind) {
      case PrimitiveKind::scan:
        return scan(pipeline, {"scan", type, primitive_.mode}, input, output, extents[0],
                    extents[1], extents[2]);
      case PrimitiveKind::recurrence: {
        const std::uint64_t terms = arguments.operands[Primitive::extra].length;
        const std::uint64_t stretch = divide_up(pipeline.longest_chain(), terms);
        return in_stretches(extents[1], stretch, [&](auto first, auto last) {
          pipeline.launch({"recurrence", type}, extents[0] * extents[2],
                          {input, output, span(Primitive::extra)},
                          {extents[0], extents[1], terms, first, last});
        });
      }
      case PrimitiveKind::compress:
        return compress(pipeline, primitive_, input, output, span(Primitive::extra), extents[0],
                        outputs);
      case PrimitiveKind::sort: {
        const Sorted result = primitive_.has(AP_SORT_ORDER)
                                  ? Sorted{pipeline.scratch(type, outputs), output}
                                  : Sorted{output, pipeline.scratch(i64, outputs)};
        return sort(pipeline, type, primitive_.has(AP_SORT_DESCENDING), input, result, extents[0],
                    extents[1]);
      }
      case PrimitiveKind::scatter:
        return scatter(pipeline, primitive_, input, output, span(Primitive::extra), extents[0],
                       outputs);
      case PrimitiveKind::convolve: {
        const sdk::Convolution sizes(arguments);
        std::vector<std::uint64_t> words{arguments.rank};
        for (const auto& group : {sizes.output, sizes.input, sizes.weights, sizes.origin}) {
          words.insert(words.end(), group.begin(), group.end());
        }
        return pipeline.launch({"convolve", type, primitive_.mode}, outputs,
                               {input, output, span(Primitive::extra)}, words);
      }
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
  const std::uint64_t bytes = workspace_bytes(primitive, Pipeline::chunk_for(launcher.target()));
  sizes.device_bytes = static_cast<std::int64_t>(bytes);
  return std::make_unique<PrimitivePlan>(launcher, primitive, bytes);
}

}  // namespace arrayport::kernels
