#pragma once

#include <boost/container/static_vector.hpp>
#include <boost/intrusive/list.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "arrayport/runtime.hpp"
#include "device/devices.hpp"
#include "graph/answers.hpp"
#include "graph/definition.hpp"
#include "graph/flag.hpp"
#include "graph/fork.hpp"
#include "graph/history.hpp"
#include "graph/node.hpp"
#include "graph/repeated_calls.hpp"

namespace arrayport::graph {

// All the state of one runtime, and the lifetimes of its nodes. Callers hold its lock.
class Graph {
 public:
  Graph(Config config, Hooks hooks) : devices(std::move(config), std::move(hooks)) {}
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph() { forget_repeated_calls(); }

  std::unique_lock<std::recursive_mutex> lock() {
    if (is_forked_child) refuse_forked_child();
    return std::unique_lock(mutex_);
  }

  device::Devices devices;
  Flag flag;
  RandomState random;
  // How often all work has been waited for. Nothing that only saves repeating work outlasts that.
  std::uint64_t epoch = 0;
  unsigned open_scopes = 0;  // how deep the current call is in composed operations
  bool speculates = true;    // false while a mispredicted value is made again

  // The element count and the index of recent witnesses, newest first. See run/witness.hpp.
  static constexpr std::size_t witnesses_kept = 8;
  std::array<std::pair<Extent, std::int64_t>, witnesses_kept> witnesses{};
  Answers answers;
  History factorizations;  // their orders and forms: see array/linalg/factorization.cpp
  // What `pinned_bytes` was when it was last found to be worth keeping. See run/limits.cpp.
  std::uint64_t justified_pinned_bytes = 0;

  // A node that is not yet part of the graph.
  std::unique_ptr<Node> make(Kind kind, ElementType type, const Shape& shape);
  // Takes in a new node, or finds an equal one that is alive. The caller must hold the result
  // before it does anything else.
  Node* adopt(std::unique_ptr<Node> node);
  // Keeps values that are recorded from now on from being merged with this node, or with any.
  void set_apart(Node& node) noexcept;
  void set_all_apart() noexcept;
  // Lets go of the results that are kept only in case they are asked for again.
  void forget_repeated_calls() noexcept;

  void hold(Node& node);
  void let_go(Node& node) noexcept;

  void attach(Node& node, std::unique_ptr<Attachment> attachment);
  void set_replacement(Node& node, Node& replacement);
  // A provisional node lets go of its recipe.
  void settle(Node& node) noexcept;
  // Makes a pending node a stored one.
  void fill(Node& node, std::unique_ptr<device::Data> data) noexcept;

  // Call it before the elements of a stored node change.
  void overwrite(Node& node) noexcept;
  // Has an overwritten node take in more of its data.
  void grow(Node& node, const Shape& shape) noexcept;

  // A reference that is neither a holder's nor a consumer's.
  static void keep(Node& node) noexcept { ++node.references; }
  void drop(Node& node) noexcept;

  // The pending nodes that have holders, oldest first.
  boost::intrusive::list<Node>& held_pending() { return held_pending_; }
  std::uint64_t held_pending_bytes() const { return held_pending_bytes_; }
  // Of the nodes that take memory and have no holder: only pending work keeps them alive.
  std::uint64_t pinned_bytes() const { return pinned_bytes_; }

  std::uint64_t next_serial() const { return serial_; }
  std::uint64_t start_traversal() { return ++traversal_; }

 private:
  void keep_if_repeated(Node& call);
  void enter(Node& node) noexcept;
  void leave(Node& node) noexcept;
  void lose_holder(Node& node) noexcept;
  static void unreference(Node& node, Node*& to_free) noexcept;
  static void detach(Node& node, Node*& to_free) noexcept;
  static void drop_inputs(Node& node, Node*& to_free) noexcept;
  static void drop_attachment(Node& node, Node*& to_free) noexcept;
  void free_all(Node* to_free) noexcept;

  std::recursive_mutex mutex_;
  // Dead nodes, for their memory. They die in bursts, which is the allocator's slow case.
  boost::container::static_vector<std::unique_ptr<Node>, 512> spare_;
  boost::intrusive::list<Node> held_pending_;
  std::unordered_map<Definition, Node*, Definition::Hash> by_definition_;
  RepeatedCalls repeated_calls_;
  std::uint64_t held_pending_bytes_ = 0;
  std::uint64_t pinned_bytes_ = 0;
  std::uint64_t serial_ = 0;
  std::uint64_t traversal_ = 0;
};

// Keeps nodes alive while work on others may let go of them.
class Kept {
 public:
  Kept(Graph& graph, Nodes nodes) : graph_(graph), nodes_(std::move(nodes)) {
    for (Node* node : nodes_) Graph::keep(*node);
  }
  Kept(const Kept&) = delete;
  Kept& operator=(const Kept&) = delete;
  ~Kept() {
    for (Node* node : nodes_) graph_.drop(*node);
  }

  std::span<Node* const> nodes() const { return span_of(nodes_); }

 private:
  Graph& graph_;
  Nodes nodes_;
};

}  // namespace arrayport::graph
