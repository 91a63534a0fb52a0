// zeros(n, 'gpuArray'), rand(n, 'like', g), gpuArray.ones(n) and their kin.
#include <octave/octave-config.h>
#include <octave/utils.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "class_name.hpp"
#include "convert.hpp"
#include "dispatch.hpp"
#include "interpreter.hpp"
#include "method.hpp"
#include "methods/methods.hpp"

namespace arrayport::binding {
namespace {

// Whether the call ends with 'gpuArray' or with 'like' and a gpuArray.
bool asks_for_device(const octave_value_list& arguments) {
  const octave_idx_type last = arguments.length() - 1;
  if (last < 0) return false;
  if (is_gpu(arguments(last))) return last > 0 && is_word(arguments(last - 1), "like");
  return is_word(arguments(last), array_class) ||
         (last > 0 && is_word(arguments(last - 1), array_class));
}

bool involves_device(const octave_value_list& arguments, int /*outputs*/) {
  return asks_for_device(arguments) || any_gpu(arguments);
}

// Octave does not know these forms, so their errors are raised here and nothing falls back.
struct Request {
  const char* name;
  octave_value_list numbers;  // plain
  ElementType type;
  bool is_like_complex = false;

  // The size that the numbers from `first` on give.
  Shape shape(octave_idx_type first = 0) const {
    const int count = static_cast<int>(numbers.length() - first);
    if (count == 0) return {};
    dim_vector dims;
    if (count == 1) {
      octave::get_dimensions(numbers(first), name, dims);
      return to_shape(dims);
    }
    dims.resize(count);
    for (int axis = 0; axis < count; ++axis) {
      const octave_value& extent = numbers(first + axis);
      if (extent.numel() > 1) {
        call_intercepted(name, numbers, 1);  // which raises the error, in this version's words
        error("%s: a dimension must be one number", name);
      }
      dims(axis) = extent.isempty() ? 0 : std::max<octave_idx_type>(extent.idx_type_value(true), 0);
    }
    return to_shape(dims);
  }

  void require_class(bool is_allowed) const {
    if (!is_allowed) error("%s: cannot make a gpuArray of class %s", name, class_of(type));
  }

  ElementType floating_type() const {
    require_class(is_floating(type));
    return type;
  }
};

Request parse(const char* name, const octave_value_list& arguments) {
  Request request{name, {}, ElementType::f64};
  octave_idx_type end = arguments.length();
  if (end >= 2 && is_word(arguments(end - 2), "like")) {
    request.type = to_array(arguments(end - 1)).part_type();
    request.is_like_complex = arguments(end - 1).iscomplex();
    end -= 2;
  }
  for (; end > 0 && arguments(end - 1).is_string(); --end) {
    if (is_word(arguments(end - 1), array_class)) {
      request.type = ClassName::carried_by(arguments(end - 1)).value_or(request.type);
      continue;
    }
    const std::string word = arguments(end - 1).string_value();
    const std::optional<ElementType> type = type_of_class(word);
    if (!type) error("%s: a gpuArray cannot have the class '%s'", name, word.c_str());
    request.type = *type;
  }
  request.numbers = gather(arguments.slice(0, end));
  return request;
}

Array make_zeros(const Request& request) { return zeros(runtime(), request.type, request.shape()); }

Array make_ones(const Request& request) { return ones(runtime(), request.type, request.shape()); }

template <bool Value>
Array make_logical(const Request& request) {
  return constant(runtime(), Value, request.shape());
}

template <double (*Value)()>
Array make_special(const Request& request) {
  return cast(constant(runtime(), Value(), request.shape()), request.floating_type());
}

Array make_eye(const Request& request) {
  const Shape shape = request.shape();
  if (shape.rank() > 2) error("eye: an identity matrix has two dimensions");
  return eye(runtime(), request.type, shape[0], shape[1]);
}

// As in MATLAB, each part of a complex number is a draw of its own.
template <Array (*Draw)(const Request&)>
Array make_random(const Request& request) {
  const Array real_part = Draw(request);
  return request.is_like_complex ? complex(real_part, Draw(request)) : real_part;
}

Array make_uniform(const Request& request) {
  return uniform(runtime(), request.floating_type(), request.shape());
}

// A complex number has a variance of 1 in all.
Array make_normal(const Request& request) {
  const Array draws = normal(runtime(), request.floating_type(), request.shape());
  return request.is_like_complex ? draws / std::numbers::sqrt2 : draws;
}

Array make_integers(const Request& request) {
  request.require_class(request.type != ElementType::logical);
  const NDArray bounds = request.numbers.empty() ? NDArray() : request.numbers(0).array_value();
  if (bounds.isempty() || bounds.numel() > 2) error("randi: give IMAX or [IMIN, IMAX]");
  const double low = bounds.numel() == 2 ? bounds(0) : 1;
  const double high = bounds(bounds.numel() - 1);
  if (low != std::trunc(low) || high != std::trunc(high)) {
    error("randi: IMIN and IMAX must be integer bounds");
  }
  if (low > high) error("randi: require IMIN <= IMAX");
  if (std::max(-low, high) >= 0x1p53) error("randi: IMIN and IMAX must be smaller than flintmax()");
  return random_integers(runtime(), request.type, request.shape(1), static_cast<std::int64_t>(low),
                         static_cast<std::int64_t>(high));
}

Array make_permutation(const Request& request) {
  if (request.numbers.empty() || request.numbers.length() > 2)
    error("randperm: give N, or N and M");
  const octave_idx_type highest = request.numbers(0).idx_type_value(true);
  const octave_idx_type count = request.numbers(request.numbers.length() - 1).idx_type_value(true);
  if (highest < 0 || count < 0) error("randperm: M and N must be non-negative");
  return cast(random_permutation(runtime(), highest, count), request.type);
}

struct Creator {
  const char* name;
  Array (*make)(const Request&);

