// Calls into Octave's interpreter, and what it knows of the running code.
#pragma once

#include <octave/octave-config.h>
#include <octave/ovl.h>

#include <functional>
#include <string>
#include <vector>

namespace octave {
class interpreter;
}

namespace arrayport::binding {

// What dispatch and `class` call our values.
inline constexpr const char* array_class = "gpuArray";

using Function = std::function<octave_value_list(const octave_value_list& arguments, int outputs)>;

octave::interpreter& interpreter();

octave_value_list call_function(const octave_value& function, const octave_value_list& arguments,
                                int outputs);
// Dispatches as a call in a program would.
octave_value_list call_by_name(const std::string& name, const octave_value_list& arguments,
                               int outputs = 1);

bool is_built_in(const std::string& name);
// "plus" for @plus or 'plus'. Empty for anything else.
std::string function_name(const octave_value& function);
// What `help NAME` shows, before it is formatted.
std::string help_text(const std::string& name);

// The names in a list that spaces separate.
std::vector<std::string> words(const char* text);
std::vector<std::string> built_in_names();

// Whether `value` is one row of text.
bool is_word(const octave_value& value);
// Whether it is that text, in any letter case.
bool is_word(const octave_value& value, const char* text);

octave::type_info& type_table();
// Keeps the running oct-file loaded.
void lock_current_function();

bool interrupt_is_pending();

}  // namespace arrayport::binding
