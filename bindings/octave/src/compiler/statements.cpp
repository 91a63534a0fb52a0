#include <octave/octave-config.h>
#include <octave/pt-walk.h>

#include <filesystem>

#include "arrayport/elementwise.hpp"
#include "compiler/columns.hpp"
#include "compiler/frame.hpp"
#include "compiler/mixed.hpp"
#include "compiler/range.hpp"
#include "fallback.hpp"
#include "interpreter.hpp"
#include "value.hpp"

namespace arrayport::binding {
namespace {

using namespace octave;

// A short loop is written out, so that its counter can be a plain subscript or exponent.
constexpr octave_idx_type max_unrolled = 8;

class Surveyor final : public tree_walker {
 public:
  explicit Surveyor(Survey& survey) : survey_(survey) {}

  void visit_simple_assignment(tree_simple_assignment& node) override {
    note(node.left_hand_side());
    tree_walker::visit_simple_assignment(node);
  }
  void visit_multi_assignment(tree_multi_assignment& node) override {
    for (tree_expression* target : *node.left_hand_side()) note(target);
    tree_walker::visit_multi_assignment(node);
  }
  void visit_simple_for_command(tree_simple_for_command& node) override {
    note(node.left_hand_side());
    tree_walker::visit_simple_for_command(node);
  }
  void visit_prefix_expression(tree_prefix_expression& node) override { visit_unary(node); }
  void visit_postfix_expression(tree_postfix_expression& node) override { visit_unary(node); }
  void visit_break_command(tree_break_command& /*node*/) override { survey_.breaks = true; }
  void visit_continue_command(tree_continue_command& /*node*/) override {
    survey_.continues = true;
  }
  void visit_return_command(tree_return_command& /*node*/) override { survey_.returns = true; }

 private:
  void note(tree_expression* target) { survey_.assigned.insert(target->name()); }
  void visit_unary(tree_unary_expression& node) {
    if (node.op_type() == octave_value::op_incr || node.op_type() == octave_value::op_decr)
      note(node.operand());
    node.operand()->accept(*this);
  }

