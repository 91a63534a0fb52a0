#include "pipeline.hpp"

#include <algorithm>
#include <utility>

#include "arrayport/sdk/program.hpp"
#include "text/type_name.hpp"

namespace arrayport::kernels {

Span Pipeline::scratch(ElementType type, std::uint64_t count) {
  const std::uint64_t bytes = bytes_for(type, count);
  sdk::check_byte_range("workspace", used_, bytes, workspace_->size());
  return {workspace_,
          static_cast<std::int64_t>(std::exchange(used_, used_ + bytes) / size_of(type))};
}

void Pipeline::launch(const Step& step, std::uint64_t items, const std::vector<Span>& spans,
                      const Sizes& sizes) {
  const Target& target = launcher_.target();
  launch(step, target.shape == Shape::gpu ? std::min(128U, target.max_group_size) : 1, items, spans,
         sizes);
}

void Pipeline::launch(const Step& step, std::uint32_t group_size, std::uint64_t items,
                      const std::vector<Span>& spans, const Sizes& sizes) {
  Compiled& compiled = kernels_[step];
  if (!compiled.kernel) {
    Recipe recipe{
        step.name,
        group_size,
        {{"BUFFERS", spans.size()}, {"MODE", step.mode}},
        {{{"T", TypeName{step.type}.text()}, {"R", TypeName{part_type(step.type)}.text()}}, {}}};
    recipe.bindings.variables.merge(tiling::variables(step.type));
    if (sdk::is_fold(step.mode)) {
      recipe.bindings.lists["fold"] = {
          {{"fold", std::string(info(sdk::combiner_of(step.mode)).name)}}};
    }
    compiled = launcher_.build(recipe);
  }
  Parameters parameters;
  parameters.add(items);
  std::vector<Buffer*> buffers;
  for (const Span& span : spans) {
    buffers.push_back(span.buffer);
    parameters.add(span.offset);
  }
  for (const std::uint64_t size : sizes) parameters.add(size);
  launcher_.launch(compiled, divide_up(items, compiled.group_size), std::move(buffers),
                   std::move(parameters));
}

}  // namespace arrayport::kernels
