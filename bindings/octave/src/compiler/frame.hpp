#pragma once

#include <octave/octave-config.h>
#include <octave/ov-usr-fcn.h>
#include <octave/pt-all.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compiler/variables.hpp"

namespace arrayport::binding {

// See calls.cpp.
octave_value_list call_handle(Compilation& compilation, const octave_value& handle,
                              const octave_value_list& arguments, int outputs);
octave_value_list call_named(Compilation& compilation, const std::string& name,
                             const octave::symbol_scope& scope, const octave_value_list& arguments,
                             int outputs);

// What a stretch of code does, found before it is followed.
struct Survey {
  explicit Survey(octave::tree& code);
  explicit Survey(octave::tree_statement_list* code);

  Variables::Names assigned;
  bool breaks = false;
  bool continues = false;
  bool returns = false;
};

// One call of a function that is written in Octave's language.
class Frame {
 public:
  Frame(Compilation& compilation, octave_user_function& function)
      : compilation_(compilation),
        trace_(compilation.trace),
        function_(function),
        variables_(compilation) {}

  // See calls.cpp.
  void capture(const octave_value& workspace);
  octave_value_list run(const octave_value_list& arguments, int outputs);

 private:
  // Each is a loop of the kernel. A jump leaves the innermost one of its kind.
  enum class Exit : std::uint8_t { loop, iteration, function };
  struct OpenLoop {
    Exit exit;
    std::optional<Trace::Variable> passes_through = {};  // set by a jump to one further out
  };
  // It returns whether its end can be reached.
  using Block = std::function<bool()>;
  struct Branch {
    std::function<octave_value()> condition;  // none for the last resort
    octave::tree_statement_list* body;
  };

  // See expressions.cpp.
  octave_value evaluate(octave::tree_expression& expression);
  octave_value_list evaluate(octave::tree_expression& expression, int outputs);
  octave_value_list evaluate_index(octave::tree_index_expression& expression, int outputs);
  octave_value_list evaluate_name(const std::string& name, const octave_value_list& arguments,
                                  int outputs);
  octave_value_list evaluate_list(octave::tree_argument_list* list, const octave_value& indexed);
  octave_value evaluate_boolean(octave::tree_boolean_expression& expression);
  octave_value element_of(const octave_value& table, const octave_value_list& subscripts);
  octave_value apply(octave_value::binary_op operation, const octave_value& a,
                     const octave_value& b);
  octave_value apply(octave_value::unary_op operation, const octave_value& x);
  // As a logical symbol or constant. NaN makes the element give up.
  Array truth_of(const octave_value& condition);
  octave_value admitted(const octave_value& value);
  void assign(octave::tree_expression& target, const octave_value& value);

  // See statements.cpp. Each returns whether what follows it can be reached.
  bool execute(octave::tree_statement_list* statements);
  bool execute(octave::tree_command& command);
  bool execute_branches(std::span<const Branch> branches, const Variables::Names& assigned);
  bool execute_switch(octave::tree_switch_command& command);
  template <class Loop>
  bool execute_while(Loop& command, bool tests_first);
  bool execute_for(octave::tree_simple_for_command& command);
  bool execute_iteration(octave::tree_statement_list* body);
  void in_loop(Exit exit, const Variables::Names& assigned, const Block& body);
  void leave_loop_if(const Array& condition);
  bool jump(Exit exit);
  void note_line(int line);

  Compilation& compilation_;
  Trace& trace_;
  octave_user_function& function_;
  Variables variables_;
  Variables::Names captured_;
  std::vector<OpenLoop> loops_;
  int blocks_deep_ = 0;
  std::vector<double> ends_;  // what `end` means in each subscript that is being evaluated
  int argument_count_ = 0;
  int output_count_ = 0;
};

}  // namespace arrayport::binding
