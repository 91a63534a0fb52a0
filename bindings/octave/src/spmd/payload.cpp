#include "spmd/payload.hpp"

#include <octave/ls-oct-binary.h>

#include <cstring>
#include <sstream>

#include "arrayport/create.hpp"
#include "arrayport/devices.hpp"
#include "convert.hpp"
#include "methods/methods.hpp"
#include "session.hpp"
#include "spmd/job.hpp"
#include "value.hpp"

namespace arrayport::binding {
namespace {

bool moves_cuda_memory() { return job()->takes_cuda_memory() && has_cuda_memory(runtime()); }

octave_value serialized(const octave_value& value) {
  std::ostringstream out;
  const GpuValue::Disguise disguise(GpuValue::Guise::plain);
  if (!save_binary_data(out, value, "value", "", false, false)) {
    throw Error(ErrorCode::wrong_type, "a ", value.class_name(), " cannot be sent");
  }
  const std::string_view bytes = out.view();
  return make_plain(ElementType::u8, {bytes.size(), 1}, [&](std::span<std::byte> target) {
    std::memcpy(target.data(), bytes.data(), bytes.size());
  });
}

octave_value deserialized(std::string bytes) {
  std::istringstream in(std::move(bytes));
  octave_value value;
  std::string help;
  bool is_global = false;
  read_binary_data(in, false, octave::mach_info::native_float_format(), "", is_global, value, help);
  return value;
}

}  // namespace

dim_vector Label::dims() const {
  dim_vector dims = dim_vector::alloc(rank);
  for (int axis = 0; axis < rank; ++axis) dims(axis) = extents.at(axis);
  return dims;
}

Payload::Payload(const octave_value& value) {
  const dim_vector dims = value.dims();
  if (dims.ndims() > Label::most_dimensions) {
    throw Error(ErrorCode::invalid, "an array of ", dims.ndims(), " dimensions cannot be sent");
  }
  label_.rank = static_cast<int>(dims.ndims());
  for (int axis = 0; axis < label_.rank; ++axis) label_.extents.at(axis) = dims(axis);
  label_.is_on_device = is_gpu(value);

  if (is_gpu(value) && !value.issparse() && moves_cuda_memory()) {
    evaluate(to_array(value));
    elements_ = value;
    label_.type = to_array(value).type();
  } else if (const octave_value plain = gather(value); has_device_form(plain)) {
    const bool is_formula = plain.is_range() || plain.is_diag_matrix() || plain.is_perm_matrix();
    elements_ = is_formula ? plain.full_value() : plain.storable_value();
    label_.type = element_type(elements_);
  } else {
    elements_ = serialized(plain);
    label_.bytes = elements_.numel();
    plain.class_name().copy(label_.class_name.data(), label_.class_name.size() - 1);
    return;
  }
  label_.is_array = true;
  label_.bytes = value.numel() * size_of(label_.type);
  std::strcpy(label_.class_name.data(), class_of(label_.type));
}

void Payload::read(const std::function<void(const void*)>& use) const {
  if (is_gpu(elements_)) {
    edit_in_cuda_memory(to_array(elements_), use);
  } else {
    use(elements_.mex_get_data());
  }
}

octave_value unpack(const Label& label, const std::function<void(void*)>& fill) {
  const Shape shape = to_shape(label.dims());
  if (label.is_array && label.is_on_device && moves_cuda_memory()) {
    return wrap(edit_in_cuda_memory(zeros(runtime(), label.type, shape), fill));
  }
  octave_value value;
  if (label.is_array) {
    value = make_plain(label.type, shape, [&](std::span<std::byte> bytes) { fill(bytes.data()); });
  } else {
    std::string bytes(label.bytes, '\0');
    fill(bytes.data());
    value = bytes.empty() ? octave_value(Matrix()) : deserialized(std::move(bytes));
  }
  return label.is_on_device ? construct(value, 1)(0) : value;
}

}  // namespace arrayport::binding
