// What a gpuArray is, and getting its value back.
#include "class_name.hpp"
#include "convert.hpp"
#include "dispatch.hpp"
#include "interpreter.hpp"
#include "method.hpp"
#include "methods/methods.hpp"
#include "origin.hpp"
#include "sparse.hpp"

namespace arrayport::binding {
namespace {

octave_value underlying_class(Call& call) {
  const GpuValue* gpu = as_gpu(call.value(0));
  return class_of(gpu != nullptr ? gpu->part_type() : call.array(0).part_type());
}

// Library code picks tolerances and result types by class, so it sees the array inside.
octave_value class_name(Call& call) {
  const GpuValue* gpu = as_gpu(call.value(0));
  if (gpu == nullptr || caller_is_library()) return underlying_class(call);
  return {new ClassName(gpu->part_type())};
}

octave_value_list isa(const octave_value_list& arguments, int outputs) {
  const octave_value plain_isa = find_plain_function("isa", arguments);
  octave_value_list answer = call_function(plain_isa, arguments, outputs);
  if (!caller_is_library()) return answer;
  const GpuValue::Disguise disguise(GpuValue::Guise::plain);
  return octave::binary_op(octave_value::op_el_or, answer(0),
                           call_function(plain_isa, arguments, outputs)(0));
}

octave_value is_object(Call& call) { return is_gpu(call.value(0)) && !caller_is_library(); }

octave_value are_equal(Call& call) {
  const Array first = call.array(0);
  bool same = true;
  for (int k = 1; k == 1 || call.has(k); ++k) {
    const Array other = call.array(k);
    same = same && first.shape() == other.shape() &&
           to_plain(all(first == other, Axes::all())).is_true();
  }
  return same;
}

octave_value count_nonzero(Call& call) { return to_plain(sum(call.array(0) != 0, Axes::all())); }

}  // namespace

octave_value_list construct(const octave_value_list& arguments, int /*outputs*/) {
  if (arguments.length() != 1) {
    error_with_id("Octave:invalid-fun-call", "Invalid call to gpuArray: it takes one array");
  }
  const octave_value& x = arguments(0);
  if (is_gpu(x)) return x;
  if (x.issparse()) return guarded([&] { return wrap(share_sparse(x)); });
  if (!has_device_form(x)) {
    error_with_id("parallel:gpu:array:InvalidInputDataType",
                  "gpuArray: the array must be numeric or logical, not %s", x.class_name().c_str());
  }
  return guarded([&] { return wrap(share(x)); });
}

void install_identity() {
  install_methods(group::questions, {
                                        {"class", class_name},
                                        {"classUnderlying", underlying_class},
                                        {"isequal", are_equal, Data::any, Answer::plain},
                                        {"isobject", is_object},
                                        {"nnz", count_nonzero, Data::any, Answer::plain},
                                        {"underlyingType", underlying_class},
                                    });
  install_method("isa", isa);
  install_method("gather", [](const octave_value_list& values, int) { return gather(values); });
}

}  // namespace arrayport::binding
