#include "compiler/range.hpp"

#include <cfloat>
#include <cmath>

#include "arrayport/elementwise.hpp"
#include "compiler/frame.hpp"
#include "session.hpp"
#include "value.hpp"

namespace arrayport::binding {
namespace {

ElementType class_of_range(const octave_value_list& bounds) {
  const Array yes = constant(runtime(), true);
  return select(yes, to_number(bounds(0)), select(yes, to_number(bounds(1)), to_number(bounds(2))))
      .part_type();
}

// The bounds in the precision that the range is worked out in.
struct FloatingBounds {
  explicit FloatingBounds(const octave_value_list& bounds)
      : type(class_of_range(bounds)),
        precision(type == ElementType::f32 ? type : ElementType::f64),
        base(cast(to_number(bounds(0)), precision)),
        step(cast(to_number(bounds(1)), precision)),
        limit(cast(to_number(bounds(2)), precision)) {}

  Array is_past_limit(const Array& x) const { return select(step > 0, x > limit, x < limit); }

  ElementType type;
  ElementType precision;
  Array base;
  Array step;
  Array limit;
};

bool is_plain_and_whole(const octave_value& number) {
  return !is_gpu(number) && number.double_value() == std::trunc(number.double_value());
}

}  // namespace

Array range_length(const octave_value_list& bounds) {
  const FloatingBounds range(bounds);
  const Array steps = (range.limit - range.base + range.step) / range.step;
  Array length = floor(steps);
  if (!is_integer(range.type)) {
    // An element that only rounding keeps from the limit is the last.
    const double slack = 3 * (range.precision == ElementType::f32 ? FLT_EPSILON : DBL_EPSILON);
    length = floor(steps + minimum(slack * abs(length + 1), constant(runtime(), 0.5)));
    const auto ends_at = [&](const Array& count) {
      const Array last = range.base + (count - 1) * range.step;
      return abs(last - range.limit) < slack * maximum(abs(last), abs(range.limit));
    };
    length = select(ends_at(length), length,
                    select(ends_at(length - 1), length - 1, length + ends_at(length + 1)));
  }
  const Array is_empty = (range.step == 0) | range.is_past_limit(range.base);
  const Array is_short = is_empty | range.is_past_limit(range.base + range.step);
  return cast(select(is_short & !isnan(range.step + range.base), !is_empty, length),
              ElementType::f64);
}

Array range_element(const octave_value_list& bounds, const Array& k) {
  const FloatingBounds range(bounds);
  const Array offset = (k - 1) * range.step;
  if (is_integer(range.type)) return cast(to_number(bounds(0)) + offset, range.type);
  Array value = range.base + offset;
  if (is_plain_and_whole(bounds(0)) && is_plain_and_whole(bounds(1))) return value;
  // Rounding may take the last element past the limit. It is brought back, unless all are whole.
  const Array has_fractions = (range.base != round(range.base)) | (range.step != round(range.step));
  value = select(has_fractions & range.is_past_limit(value), range.limit, value);
  return select(k == 1, range.base, value);  // which may be -0
}

}  // namespace arrayport::binding
