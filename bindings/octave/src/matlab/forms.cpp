#include "matlab/forms.hpp"

#include <octave/utils.h>

#include <algorithm>
#include <map>
#include <vector>

#include "dispatch.hpp"
#include "method.hpp"
#include "packages.hpp"

namespace arrayport::binding {
namespace {

using Arguments = const octave_value_list&;

// What tells a call in MATLAB's form from one in Octave's.
struct Form {
  const char* names;
  const char* file;
  Wanted is_matlabs;
};

std::string in_lower_case(const std::string& text) {
  return octave_value(text).xtolower().string_value();
}

// Whether a word that is not among `octaves` stands at position `first` or later.
Wanted has_other_option(int first, const char* octaves) {
  return [first, known = words(octaves)](Arguments arguments, int /*outputs*/) {
    for (octave_idx_type k = first; k < arguments.length(); ++k) {
      if (is_word(arguments(k)) &&
          std::find(known.begin(), known.end(), arguments(k).string_value()) == known.end()) {
        return true;
      }
    }
    return false;
  };
}

// The same for a reduction, which in MATLAB also takes several dimensions at `position`.
Wanted has_reduction_option(int position, const char* octaves) {
  return [position, has_option = has_other_option(position, octaves)](Arguments arguments,
                                                                      int outputs) {
    return arguments.length() > position &&
           ((arguments(position).numel() > 1 && arguments(position).isnumeric() &&
             arguments(position).dims().isvector()) ||
            has_option(arguments, outputs));
  };
}

// Octave 9 gave its statistics all of MATLAB's forms, but 'omitmissing' and 'includemissing'.
Wanted has_statistic_option(int position, const char* octaves) {
  if (!has_rewritten_statistics) return has_reduction_option(position, octaves);
  return [position](Arguments arguments, int /*outputs*/) {
    for (octave_idx_type k = position; k < arguments.length(); ++k) {
      if (is_word(arguments(k)) && in_lower_case(arguments(k).string_value()).ends_with("missing"))
        return true;
    }
    return false;
  };
}

Wanted is_spread_form() {
  if (has_rewritten_statistics) return has_statistic_option(1, "");
  return [has_option = has_other_option(1, "all")](Arguments arguments, int outputs) {
    const bool has_no_weight = arguments.length() > 2 && arguments(1).isempty() &&
                               arguments(2).numel() > 1 && arguments(2).dims().isvector();
    return outputs > 1 || has_no_weight || has_option(arguments, outputs);
  };
}

// Octave's own moving windows ignore 'omitnan', refuse a window of 1 or one longer than the array,
// and scramble an array of more than two dimensions. On a gpuArray they take a column at a time.
bool is_moving_form(Arguments arguments, int outputs) {
  static const Wanted has_option =
      has_other_option(2, "Endpoints dim outdim shrink discard fill same periodic");
  if (arguments.length() < 2 || !arguments(1).isnumeric() || arguments(1).isempty()) return false;
  for (octave_idx_type k = 2; OCTAVE_MAJOR_VERSION >= 10 && k < arguments.length(); ++k) {
    if (is_word(arguments(k), "SamplePoints")) return false;  // which only Octave's own have
  }
  if (any_gpu(arguments) || arguments(0).ndims() > 2 || has_option(arguments, outputs)) return true;
  const dim_vector dims = arguments(0).dims();
  const bool has_dimension = arguments.length() > 2 && arguments(2).is_real_scalar();
  const int axis = has_dimension ? arguments(2).int_value() - 1 : dims.first_non_singleton();
  const NDArray window = arguments(1).array_value();
  const double longest = std::max(window(0), window(window.numel() - 1));
  return axis < 0 || axis > 1 || longest > static_cast<double>(dims(axis)) ||
         (window.numel() == 1 && longest == 1);
}

Wanted has_capitals(int first) {
  return [first](Arguments arguments, int /*outputs*/) {
    for (octave_idx_type k = first; k < arguments.length(); ++k) {
      if (is_word(arguments(k)) && !arguments(k).is_equal(arguments(k).xtolower())) return true;
    }
    return false;
  };
}

bool has_prototype(Arguments arguments, int /*outputs*/) {
  return arguments.length() >= 2 && is_word(arguments(arguments.length() - 2), "like");
}

bool has_symmetry_option(Arguments arguments, int /*outputs*/) {
  return arguments.length() >= 2 && is_word(arguments(arguments.length() - 1));
}

const std::map<std::string, Form>& forms() {
  static const auto by_name = [] {
    const std::vector<Form> rows{
        {"sum", "total", has_reduction_option(1, "native double extra")},
        {"prod", "total", has_reduction_option(1, "native double")},
        {"any all mode", "reduction", has_reduction_option(1, "")},
        {"mean", "average", has_statistic_option(1, "a g h default double native")},
        {"median", "middle", has_statistic_option(1, "")},
        {"var std", "spread", is_spread_form()},
        {"max min", "extreme", has_reduction_option(2, "")},
        {"bounds", "extremes", has_reduction_option(1, "includenan omitnan")},
        {"cumsum", "scan", has_other_option(1, "native double extra")},
        {"cumprod cummax cummin", "scan", has_other_option(1, "")},
        {"sort", "sorted", has_other_option(1, "ascend descend")},
        {"sortrows", "sorted_rows",
         [](Arguments given, int) {
           return given.length() > 2 || (given.length() == 2 && !given(1).isnumeric());
         }},
        {"unique", "set_operation", has_capitals(1)},
        {"intersect ismember setdiff setxor union", "set_operation", has_capitals(2)},
        {"round", "rounded", [](Arguments given, int) { return given.length() > 1; }},
        {"ifft ifft2 ifftn", "inverse_transform", has_symmetry_option},
        {"movmad movmax movmean movmedian movmin movprod movstd movsum movvar", "moving",
         is_moving_form},
        {"eps eye flintmax intmax intmin rand randi randn realmax realmin", "like", has_prototype},
    };
    std::map<std::string, Form> table;
    for (const Form& row : rows) {
      for (const std::string& name : words(row.names)) table.emplace(name, row);
    }
    return table;
  }();
  return by_name;
}

Function rewritten(const std::string& name, const Form& form) {
  return [name, file = std::string("__matlab__.") + form.file](Arguments arguments, int outputs) {
    return call_by_name(file, ovl(name).append(arguments), outputs);
  };
}

octave_value_list naming_unknown_options(const std::string& name, Arguments arguments,
                                         const std::function<octave_value_list()>& call) {
  try {
    return call();
  } catch (const octave::execution_exception& failure) {
    // Text is data to a concatenation, and may be meant for a function of the user's.
    if (name.ends_with("cat") || arguments(0).is_function_handle()) throw;
    for (octave_idx_type k = 1; k < arguments.length(); ++k) {
      if (!is_word(arguments(k)) || arguments(k).numel() < 3) continue;
      const std::string option = arguments(k).string_value();
      if (octave::valid_identifier(option) &&
          in_lower_case(failure.message() + help_text(name)).find(in_lower_case(option)) ==
              std::string::npos) {
        error_with_id("arrayport:unsupported", "%s: the option '%s' is not supported", name.c_str(),
                      option.c_str());
      }
    }
    throw;
  }
}

}  // namespace

octave_value_list call_in_either_form(const std::string& name, Arguments arguments, int outputs,
                                      const std::function<octave_value_list()>& in_octaves_form) {
  if (is_matlabs_form(name, arguments, outputs)) {
    return rewritten(name, forms().at(name))(arguments, outputs);
  }
  return naming_unknown_options(name, arguments, in_octaves_form);
}

bool is_matlabs_form(const std::string& name, Arguments arguments, int outputs) {
  const auto form = forms().find(name);
  return form != forms().end() && form->second.is_matlabs(arguments, outputs);
}

void install_matlab_forms() {
  for (const auto& entry : forms()) {
    install_method(entry.first, [&name = entry.first](Arguments arguments, int outputs) {
      if (is_shadowed_by_package(name)) return call_intercepted(name, arguments, outputs);
      return call_in_either_form(name, arguments, outputs, [&] {
        return is_built_in(name) ? call_on_downloads(name, arguments, outputs)
                                 : call_intercepted(name, arguments, outputs);
      });
    });
  }
}

void extend_forms_to_plain_arrays() {
  for (const auto& [name, form] : forms()) intercept(name, form.is_matlabs, rewritten(name, form));
}

}  // namespace arrayport::binding
