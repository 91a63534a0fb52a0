// g(...), g(...) = x and plain(...) = g.
#include <octave/octave-config.h>
#include <octave/ov-typeinfo.h>

#include <algorithm>

#include "arrayport/index.hpp"
#include "convert.hpp"
#include "fallback.hpp"
#include "sparse.hpp"
#include "subscripts.hpp"
#include "value.hpp"

namespace arrayport::binding {
namespace {

using Indices = std::list<octave_value_list>;

// Stands in for the target of plain(...) = g, because Octave picks a conversion by the two types
// alone, and the right one depends on their sizes.
class PlainTarget final : public octave_base_value {
 public:
  // Octave has made the target unique, and is about to write to it.
  explicit PlainTarget(const octave_base_value& target)
      : target_(const_cast<octave_base_value&>(target)) {}

  octave_value subsasgn(const std::string& type, const Indices& indices,
                        const octave_value& value) override {
    const octave_value target = handle_of(target_);
    if (!has_device_form(target) || (value.numel() == 1 && !target.isempty())) {
      return target_.subsasgn(type, indices, gather(value));
    }
    // [] takes the type of what is assigned to it.
    const bool untyped = target.is_zero_by_zero() && target.builtin_type() == btyp_double;
    octave_value promoted =
        untyped ? octave_value(value.empty_clone()) : guarded([&] { return wrap(share(target)); });
    return promoted.subsasgn(type, indices, value);
  }

 private:
  octave_base_value& target_;
};

// By name, because asking Octave for a sample of some other types aborts it.
bool is_array_type(std::string_view name) {
  constexpr std::array endings{"scalar", "matrix", "bool", "range", "string", "index"};
  return std::any_of(endings.begin(), endings.end(),
                     [&](const char* ending) { return name.ends_with(ending); });
}

}  // namespace

octave_value GpuValue::subsref(const std::string& type, const Indices& indices) {
  if (type[0] != '(') return gather().subsref(type, indices);  // for Octave's error
  const octave_value_list& subscripts = indices.front();
  if (sparse_ && subscripts.empty()) return handle_of(*this).next_subsref(type, indices);
  octave_value result = attempt(
      [&] {
        return sparse_ ? wrap(index(*sparse_, to_subscripts(subscripts)))
                       : wrap(elements_at(array(), subscripts));
      },
      [&](const char* reason) {
        return fall_back({"subsref", reason}, ovl(handle_of(*this)).append(subscripts),
                         [](octave_value_list plain) {
                           return plain(0).index_op(plain.slice(1, plain.length() - 1));
                         })(0);
      });
  return result.next_subsref(type, indices);
}

// A `for` loop takes its values from here.
octave_value GpuValue::do_index_op(const octave_value_list& subscripts, bool resize_ok) {
  if (plain_range_) return plain_range_->index_op(subscripts, resize_ok);
  return subsref("(", {subscripts});
}

// Octave has made this value unique, so the host sees no second owner and writes in place.
octave_value GpuValue::subsasgn(const std::string& type, const Indices& indices,
                                const octave_value& value) {
  if (type != "(") return gather().subsasgn(type, indices, value);
  const octave_value_list& subscripts = indices.front();
  return attempt(
      [&] {
        if (sparse_ && !value.isnull()) {
          arrayport::assign(*sparse_, to_subscripts(subscripts),
                            value.issparse() ? full(to_sparse(value)) : to_array(value));
        } else if (const Array& dense = array(); value.isnull()) {
          array_ = erase(dense, to_subscripts(subscripts));
        } else {
          arrayport::assign(array_.value(), to_subscripts(subscripts), to_array(value));
        }
        plain_range_.reset();
        return handle_of(*this);
      },
      [&](const char* reason) {
        return fall_back({"subsasgn", reason}, ovl(handle_of(*this)).append(subscripts),
                         [&](octave_value_list plain) {
                           octave_value& target = plain(0);
                           target.assign(octave_value::op_asn_eq, type,
                                         {plain.slice(1, plain.length() - 1)},
                                         binding::gather(value));
                           return target;
                         })(0);
      });
}

void install_assignment_to_plain(octave::type_info& types) {
  const int gpu = GpuValue::static_type_id();
  const string_vector names = types.installed_type_names();
  for (int plain = 0; plain < gpu; ++plain) {
    if (!is_array_type(names(plain))) continue;
    types.register_pref_assign_conv(plain, gpu, gpu);
    types.register_widening_op(plain, gpu,
                               [](const octave_base_value& target) -> octave_base_value* {
                                 return new PlainTarget(target);
                               });
  }
}

}  // namespace arrayport::binding
