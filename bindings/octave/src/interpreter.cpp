#include "interpreter.hpp"

#include <octave/interpreter.h>
#include <octave/oct-string.h>
#include <octave/ov-fcn-handle.h>

#include <iterator>
#include <sstream>

namespace arrayport::binding {

octave::interpreter& interpreter() { return *octave::interpreter::the_interpreter(); }

octave_value_list call_function(const octave_value& function, const octave_value_list& arguments,
                                int outputs) {
  return interpreter().feval(function, arguments, outputs);
}

octave_value_list call_by_name(const std::string& name, const octave_value_list& arguments,
                               int outputs) {
  return interpreter().feval(name, arguments, outputs);
}

bool is_built_in(const std::string& name) {
  return interpreter().get_symbol_table().is_built_in_function_name(name);
}

std::string function_name(const octave_value& function) {
  if (function.is_string()) return function.rows() == 1 ? function.string_value() : "";
  if (!function.is_function_handle()) return "";
  const octave_fcn_handle& handle = *function.fcn_handle_value();
  return handle.is_simple() ? handle.fcn_name() : "";
}

std::string help_text(const std::string& name) {
  return call_by_name("get_help_text", ovl(name))(0).string_value();
}

std::vector<std::string> words(const char* text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

std::vector<std::string> built_in_names() {
  const std::list<std::string> names = interpreter().get_symbol_table().built_in_function_names();
  return {names.begin(), names.end()};
}

bool is_word(const octave_value& value) {
  return value.is_string() && value.ndims() == 2 && value.rows() == 1;
}

bool is_word(const octave_value& value, const char* text) {
  return is_word(value) && octave::string::strcmpi(value.string_value(), text);
}

octave::type_info& type_table() { return interpreter().get_type_info(); }

void lock_current_function() { interpreter().mlock(); }

bool interrupt_is_pending() { return octave_interrupt_state > 0; }

}  // namespace arrayport::binding
