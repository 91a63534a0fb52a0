#include "matlab/scripts.hpp"

#include <octave/interpreter.h>
#include <octave/ov-usr-fcn.h>
#include <octave/pt-cmd.h>
#include <octave/pt-eval.h>
#include <octave/pt-stmt.h>
#include <octave/stack-frame.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <vector>

#include "interpreter.hpp"

namespace arrayport::binding {
namespace {

struct Definition {
  octave_value value;
  bool is_at_the_end = true;

  octave_user_function& function() const { return *value.user_function_value(); }
};

std::vector<Definition> definitions_in(octave::tree_statement_list& statements) {
  std::vector<Definition> definitions;
  for (octave::tree_statement* statement : statements) {
    if (auto* definition = dynamic_cast<octave::tree_function_def*>(statement->command())) {
      definitions.push_back({definition->function()});
    } else if (!statement->is_end_of_fcn_or_script()) {
      for (Definition& earlier : definitions) earlier.is_at_the_end = false;
    }
  }
  return definitions;
}

// A script in Octave's own style may use one function of a name, and then define another.
bool means_one_function(const Definition& definition, const std::vector<Definition>& all) {
  const std::string name = definition.function().name();
  const auto has_the_name = [&](const Definition& other) {
    return other.function().name() == name;
  };
  if (std::count_if(all.begin(), all.end(), has_the_name) > 1) return false;
  if (definition.is_at_the_end) return true;
  const octave_value known = interpreter().get_symbol_table().find_function(name, ovl());
  return known.is_undefined() ||
         known.function_value()->fcn_file_name() == definition.function().fcn_file_name();
}

// Makes the script's functions its subfunctions, as those of a function file are.
void declare_functions(octave_user_code& script) {
  const std::vector<Definition> definitions = definitions_in(*script.body());
  if (definitions.empty()) return;
  octave::symbol_scope scope = script.scope();
  for (const Definition& definition : definitions) {
    if (!means_one_function(definition, definitions)) continue;
    octave_user_function& function = definition.function();
    function.mark_as_subfunction();
    function.scope().set_parent(scope);
    scope.install_subfunction(function.name(), definition.value);
  }
  // A handle that the script made may outlive it, and holds its scope only weakly. The table is
  // never destroyed, since the interpreter is gone by then.
  static auto& scopes = *new std::map<std::string, octave::symbol_scope>;
  scopes.insert_or_assign(script.fcn_file_name(), scope);
}

class ScriptEvaluator final : public octave::tree_evaluator {
 public:
  using tree_evaluator::tree_evaluator;

  void visit_statement_list(octave::tree_statement_list& statements) override {
    if (statements.is_script_body()) declare_functions(*current_user_code());
    tree_evaluator::visit_statement_list(statements);
  }
};

}  // namespace

// Octave offers no hook at the start of a script, which may be sourced or called by name. But its
// evaluator visits every body through a virtual function. So the evaluator is given the table of
// virtual functions of a subclass that adds no data. Under the Itanium C++ ABI, which GCC and Clang
// follow, the address of that table is an object's first word.
void declare_functions_of_scripts() {
  static_assert(sizeof(ScriptEvaluator) == sizeof(octave::tree_evaluator));
  octave::tree_evaluator& evaluator = interpreter().get_evaluator();
  const ScriptEvaluator model(interpreter());
  std::memcpy(static_cast<void*>(&evaluator), static_cast<const void*>(&model), sizeof(void*));

  for (const auto& frame : evaluator.backtrace_frames()) {
    if (frame->is_user_script_frame()) declare_functions(*frame->function()->user_code_value());
  }
}

}  // namespace arrayport::binding
