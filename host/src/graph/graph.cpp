#include "graph/graph.hpp"

#include <algorithm>
#include <utility>

namespace arrayport::graph {
namespace {

// The sanitizer could not tell a recycled node from a live one.
#ifdef __SANITIZE_ADDRESS__
constexpr bool recycles_nodes = false;
#else
constexpr bool recycles_nodes = true;
#endif

}  // namespace

std::unique_ptr<Node> Graph::make(Kind kind, ElementType type, const Shape& shape) {
  if (spare_.empty()) return std::make_unique<Node>(kind, type, shape);
  std::unique_ptr<Node> node = std::move(spare_.back());
  spare_.pop_back();
  std::destroy_at(node.get());
  std::construct_at(node.get(), kind, type, shape);
  return node;
}

Node* Graph::adopt(std::unique_ptr<Node> node) {
  if (std::optional<Definition> definition = definition_of(*node)) {
    const auto [entry, is_new] = by_definition_.try_emplace(std::move(*definition), node.get());
    if (!is_new) return entry->second;
    node->definition = &entry->first;
  }
  node->serial = serial_++;
  if (device::Profiler& profiler = devices.ledger().profiler; profiler.is_on())
    node->site = profiler.current_site();
  node->weight = node->input_count > 0 ? 1 : 0;
  for (Node* input : node->inputs()) {
    node->depth = std::max(node->depth, input->depth + 1);
    if (!std::exchange(input->is_counted, true)) node->weight += input->weight;
    ++input->references;
    ++input->consumers;
  }
  enter(*node);
  if (node->call && node->definition != nullptr) keep_if_repeated(*node);
  return node.release();
}

// Only transforms and products: the primitives cost little more than a pass through memory.
void Graph::keep_if_repeated(Node& call) {
  constexpr std::uint64_t memory_share = 64;
  if (!std::holds_alternative<sdk::Routine>(call.call->operation) ||
      call.bytes() > devices.selected().memory.limit() / memory_share ||
      !repeated_calls_.note(*call.definition)) {
    return;
  }
  keep(call);
  if (Node* displaced = repeated_calls_.keep(call)) drop(*displaced);
}

void Graph::forget_repeated_calls() noexcept {
  while (Node* kept = repeated_calls_.forget()) drop(*kept);
}

void Graph::set_apart(Node& node) noexcept {
  if (node.definition != nullptr) {
    by_definition_.erase(by_definition_.find(*std::exchange(node.definition, nullptr)));
  }
}

void Graph::set_all_apart() noexcept {
  forget_repeated_calls();
  for (const auto& [definition, node] : by_definition_) node->definition = nullptr;
  by_definition_.clear();
}

void Graph::overwrite(Node& node) noexcept {
  set_apart(node);
  node.serial = serial_++;
  node.facts = Facts(node.type);
  Node* to_free = nullptr;
  drop_attachment(node, to_free);
  free_all(to_free);
}

void Graph::grow(Node& node, const Shape& shape) noexcept {
  leave(node);
  node.shape = shape;
  enter(node);
}

// The totals depend on a node's kind and holders, so each change to those goes between `leave` and
// `enter`.
void Graph::enter(Node& node) noexcept {
  if (node.holders == 0) {
    if (node.takes_memory()) pinned_bytes_ += node.bytes();
  } else if (!node.is_stored()) {
    held_pending_.push_back(node);
    held_pending_bytes_ += node.bytes();
  }
}

void Graph::leave(Node& node) noexcept {
  if (node.holders == 0) {
    if (node.takes_memory()) pinned_bytes_ -= node.bytes();
  } else if (!node.is_stored()) {
    held_pending_.erase(held_pending_.iterator_to(node));
    held_pending_bytes_ -= node.bytes();
  }
}

void Graph::hold(Node& node) {
  keep(node);
  if (node.holders > 0) {
    ++node.holders;
    return;
  }
  leave(node);
  node.holders = 1;
  enter(node);
}

void Graph::let_go(Node& node) noexcept {
  lose_holder(node);
  drop(node);
}

void Graph::lose_holder(Node& node) noexcept {
  if (node.holders > 1) {
    --node.holders;
    return;
  }
  leave(node);
  node.holders = 0;
  enter(node);
}

void Graph::drop(Node& node) noexcept {
  Node* to_free = nullptr;
  unreference(node, to_free);
  free_all(to_free);
}

void Graph::attach(Node& node, std::unique_ptr<Attachment> attachment) {
  for (Node* needed : attachment->nodes) keep(*needed);
  Node* to_free = nullptr;
  drop_attachment(node, to_free);
  node.attachment = std::move(attachment);
  free_all(to_free);
}

void Graph::set_replacement(Node& node, Node& replacement) {
  set_apart(node);
  hold(replacement);
  node.replacement = &replacement;
  if (!node.speculative) return;
  node.mispredicted = true;
  Node* to_free = nullptr;
  detach(node, to_free);
  free_all(to_free);
}

void Graph::settle(Node& node) noexcept {
  node.provisional = false;
  Node* to_free = nullptr;
  drop_attachment(node, to_free);
  free_all(to_free);
}

void Graph::fill(Node& node, std::unique_ptr<device::Data> data) noexcept {
  leave(node);
  node.kind = Kind::stored;
  node.data = std::move(data);
  node.map.reset();
  node.call.reset();
  node.speculative = node.computed_before = false;
  node.depth = node.weight = 0;
  enter(node);
  Node* to_free = nullptr;
  drop_inputs(node, to_free);
  if (node.facts.structure == Structure::full && !node.provisional) drop_attachment(node, to_free);
  free_all(to_free);
}

// Dead nodes are chained, not freed by recursion, so that no graph can overflow the stack.
void Graph::unreference(Node& node, Node*& to_free) noexcept {
  if (--node.references == 0) node.next_to_free = std::exchange(to_free, &node);
}

void Graph::detach(Node& node, Node*& to_free) noexcept {
  drop_inputs(node, to_free);
  drop_attachment(node, to_free);
}

void Graph::drop_inputs(Node& node, Node*& to_free) noexcept {
  for (Node* input : node.inputs()) {
    --input->consumers;
    unreference(*input, to_free);
  }
  node.input_count = 0;
}

void Graph::drop_attachment(Node& node, Node*& to_free) noexcept {
  if (!node.attachment) return;
  for (Node* needed : node.attachment->nodes) unreference(*needed, to_free);
  node.attachment.reset();
}

void Graph::free_all(Node* to_free) noexcept {
  while (to_free != nullptr) {
    std::unique_ptr<Node> node(std::exchange(to_free, to_free->next_to_free));
    leave(*node);
    set_apart(*node);
    detach(*node, to_free);
    if (node->replacement != nullptr) {
      lose_holder(*node->replacement);
      unreference(*node->replacement, to_free);
    }
    node->data.reset();
    if (recycles_nodes && spare_.size() < spare_.capacity()) spare_.push_back(std::move(node));
  }
}

}  // namespace arrayport::graph
