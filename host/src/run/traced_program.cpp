#include "run/traced_program.hpp"

#include <algorithm>

#include "run/evaluate.hpp"

namespace arrayport::run {
namespace {

using graph::Graph;
using graph::Kind;
using graph::Node;

using enum ElementType;

constexpr std::size_t max_entries = 4096;

}  // namespace

TracedProgram::~TracedProgram() {
  for (const Entry& entry : entries_) {
    if (entry.node != nullptr) graph_.drop(*entry.node);
  }
}

TracedProgram::Line TracedProgram::add(Entry entry) {
  if (entries_.size() == max_entries)
    throw Error(ErrorCode::unsupported, "it is too large for one kernel");
  entries_.push_back(entry);
  if (entry.node != nullptr) Graph::keep(*entry.node);
  return entries_.size() - 1;
}

TracedProgram::Line TracedProgram::add(unsigned opcode, ElementType type,
                                       std::initializer_list<Line> args) {
  const bool closes = opcode == AP_OP_ELSE || opcode == AP_OP_END;
  if (closes && blocks_.size() == 1) throw Error(ErrorCode::invalid, "trace: no block is open");
  // An element that has failed goes on with values that mean nothing, and might never leave a loop.
  if (closes && blocks_.back().is_loop && failures_ > blocks_.back().failures) {
    add(AP_OP_BREAK, logical, {has_failed_.value()});
  }
  if (closes) blocks_.pop_back();
  if (opcode == AP_OP_IF || opcode == AP_OP_ELSE || opcode == AP_OP_LOOP) {
    blocks_.push_back({opcode == AP_OP_LOOP, failures_});
  }
  Entry entry{opcode, type};
  std::copy(args.begin(), args.end(), entry.args.begin());
  return add(entry);
}

TracedProgram::Line TracedProgram::value_of(Node& node) {
  for (const Block& block : blocks_) {
    if (const auto known = block.values.find(node.serial); known != block.values.end())
      return known->second;
  }
  const Line line = emit(node);
  return blocks_.back().values[node.serial] = line;
}

TracedProgram::Line TracedProgram::emit(Node& node) {
  if (node.count() != 1)
    throw Error(ErrorCode::unsupported, "a ", node.shape, " array is not one number");
  switch (node.kind) {
    case Kind::symbol: return sdk::from_scalar<std::uint64_t>(node.scalar);
    case Kind::constant: {
      const auto is_same = [&](const Entry& entry) {
        return entry.opcode == AP_OP_SCALAR && entry.type == node.type &&
               std::equal(entry.scalar.words, entry.scalar.words + 2, node.scalar.words);
      };
      const auto known = std::find_if(entries_.begin(), entries_.end(), is_same);
      if (known != entries_.end()) return known - entries_.begin();
      return add({AP_OP_SCALAR, node.type, {}, nullptr, node.scalar, true});
    }
    case Kind::guard: give_up_if(value_of(*node.input[1])); return value_of(*node.input[0]);
    case Kind::apply: {
      Entry entry{node.opcode, node.type};
      for (std::size_t k = 0; k < node.input_count; ++k)
        entry.args.at(k) = value_of(*node.input.at(k));
      return add(entry);
    }
    case Kind::gather:
      if (node.input[0]->symbolic) break;
      return add({AP_OP_GATHER, node.type, {value_of(*node.input[1])}, node.input[0]});
    case Kind::view:
      if (node.input[0]->count() == 1) return value_of(*node.input[0]);
      break;
    default: break;
  }
  if (node.symbolic || node.speculative)
    throw Error(ErrorCode::unsupported, "it works on a whole array");
  return input(node);
}

TracedProgram::Line TracedProgram::input(Node& node) {
  return add({AP_OP_LOAD, node.type, {}, &node, {}, true});
}

TracedProgram::Line TracedProgram::variable(ElementType type) {
  const Line zero = add({AP_OP_SCALAR, type, {}, nullptr, {}, true});
  return add({AP_OP_VARIABLE, type, {zero}, nullptr, {}, true});
}

void TracedProgram::give_up_if(Line condition) {
  if (!has_failed_) has_failed_ = variable(logical);
  add(AP_OP_ASSIGN, logical, {*has_failed_, add(AP_OP_bit_or, logical, {*has_failed_, condition})});
  ++failures_;
}

bool TracedProgram::is_in_loop() const {
  return std::any_of(blocks_.begin(), blocks_.end(),
                     [](const Block& block) { return block.is_loop; });
}

// An assignment matters only if its variable is read, perhaps by an earlier line of a loop.
std::vector<bool> TracedProgram::needed(std::span<const Output> outputs) const {
  std::vector<bool> is_needed(entries_.size());
  for (const Output& output : outputs) is_needed[output.value] = true;
  if (has_failed_) is_needed[*has_failed_] = true;
  for (std::vector<bool> before; before != is_needed;) {
    before = is_needed;
    for (Line line = entries_.size(); line-- > 0;) {
      const Entry& entry = entries_[line];
      const sdk::OpcodeInfo opcode = sdk::opcode_info(entry.opcode);
      if (!opcode.defines_value)
        is_needed[line] = entry.opcode != AP_OP_ASSIGN || is_needed[entry.args[0]];
      for (unsigned k = 0; is_needed[line] && k < opcode.arity; ++k)
        is_needed[entry.args.at(k)] = true;
    }
  }
  return is_needed;
}

// Whether the line copies a variable that cannot change while the copy is in use.
bool TracedProgram::is_needless_copy(Line line, const std::vector<bool>& is_needed) const {
  if (entries_[line].opcode != AP_OP_VARIABLE || entries_[line].comes_first) return false;
  bool may_have_changed = false;
  for (Line later = line + 1; later < entries_.size(); ++later) {
    if (!is_needed[later]) continue;
    const Entry& entry = entries_[later];
    const auto args = std::span(entry.args).first(sdk::opcode_info(entry.opcode).arity);
    if (may_have_changed && std::count(args.begin(), args.end(), line) > 0) return false;
    may_have_changed |= entry.opcode == AP_OP_LOOP ||
                        (entry.opcode == AP_OP_ASSIGN && args[0] == entries_[line].args[0]);
  }
  return true;
}

bool TracedProgram::run(Extent count, std::span<const Output> outputs) const {
  if (count == 0) return false;
  const std::vector<bool> is_needed = needed(outputs);
  Capture capture(graph_);
  plan::Body body{Strided::contiguous(count), {}};
  std::vector<sdk::Value> values(entries_.size());
  const auto write = [&](unsigned opcode, ElementType type, std::span<const Line> args,
                         plan::ValueId value = 0) {
    plan::Body::Statement& statement =
        body.statements.emplace_back(plan::Body::Statement{opcode, type, {}, value});
    for (unsigned k = 0; k < sdk::opcode_info(opcode).arity; ++k)
      statement.args.at(k) = values[args[k]];
    return static_cast<sdk::Value>(body.statements.size() - 1);
  };
  const auto value_read_by = [&](const Entry& entry) -> plan::ValueId {
    if (entry.opcode == AP_OP_SCALAR) return capture.add_scalar(entry.type, entry.scalar);
    return entry.node != nullptr ? capture.add_checked(*entry.node) : 0;
  };

  for (const bool first : {true, false}) {
    for (Line line = 0; line < entries_.size(); ++line) {
      const Entry& entry = entries_[line];
      if (!is_needed[line] || entry.comes_first != first) continue;
      const bool is_output = std::ranges::count(outputs, line, &Output::value) > 0;
      values[line] = !is_output && is_needless_copy(line, is_needed)
                         ? values[entry.args[0]]
                         : write(entry.opcode, entry.type, entry.args, value_read_by(entry));
    }
  }
  if (has_failed_) write(AP_OP_FLAG, logical, {&*has_failed_, 1});
  for (const auto& [line, data] : outputs) {
    const ElementType type = entries_[line].type;
    write(AP_OP_STORE, type, {&line, 1}, capture.add_target(type, *data, 0));
  }
  capture.set_body(std::move(body));
  return run_captured(graph_, capture);
}

}  // namespace arrayport::run
