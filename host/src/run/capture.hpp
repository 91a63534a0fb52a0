// From the graph to the planner: pending nodes become a tape, and their data its bindings.
#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <optional>

#include "graph/graph.hpp"
#include "plan/tape.hpp"

namespace arrayport::run {

// What a slot stands for in one run of a plan.
struct Binding {
  graph::Node* node = nullptr;
  device::Data* data = nullptr;
  std::int64_t offset = 0;  // of an array's first element
  ap_scalar scalar{};
  std::uint32_t site = 0;
  std::int64_t first_position = 0;  // of a draw, in its stream
};
using Bindings = boost::container::small_vector<Binding, 24>;

// Nothing else may traverse or change the graph while one of these is being filled.
class Capture {
 public:
  explicit Capture(graph::Graph& graph) : traversal_(graph.start_traversal()) {}

  // Adds a node and all that is pending under it. If that includes a mispredicted node, this one is
  // marked as mispredicted too, and has no value.
  std::optional<plan::ValueId> add(graph::Node& node);
  // The same, for a node that is not speculative.
  plan::ValueId add_checked(graph::Node& node);
  // The same, for a node that is to be stored.
  void require(graph::Node& node);
  // Requires the held reductions that could share a pass with one that has been added: they have
  // its shape, and read one of its inputs.
  void require_siblings(graph::Graph& graph);
  plan::ValueId add_scalar(ElementType type, ap_scalar scalar);
  // Memory that a body writes into, from an element on.
  plan::ValueId add_target(ElementType type, device::Data& data, std::int64_t offset);
  void set_body(plan::Body body) { tape_.body = std::move(body); }

  // Call it once, when all has been added.
  const plan::Tape& finish();
  // So that a later plan stores what it would compute for the second time.
  void mark_computed() const;

  Bindings& bindings() { return bindings_; }

 private:
  struct History {
    std::uint32_t reads = 0;    // by the values of the tape
    bool does_work = false;     // it is more than a rearrangement of what is in memory
    bool repeats_work = false;  // an earlier plan has computed it, or something under it
  };

  plan::ValueId append(const plan::Value& value, const Binding& binding, History history);
  plan::ValueId add_seed(std::uint64_t seed);

  std::uint64_t traversal_;
  plan::Tape tape_;
  Bindings bindings_;  // a value's slot is its own number
  boost::container::small_vector<History, 24> histories_;
  std::optional<plan::ValueId> seed_;
};

}  // namespace arrayport::run
