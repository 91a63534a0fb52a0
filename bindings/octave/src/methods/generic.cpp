// What becomes of a gpuArray in each of Octave's functions that has no method of its own.
//
// A built-in falls back, unless it is listed here. An m-file runs as written, on the device as far
// as its operations do, unless it or its folder is listed here.
#include <octave/Cell.h>
#include <octave/octave-config.h>

#include <set>

#include "catalogue.hpp"
#include "dispatch.hpp"
#include "fallback.hpp"
#include "interpreter.hpp"
#include "methods/methods.hpp"
#include "origin.hpp"
#include "value.hpp"

namespace arrayport::binding {
namespace {

using Names = std::vector<std::string>;

// These pass a value on, or ask only what it answers without its elements.
constexpr const char* untouched = R"(
  assignin cell2struct cellfun display feval onCleanup struct subsasgn subsref
  columns end length ndims numel numfields rows size size_equal sizeof typeinfo
  is_dq_string is_function_handle is_sq_string isbool iscell iscellstr ischar iscolumn iscomplex
  isempty isfield isfloat isinteger isjava islogical ismatrix isnull isnumeric isreal isrow
  isscalar issparse issquare isstring isstruct isvarname isvector
  strcmp strcmpi strncmp strncmpi getappdata guidata setappdata)";

// Display, files, graphics, conditions and sizes.
constexpr const char* downloads = R"(
  audiowrite disp error fdisp fprintf fputs fwrite printf puts sprintf warning
  char int2str num2hex num2str rat rats strvcat assert
  get ishghandle set colormap image imagesc imshow imwrite
  cell e i I j J NA pause pi)";
constexpr const char* download_folders = "audio gui io plot strings time";

// Questions, whose answers programs use as plain values.
constexpr const char* questions = "nzmax sprank";

// M-files that would leave the device at every step.
constexpr const char* fallback_folders = "geometry ode optimization special-matrix";

Names functions_in(const char* folders) {
  Names names;
  for (const std::string& folder : words(folders)) {
    const Names more = core_function_names(folder);
    names.insert(names.end(), more.begin(), more.end());
  }
  return names;
}

Function download(const std::string& name) {
  return [name](const octave_value_list& arguments, int outputs) {
    return call_on_downloads(name, arguments, outputs);
  };
}

template <Answer Where>
Function fallback(const std::string& name) {
  return [name](const octave_value_list& arguments, int outputs) {
    return fall_back({name, no_device_form, Where}, arguments, outputs);
  };
}

// A built-in that is reached without dispatch cannot tell a gpuArray's type, and some then abort.
// These are the two ways to reach one.

octave_value_list builtin(const octave_value_list& arguments, int outputs) {
  const octave_value function = find_plain_function("builtin", ovl());
  const auto run = [&](const octave_value_list& given) {
    return call_function(function, given, outputs);
  };
  const std::string name = function_name(arguments(0));
  if (name.empty() || !has_method(name)) return run(arguments);
  return fall_back({name, "it was called through builtin"}, arguments, run);
}

bool names_a_method(const octave_value_list& arguments, int /*outputs*/) {
  if (arguments.length() < 2 || !arguments(0).is_string()) return false;
  const std::string name = function_name(arguments(0));
  if (name.empty() || !has_method(name)) return false;
  return holds_gpu(arguments.cell_value());
}

octave_value_list cellfun_by_handle(octave_value_list arguments, int outputs) {
  arguments(0) = call_by_name("str2func", arguments(0))(0);
  return call_intercepted("cellfun", arguments, outputs);
}

}  // namespace

void install_generic() {
  install_method("builtin", builtin);
  intercept("cellfun", names_a_method, cellfun_by_handle);

  const Names exempt = words(untouched);
  const std::set<std::string> skipped(exempt.begin(), exempt.end());
  const auto install = [&](const Names& names, Function (*method_for)(const std::string&)) {
    for (const std::string& name : names) {
      // A dot marks a function in a package, which is never dispatched.
      if (!skipped.contains(name) && !catalogue().contains(name) &&
          name.find('.') == std::string::npos) {
        install_method(name, method_for(name));
      }
    }
  };
  install(words(downloads), download);
  install(functions_in(download_folders), download);
  install(words(questions), fallback<Answer::plain>);
  install(functions_in(fallback_folders), fallback<Answer::on_device>);
  install(built_in_names(), fallback<Answer::on_device>);
}

}  // namespace arrayport::binding
