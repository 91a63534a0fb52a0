#pragma once

#include <cstddef>
#include <initializer_list>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "graph/graph.hpp"

namespace arrayport::run {

// The instructions of a trace, kept until it is known which of them matter.
class TracedProgram {
 public:
  using Line = std::size_t;

  explicit TracedProgram(graph::Graph& graph) : graph_(graph) {}
  TracedProgram(const TracedProgram&) = delete;
  TracedProgram& operator=(const TracedProgram&) = delete;
  ~TracedProgram();

  Line add(unsigned opcode, ElementType type, std::initializer_list<Line> args = {});
  // Adds what a node with one element needs, unless that is still in sight.
  Line value_of(graph::Node& node);
  // These two are placed before everything else.
  Line input(graph::Node& node);
  Line variable(ElementType type);

  void give_up_if(Line condition);
  bool is_in_loop() const;

  struct Output {
    Line value;
    device::Data* data;
  };
  // Returns whether an element gave up.
  bool run(Extent count, std::span<const Output> outputs) const;

 private:
  struct Entry {
    unsigned opcode;
    ElementType type;
    std::array<Line, 3> args{};
    graph::Node* node = nullptr;  // what is loaded or gathered
    ap_scalar scalar{};
    bool comes_first = false;
  };
  struct Block {
    bool is_loop = false;
    std::size_t failures = 0;                   // when it was opened
    std::map<std::uint64_t, Line> values = {};  // by the serial of their nodes
  };

  Line add(Entry entry);
  Line emit(graph::Node& node);
  std::vector<bool> needed(std::span<const Output> outputs) const;
  bool is_needless_copy(Line line, const std::vector<bool>& is_needed) const;

  graph::Graph& graph_;
  std::vector<Entry> entries_;
  std::vector<Block> blocks_{Block{}};
  std::optional<Line> has_failed_;  // a variable
  std::size_t failures_ = 0;        // the places that set it
};

}  // namespace arrayport::run