  Survey& survey_;
};

template <class Node>
Node* as(tree_command& command) {
  return dynamic_cast<Node*>(&command);
}

}  // namespace

Survey::Survey(tree& code) {
  Surveyor surveyor(*this);
  code.accept(surveyor);
}

Survey::Survey(tree_statement_list* code) {
  Surveyor surveyor(*this);
  if (code != nullptr) code->accept(surveyor);
}

void Frame::note_line(int line) {
  const std::string file = std::filesystem::path(function_.fcn_file_name()).filename();
  if (function_.is_anonymous_function() || line < 1) return;
  compilation_.place =
      "line " + std::to_string(line) + " of " + (file.empty() ? function_.name() : file) + ": ";
}

bool Frame::execute(tree_statement_list* statements) {
  if (statements == nullptr) return true;
  for (tree_statement* statement : *statements) {
    note_line(statement->line());
    if (tree_expression* expression = statement->expression()) {
      if (!evaluate(*expression, 0).empty() && statement->print_result())
        decline("printing has no device form");
    } else if (statement->command() != nullptr && !execute(*statement->command())) {
      return false;
    }
  }
  return true;
}

bool Frame::execute(tree_command& command) {
  if (auto* chain = as<tree_if_command>(command)) {
    std::vector<Branch> branches;
    for (tree_if_clause* clause : *chain->cmd_list()) {
      Branch& branch = branches.emplace_back(Branch{nullptr, clause->commands()});
      if (!clause->is_else_clause())
        branch.condition = [this, clause] { return evaluate(*clause->condition()); };
    }
    return execute_branches(branches, Survey(command).assigned);
  }
  if (auto* choice = as<tree_switch_command>(command)) return execute_switch(*choice);
  // First, because before Octave 10 it is a kind of while.
  if (auto* loop = as<tree_do_until_command>(command)) return execute_while(*loop, false);
  if (auto* loop = as<tree_while_command>(command)) return execute_while(*loop, true);
  if (auto* loop = as<tree_simple_for_command>(command)) return execute_for(*loop);
  if (as<tree_break_command>(command) != nullptr) return jump(Exit::loop);
  if (as<tree_continue_command>(command) != nullptr) return jump(Exit::iteration);
  if (as<tree_return_command>(command) != nullptr) return jump(Exit::function);
  if (as<tree_no_op_command>(command) != nullptr || as<tree_function_def>(command) != nullptr)
    return true;
  const std::string code = command.str_print_code();
  decline("'", code.substr(0, code.find_first_of(" \n")), "' has no device form");
}

bool Frame::execute_branches(std::span<const Branch> branches, const Variables::Names& assigned) {
  if (branches.empty()) return true;
  const Branch& first = branches.front();
  const octave_value condition = first.condition ? first.condition() : octave_value(true);
  if (!varies(condition))
    return condition.is_true() ? execute(first.body)
                               : execute_branches(branches.subspan(1), assigned);

  const Array holds = trace_.statement(truth_of(condition));
  variables_.carry(assigned, blocks_deep_++ == 0);
  const Variables::Values before = variables_.values();
  trace_.begin_if(holds);
  bool goes_on = execute(first.body);
  variables_.flush();
  if (branches.size() > 1) {
    variables_.restore(before);
    trace_.begin_else();
    goes_on |= execute_branches(branches.subspan(1), assigned);
    variables_.flush();
  }
  trace_.end_block();
  variables_.restore(before, assigned);
  --blocks_deep_;
  return goes_on || branches.size() == 1;
}

bool Frame::execute_switch(tree_switch_command& command) {
  const octave_value value = evaluate(*command.switch_value());
  const auto matches = [this, value](const octave_value& label) {
    if (!varies(value) && !varies(label)) return octave_value(value.is_equal(label));
    if (!varies(label)) to_number(label);
    if (!varies(value)) to_number(value);
    return apply(octave_value::op_eq, value, label);
  };
  std::vector<Branch> branches;
  for (tree_switch_case* option : *command.case_list()) {
    Branch& branch = branches.emplace_back(Branch{nullptr, option->commands()});
    if (option->is_default_case()) continue;
    branch.condition = [this, matches, option] {
      const octave_value given = evaluate(*option->case_label());
      const Cell labels = given.iscell() ? given.cell_value() : Cell(given);
      octave_value any = false;
      for (octave_idx_type k = 0; k < labels.numel(); ++k)
        any = binary_op(octave_value::op_el_or, any, matches(labels(k)));
      return any;
    };
  }
  return execute_branches(branches, Survey(command).assigned);
}

void Frame::in_loop(Exit exit, const Variables::Names& assigned, const Block& body) {
  variables_.carry(assigned, blocks_deep_++ == 0);
  if (exit == Exit::loop) variables_.restore(variables_.values(), assigned);
  const Variables::Values before = variables_.values();
  loops_.push_back({exit});
  trace_.begin_loop();
  if (body()) variables_.flush();
  trace_.end_block();
  const std::optional<Trace::Variable> passes_through = loops_.back().passes_through;
  loops_.pop_back();
  variables_.restore(before, assigned);
  --blocks_deep_;
  if (!passes_through) return;
  const Array passes = trace_.read(*passes_through);
  trace_.write(*passes_through, constant(runtime(), false));
  trace_.break_if(passes);
}

void Frame::leave_loop_if(const Array& condition) {
  const Array leaves = trace_.statement(condition);
  variables_.flush();
  trace_.break_if(leaves);
}

bool Frame::jump(Exit exit) {
  const Array yes = constant(runtime(), true);
  auto loop = loops_.rbegin();
  for (; loop != loops_.rend() && loop->exit != exit; ++loop) {
    if (!loop->passes_through) loop->passes_through = trace_.variable(ElementType::logical);
    trace_.write(*loop->passes_through, yes);
  }
  if (loop == loops_.rend()) decline("a jump stands outside every loop");
  leave_loop_if(yes);
  return false;
}

bool Frame::execute_iteration(tree_statement_list* body) {
  const Survey survey(body);
  if (!survey.continues) return execute(body);
  in_loop(Exit::iteration, survey.assigned, [&] { return execute(body) && jump(Exit::iteration); });
  return true;
}

template <class Loop>
bool Frame::execute_while(Loop& command, bool tests_first) {
  in_loop(Exit::loop, Survey(command).assigned, [&] {
    if (tests_first) leave_loop_if(!truth_of(evaluate(*command.condition())));
    if (!execute_iteration(command.body())) return false;
    if (!tests_first) leave_loop_if(truth_of(evaluate(*command.condition())));
    return true;
  });
  return true;
}

bool Frame::execute_for(tree_simple_for_command& command) {
  const Survey survey(command);
  octave_value_list bounds;
  if (auto* range = dynamic_cast<tree_colon_expression*>(command.control_expr())) {
    bounds = ovl(evaluate(*range->base()),
                 range->increment() != nullptr ? evaluate(*range->increment()) : octave_value(1.0),
                 evaluate(*range->limit()));
  }
  const bool has_varying_bound = any_varies(bounds);
  for (octave_idx_type k = 0; k < bounds.length(); ++k) check_not_column(compilation_, bounds(k));
  const octave_value row = has_varying_bound ? octave_value()
                           : bounds.empty()  ? evaluate(*command.control_expr())
                                             : call_by_name("colon", bounds)(0);
  if (!has_varying_bound && (row.rows() > 1 || row.iscell() || row.ndims() > 2))
    decline("a loop over columns has no device form");
  check_not_column(compilation_, row);
  if (is_mixed(row)) to_number(row);
  const auto item = [&](const octave_value& k) {
    if (!is_gpu(row) && !is_gpu(k)) return octave_value(row).index_op(ovl(k));
    if (bounds.empty()) return element_of(row, ovl(k));
    return wrap(range_element(bounds, to_number(k)));
  };

  if (!has_varying_bound && row.numel() <= max_unrolled && !survey.breaks && !survey.continues) {
    for (octave_idx_type k = 1; k <= row.numel(); ++k) {
      assign(*command.left_hand_side(), item(static_cast<double>(k)));
      if (!execute(command.body())) return false;
    }
    return true;
  }

  const Array trips =
      trace_.statement(has_varying_bound ? range_length(bounds)
                                         : constant(runtime(), static_cast<double>(row.numel())));
  if (has_varying_bound) trace_.give_up_if(isnan(trips));
  const Trace::Variable done = trace_.variable(ElementType::f64);
  trace_.write(done, constant(runtime(), 0.0));
  in_loop(Exit::loop, survey.assigned, [&] {
    const Array k = trace_.statement(trace_.read(done) + 1);
    leave_loop_if(!(k <= trips));
    trace_.write(done, k);
    assign(*command.left_hand_side(), item(wrap(k)));
    return execute_iteration(command.body());
  });
  return true;
}

}  // namespace arrayport::binding
