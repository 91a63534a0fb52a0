// arrayfun and bsxfun, which compile the user's function.
#include <algorithm>
#include <array>

#include "compiler/compiler.hpp"
#include "dispatch.hpp"
#include "interpreter.hpp"
#include "method.hpp"
#include "methods/methods.hpp"

namespace arrayport::binding {
namespace {

Shape common_shape(std::span<const Array> arrays) {
  std::vector<Extent> extents;
  for (const Array& x : arrays) {
    extents.resize(std::max(extents.size(), x.shape().rank()), 1);
    for (Axis axis = 0; axis < x.shape().rank(); ++axis) {
      if (x.extent(axis) == 1) continue;
      if (extents[axis] != 1 && extents[axis] != x.extent(axis)) decline("the sizes do not agree");
      extents[axis] = x.extent(axis);
    }
  }
  return Shape(extents);
}

// MATLAB broadcasts gpuArrays here, so Octave's own loop is given arrays of one size.
octave_value_list arrayfun(const octave_value_list& given, int outputs) {
  octave_value_list arguments = given;
  return attempt(
      [&] {
        octave_idx_type end = 1;
        while (end < given.length() && !given(end).is_string()) ++end;
        std::vector<Array> inputs;
        for (octave_idx_type k = 1; k < end; ++k) inputs.push_back(to_array(given(k)));
        if (inputs.empty()) decline("there is no array");
        const Shape shape = common_shape(inputs);
        for (octave_idx_type k = 1; k < end; ++k) {
          if (inputs[k - 1].shape() != shape) arguments(k) = wrap(broadcast(inputs[k - 1], shape));
        }
        const bool asks_for_the_default = given.length() == end + 2 &&
                                          given(end).string_value() == "UniformOutput" &&
                                          given(end + 1).is_true();
        if (end < given.length() && !asks_for_the_default)
          decline("its options have no device form");
        if (shape.count() == 0) {
          return octave_value_list(std::max(outputs, 1),
                                   wrap(zeros(runtime(), ElementType::f64, shape)));
        }
        return Results(run_on_each_element(given(0), inputs, shape, std::max(outputs, 1))).values;
      },
      [&](const char* reason) {
        return fall_back({"arrayfun", reason}, arguments, outputs);
      });
}

bool broadcasts_by_itself(std::string_view name) {
  constexpr std::array names{"plus", "minus", "times", "rdivide", "ldivide", "power", "max",
                             "min",  "mod",   "rem",   "atan2",   "hypot",   "eq",    "ne",
                             "lt",   "le",    "gt",    "ge",      "and",     "or",    "xor"};
  return std::find(names.begin(), names.end(), name) != names.end();
}

Results bsxfun(Call& call) {
  const std::vector<Array> inputs{call.array(1), call.array(2)};
  const Shape shape = common_shape(inputs);
  const std::string name = function_name(call.value(0));
  if (broadcasts_by_itself(name)) return call_by_name(name, ovl(call.value(1), call.value(2)))(0);
  return run_on_each_element(call.value(0), inputs, shape, 1);
}

}  // namespace

void install_arrayfun() {
  install_method("arrayfun", arrayfun);
  catalogue().emplace("arrayfun", group::compiled);
  install_methods(group::compiled, {{"bsxfun", bsxfun}});
}

}  // namespace arrayport::binding
