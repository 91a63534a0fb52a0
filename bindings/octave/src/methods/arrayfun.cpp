// arrayfun and bsxfun, which compile the user's function.
#include <algorithm>
#include <array>
#include <utility>

#include "compiler/compiler.hpp"
#include "convert.hpp"
#include "dispatch.hpp"
#include "interpreter.hpp"
#include "method.hpp"
#include "methods/methods.hpp"
#include "seeded_draws.hpp"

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
        return Results(run_on_each_element(given(0), Argument::element, inputs, shape,
                                           std::max(outputs, 1)))
            .values;
      },
      [&](const char* reason) {
        const DeviceSeededDraws draws;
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
  const auto on_whole = [&](const octave_value& a, const octave_value& b) {
    return call_by_name("feval", ovl(call.value(0), a, b))(0);
  };
  // Octave makes one call in these cases, and otherwise one for each column.
  if (inputs[0].shape() == inputs[1].shape() || inputs[0].count() == 1 || inputs[1].count() == 1) {
    return on_whole(call.value(1), call.value(2));
  }
  if (shape.count() == 0) decline("the result is empty");
  if (shape[0] == 1) return run_on_each_element(call.value(0), Argument::element, inputs, shape, 1);
  Results results = run_on_each_element(call.value(0), Argument::column, inputs, shape, 1);
  // It has compiled, so it has no effects, and recording it once more costs nothing.
  const auto first_column = [](const Array& x) { return wrap(resize(x, {x.extent(0), 1})); };
  if (to_shape(on_whole(first_column(inputs[0]), first_column(inputs[1])).dims()) !=
      Shape{shape[0], 1}) {
    decline("it does not give a column");
  }
  return results;
}

}  // namespace

void install_arrayfun() {
  install_method("arrayfun", arrayfun);
  catalogue().emplace("arrayfun", group::compiled);
  install_methods(group::compiled, {{"bsxfun", bsxfun}});
}

}  // namespace arrayport::binding
