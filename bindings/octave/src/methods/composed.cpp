// Octave's own m-files that stay on the device, because all that they call does.
#include "convert.hpp"
#include "dispatch.hpp"
#include "fallback.hpp"
#include "interpreter.hpp"
#include "matlab/forms.hpp"
#include "method.hpp"
#include "methods/interpolation.hpp"
#include "methods/methods.hpp"
#include "origin.hpp"
#include "value.hpp"

namespace arrayport::binding {
namespace {

void list(std::string_view group, const char* names) {
  for (const std::string& name : words(names)) catalogue().emplace(name, group);
}

enum class Plain : std::uint8_t { left, uploaded };

using DirectForm = Array (*)(const octave_value_list&);

// The method adds MATLAB's forms, and tries any direct form first. Some m-files index one argument
// by another, which would download if only the second were a gpuArray, so their plain arguments and
// results are uploaded.
void wrap_m_file(const std::string& name, Plain plain, DirectForm direct = nullptr) {
  install_method(name, [=](const octave_value_list& arguments, int outputs) {
    const octave_value function = find_plain_function(name, arguments);
    if (is_user_function(function)) return call_function(function, arguments, outputs);
    const auto placed = [plain](octave_value_list values, octave_idx_type least) {
      for (octave_idx_type k = 0; k < values.length() && plain == Plain::uploaded; ++k) {
        if (has_device_form(values(k)) && values(k).numel() >= least) {
          values(k) = guarded([&] { return wrap(to_array(values(k))); });
        }
      }
      return values;
    };
    const auto run_m_file = [&](const char* /*reason*/ = nullptr) {
      return call_in_either_form(name, arguments, outputs, [&] {
        return placed(call_function(function, placed(arguments, 2), outputs), 0);
      });
    };
    if (direct == nullptr || outputs > 1) return run_m_file();
    return attempt([&] { return ovl(wrap(direct(arguments))); }, run_m_file);
  });
}

}  // namespace

void install_composed() {
  list(group::elementwise, R"(
    acosd acot acotd acoth acsc acscd acsch asec asecd asech asind atan2d atand beta betaln cosd cot
    cotd coth csc cscd csch deg2rad rad2deg reallog realpow realsqrt sec secd sech sinc sind tand)");
  list(group::elementwise, "betainc bitcmp bitget");
  list(group::reductions, "bounds corr cross meansq trapz vecnorm");
  list(group::scans,
       "cumtrapz movmad movmax movmean movmedian movmin movprod movstd movsum movvar");
  list(group::shape,
       "flip fliplr flipud hankel meshgrid ndgrid repelem rot90 shiftdim toeplitz vander");
  list(group::order, "histc ismember sortrows unique");
  list(group::algebra, "cond cov null ode23 ode45 orth trace");
  list(group::signals, "conv fftconv filter2 interp1 interp2 interp3 interpn polyfit spline");
  for (const auto& [name, direct] :
       {std::make_pair("interp1", &linear_interp1), std::make_pair("interp2", &linear_interp2)}) {
    wrap_m_file(name, Plain::uploaded, direct);
    method_table().emplace(
        name, Method{name, [form = direct](Call& call) { return form(call.whole()); }});
  }
  for (const std::string& name : words(R"(
         hankel histc interp3 interpn ismember polyfit repelem spline toeplitz
         vander)")) {
    wrap_m_file(name, Plain::uploaded);
  }
  for (const std::string& name : words("cond conv corr cov filter2 null trapz vecnorm")) {
    wrap_m_file(name, Plain::left);
  }
}

}  // namespace arrayport::binding
