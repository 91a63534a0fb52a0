// Everything that the binding asks of Octave's interpreter. Its internals, which differ between
// Octave 7 and 10, are touched only behind this header.
#pragma once

#include <octave/octave-config.h>
#include <octave/ovl.h>

#include <functional>
#include <string>
#include <vector>

namespace arrayport::binding {

// What dispatch and `class` call our values.
inline constexpr const char* array_class = "gpuArray";

using Function = std::function<octave_value_list(const octave_value_list& arguments, int outputs)>;

// Installed functions survive `clear all`.

// Runs `body` when `name` is called with a gpuArray. The first body given for a name stays.
void install_method(const std::string& name, Function body);

// Also catches calls that have no gpuArray to dispatch on, such as zeros(3, 'gpuArray'). `wanted`
// sees every call of `name`, so it must be quick; `body` runs if it agrees.
void intercept(const std::string& name, bool (*wanted)(const octave_value_list&), Function body);

// Calls the function that `intercept` stands in front of.
octave_value_list call_intercepted(const std::string& name, const octave_value_list& arguments,
                                   int outputs);

struct Constructor {
  Function construct;  // gpuArray(...)
  // gpuArray.name(...)
  std::function<octave_value_list(const std::string&, const octave_value_list&)> call_static;
  void (*on_exit)();  // runs as the interpreter shuts down, while libraries are still whole
};
void install_constructor(Constructor constructor);

// What `name` means for these arguments if gpuArray has no methods. Raises if it means nothing.
octave_value find_plain_function(const std::string& name, const octave_value_list& arguments);
octave_value_list call_function(const octave_value& function, const octave_value_list& arguments,
                                int outputs);
// Dispatches as a call in a program would.
octave_value_list call_by_name(const std::string& name, const octave_value_list& arguments,
                               int outputs = 1);

bool has_method(const std::string& name);
bool is_built_in(const std::string& name);
// Whether `function` is written in Octave's language, and not by Octave's authors.
bool is_user_function(const octave_value& function);
// "plus" for @plus or 'plus'. Empty for anything else.
std::string function_name(const octave_value& function);

// The names in a list that spaces separate.
std::vector<std::string> words(const char* text);
std::vector<std::string> built_in_names();
// Octave's own m-files under a folder such as "plot".
std::vector<std::string> core_function_names(const std::string& folder);

// Whether the running code is one of Octave's own m-files.
bool caller_is_core();
// "/home/me/model.m:12", the innermost place in the user's files. Empty at the prompt.
std::string user_location();

octave::type_info& type_table();
// Keeps the running oct-file loaded.
void lock_current_function();

bool interrupt_is_pending();

}  // namespace arrayport::binding
