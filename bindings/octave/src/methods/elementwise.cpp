// Mathematical functions and casts.
#include <octave/lo-ieee.h>
#include <octave/octave-config.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <limits>

#include "arrayport/view.hpp"
#include "class_name.hpp"
#include "convert.hpp"
#include "dispatch.hpp"
#include "interpreter.hpp"
#include "method.hpp"
#include "methods/methods.hpp"

namespace arrayport::binding {
namespace {

Results make_complex(Call& call) {
  const Array x = call.array(0);
  if (call.has(1)) return complex(x, call.array(1));
  return cast(x, complex_type(x.part_type()));
}

// Octave does not broadcast these.
template <Array (*Operation)(const Array&, const Array&)>
Results bitwise(Call& call) {
  const Array a = call.array(0);
  const Array b = call.array(1);
  if (a.count() != 1 && b.count() != 1 && a.shape() != b.shape()) decline("the sizes differ");
  return Operation(a, b);
}

Results merged(Call& call) {
  if (call.value(0).numel() == 1 && !is_gpu(call.value(0))) {
    call.value(2);
    return call.value(call.value(0).is_true() ? 1 : 2);
  }
  const Array yes = call.array(1);
  const Array no = call.array(2);
  const Array mask = cast(call.array(0), ElementType::logical);
  const auto fits = [&](const Array& x) { return x.count() == 1 || x.shape() == mask.shape(); };
  if (yes.part_type() != no.part_type() || yes.part_type() == ElementType::logical || !fits(yes) ||
      !fits(no)) {
    decline("the classes or the sizes differ");
  }
  return select(mask, yes, no);
}

// NA is one NaN among many, so only its bits tell it.
Results is_missing(Call& call) {
  const Array x = call.array(0);
  if (!is_floating(x.part_type())) return constant(runtime(), false, x.shape());
  const ElementType bits = x.part_type() == ElementType::f32 ? ElementType::u32 : ElementType::u64;
  const Array missing =
      typecast(cast(constant(runtime(), lo_ieee_na_value()), x.part_type()), bits);
  const auto test = [&](const Array& part) {
    return reshape(typecast(part, bits), x.shape()) == missing;
  };
  return is_complex(x.type()) ? test(real(x)) | test(imag(x)) : test(x);
}

int digits_of(ElementType floating) {
  return floating == ElementType::f64 ? DBL_MANT_DIG : FLT_MANT_DIG;
}

// Bits that pass the width fall off. A double has 53 of them, and a single 24.
Results shifted_bits(Call& call) {
  const Array x = call.array(0);
  const Array given = cast(call.array(1), ElementType::f64);
  const Array count = is_gpu(call.value(1)) || given.count() != 1
                          ? unless(given != fix(given), "a count is not whole", given)
                          : constant(runtime(), static_cast<double>(call.whole_number(1)));
  const ElementType type = x.part_type();
  if (x.count() != 1 && count.count() != 1 && x.shape() != count.shape())
    decline("the sizes differ");
  if (type == ElementType::logical) decline("a logical has no bits to shift");

  const Array bits = is_floating(type) ? cast(x, ElementType::u64) : x;
  const auto width = static_cast<double>(8 * size_of(bits.part_type()));
  const Array distance =
      cast(minimum(abs(count), constant(runtime(), width - 1)), bits.part_type());
  const Array last_out =
      shift_right(shift_right(bits, distance), ones(runtime(), bits.part_type(), {}));
  const Array moved = select(count >= width, zeros(runtime(), bits.part_type(), {}),
                             select(count > 0, shift_left(bits, distance),
                                    select(count > -width, shift_right(bits, distance), last_out)));
  if (!is_floating(type)) return moved;
  return cast(bit_and(moved, constant(runtime(), UINT64_MAX >> (64 - digits_of(type)))), type);
}

// The distance to the next larger number. Adding a little more than half of that distance moves a
// number by just that much (Rump, Zimmermann, Boldo and Melquiond, BIT 49, 2009). Scaling first
// keeps the sum clear of overflow and of subnormal numbers.
template <class T>
Array spacing(const Array& x) {
  using Limits = std::numeric_limits<T>;
  const auto number = [](T value) { return constant(runtime(), value); };
  const Array scale = select(abs(x) > 1, number(0x1p-64), number(0x1p64));
  const Array size = abs(x) * scale;
  const Array gap = size + size * number(Limits::epsilon() / 2 * (1 + Limits::epsilon())) - size;
  return select(isfinite(x), maximum(gap / scale, number(Limits::denorm_min())),
                number(Limits::quiet_NaN()));
}

Results spacing_of(Call& call) {
  const Array x = real(call.array(0));
  if (!call.value(0).isfloat()) decline("it is not floating");
  return x.part_type() == ElementType::f32 ? spacing<float>(x) : spacing<double>(x);
}

// Octave's m-file assigns through masks, which neither fuse nor compile inside `arrayfun`.
Results with_bit_set(Call& call) {
  const Array x = call.array(0);
  const ElementType type = x.part_type();
  std::vector<Array> arguments = call.arrays_from(0);
  std::erase_if(arguments, [](const Array& each) { return each.count() == 1; });
  const auto differ = [](const Array& a, const Array& b) { return a.shape() != b.shape(); };
  if (type == ElementType::logical || x.count() == 0 || call.size() > 3 ||
      std::adjacent_find(arguments.begin(), arguments.end(), differ) != arguments.end()) {
    decline("these arguments have no direct form");
  }
  const double width = is_floating(type) ? digits_of(type)
                                         : 8.0 * static_cast<double>(size_of(type)) -
                                               (is_signed_integer(type) ? 1 : 0);
  const Array given = cast(call.array(1), ElementType::f64);
  const Array position = unless((x < 0) | (given < 1) | (given > width), "a bit is out of range",
                                broadcast(given, (x + given).shape()));
  const ElementType word = is_floating(type) ? ElementType::u64 : type;
  const Array bit =
      cast(shift_left(ones(runtime(), word, {}), cast(round(position) - 1, word)), type);
  const Array on = bit_or(x, bit);
  return call.has(2) ? select(cast(call.array(2), ElementType::logical), on, bit_xor(on, bit)) : on;
}

Results exclusive_or(Call& call) {
  return declining(ErrorCode::nonconformant, [&] { return binary<logical_xor>(call); });
}

Results hypot_of_all(Call& call) {
  Array result = hypot(call.array(0), call.array(1));
  for (int k = 2; call.has(k); ++k) result = hypot(result, call.array(k));
  return result;
}

bool casts_to_device(const octave_value_list& arguments, int /*outputs*/) {
  return arguments.length() == 2 && is_word(arguments(1), array_class);
}

// cast(x, class) and cast(x, 'like', prototype). The prototype decides where the result lives.
octave_value_list cast_value(const octave_value_list& arguments, int outputs) {
  if (casts_to_device(arguments, outputs)) {
    const std::optional<ElementType> part = ClassName::carried_by(arguments(1));
    return construct(part ? call_by_name(class_of(*part), arguments(0)) : ovl(arguments(0)), 1);
  }
  if (arguments.length() != 3 || !is_word(arguments(1), "like")) {
    return call_intercepted("cast", arguments, outputs);
  }
  const octave_value& prototype = arguments(2);
  octave_value x = arguments(0).is_string() ? arguments(0).array_value(true) : arguments(0);
  if (!is_gpu(prototype) || x.issparse() || prototype.issparse())
    return call_on_downloads("cast", arguments, outputs);
  x = construct(x, 1)(0);
  const ElementType part = to_array(prototype).part_type();
  const bool stays_complex = is_floating(part) && (x.iscomplex() || prototype.iscomplex());
  const octave_value converted = call_by_name(class_of(part), x)(0);
  return stays_complex ? call_by_name("complex", converted) : converted;
}

void install_casts() {
  for (const ElementInfo& row : element_types) {
    if (is_complex(row.type)) continue;
    install_methods(group::elementwise, {{class_of(row.type), [type = row.type](Call& call) {
                                            return cast(call.array(0), type);
                                          }}});
  }
  install_method("cast", cast_value);
  intercept("cast", casts_to_device, cast_value);
  catalogue().emplace("cast", group::elementwise);
}

// In the table below, this hides the host's. Since Octave 10, -0 has the real result of +0.
Array lgamma(const Array& x) {
  return arrayport::lgamma(OCTAVE_MAJOR_VERSION >= 10 && is_floating(x.part_type()) ? x + 0 : x);
}

// Each row of the elementwise table that has the name of one of Octave's built-ins is its method.
void install_table() {
#define AP_BODY_1 unary
#define AP_BODY_2 binary
#define AP_ELEMENTWISE(opcode, name, arity, forms, result, domain) \
  if (is_built_in(#name)) install_methods(group::elementwise, {{#name, AP_BODY_##arity<name>}});
#include "arrayport/elementwise.def"
#undef AP_BODY_1
#undef AP_BODY_2
}

}  // namespace

void install_elementwise() {
  install_methods(group::elementwise, {
                                          in_m_file("__betainc_lentz__"),
                                          {"angle", unary<arg>},
                                          {"bitand", bitwise<bit_and>},
                                          {"bitor", bitwise<bit_or>},
                                          {"bitxor", bitwise<bit_xor>},
                                          {"bitset", with_bit_set},
                                          {"bitshift", shifted_bits},
                                          {"complex", make_complex},
                                          {"eps", spacing_of},
                                          {"full", unary<unchanged>},
                                          {"gammaln", unary<lgamma>},
                                          {"hypot", hypot_of_all},
                                          {"ifelse", merged},
                                          {"isna", is_missing},
                                          {"merge", merged},
                                          {"xor", exclusive_or},
                                      });
  install_casts();
  install_table();
}

}  // namespace arrayport::binding