  octave_value_list operator()(const octave_value_list& arguments) const {
    return guarded([&] { return wrap(make(parse(name, arguments))); });
  }
};

constexpr std::array creators{
    Creator{"zeros", make_zeros},
    Creator{"ones", make_ones},
    Creator{"false", make_logical<false>},
    Creator{"true", make_logical<true>},
    Creator{"Inf", make_special<std::numeric_limits<double>::infinity>},
    Creator{"inf", make_special<std::numeric_limits<double>::infinity>},
    Creator{"NaN", make_special<std::numeric_limits<double>::quiet_NaN>},
    Creator{"nan", make_special<std::numeric_limits<double>::quiet_NaN>},
    Creator{"eye", make_eye},
    Creator{"rand", make_random<make_uniform>},
    Creator{"randn", make_random<make_normal>},
    Creator{"randi", make_random<make_integers>},
    Creator{"randperm", make_permutation},
};

}  // namespace

octave_value_list call_static(const std::string& name, const octave_value_list& arguments) {
  for (const Creator& creator : creators) {
    if (creator.name == name) return creator(arguments);
  }
  // Their arguments are a few numbers, so Octave makes the array and it is uploaded.
  if (name == "colon" || name == "linspace" || name == "logspace" || name == "speye") {
    return construct(call_by_name(name, gather(arguments)), 1);
  }
  error_with_id("Octave:undefined-function", "gpuArray has no static method '%s'", name.c_str());
}

void install_creation() {
  for (const Creator& creator : creators) {
    catalogue().emplace(creator.name, group::creation);
    intercept(
        creator.name, involves_device, [creator](const octave_value_list& arguments, int outputs) {
          if (asks_for_device(arguments) && arguments(arguments.length() - 1).issparse()) {
            return fall_back({creator.name, "its prototype is sparse"}, arguments,
                             [&](const octave_value_list& plain) {
                               return call_intercepted(creator.name, plain, outputs);
                             });
          }
          if (asks_for_device(arguments)) return creator(arguments);
          // A gpuArray is only a size here, so random numbers come from Octave's own stream.
          const octave_value_list plain = call_by_name(creator.name, gather(arguments), outputs);
          return creator.make == make_permutation ? construct(plain, 1) : plain;
        });
  }
}

}  // namespace arrayport::binding
