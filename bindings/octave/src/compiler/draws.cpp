#include "compiler/draws.hpp"

#include "arrayport/elementwise.hpp"
#include "fallback.hpp"
#include "interpreter.hpp"
#include "value.hpp"

namespace arrayport::binding {
namespace {

using Distribution = Trace::Distribution;

// The class that arguments such as (1, 'single') and ('like', x) ask for.
ElementType type_asked_for(const octave_value_list& arguments, const octave_value_list& samples) {
  for (octave_idx_type k = 0; k < samples.length(); ++k) {
    const bool is_prototype = k > 0 && is_word(samples(k - 1), "like");
    if (samples(k).iscomplex() || (is_gpu(arguments(k)) && !is_prototype)) {
      decline("these arguments of a random number have no device form");
    }
  }
  return to_number(call_by_name("zeros", samples)(0)).part_type();
}

Array draw_integer(Trace& trace, const octave_value& bounds, ElementType type) {
  const bool has_both = !is_gpu(bounds) && bounds.numel() == 2;
  const auto bound = [&](double k) {
    return cast(to_number(has_both ? octave_value(bounds).index_op(ovl(k)) : bounds),
                ElementType::f64);
  };
  const Array low = has_both ? bound(1) : constant(runtime(), 1.0);
  const Array high = bound(2);
  // Past this, one uniform number would favour some results by more than a millionth.
  constexpr double most_choices = 0x1p32;
  const Array choices = high - low + 1;
  trace.give_up_if((low != floor(low)) | (high != floor(high)) | !(choices >= 1) |
                   (choices > most_choices) | (cast(low, type) != low) |
                   (cast(high, type) != high));
  return cast(low + floor(trace.draw(Distribution::uniform, ElementType::f64) * choices), type);
}

}  // namespace

octave_value draw(Compilation& compilation, const std::string& name,
                  const octave_value_list& arguments, const octave_value_list& samples) {
  if (compilation.argument == Argument::column) decline(name, " draws once for a whole column");
  Trace& trace = compilation.trace;
  if (name != "randi") {
    return wrap(trace.draw(name == "rand" ? Distribution::uniform : Distribution::normal,
                           type_asked_for(arguments, samples)));
  }
  if (arguments.empty()) decline("randi has no bound");
  const octave_idx_type rest = arguments.length() - 1;
  return wrap(draw_integer(trace, arguments(0),
                           type_asked_for(arguments.slice(1, rest), samples.slice(1, rest))));
}

}  // namespace arrayport::binding
