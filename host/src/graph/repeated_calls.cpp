#include "graph/repeated_calls.hpp"

#include <algorithm>

namespace arrayport::graph {

bool RepeatedCalls::note(const Definition& call) {
  if (std::ranges::count(repeated_, call.call.value()) > 0) return true;
  const bool is_repeat = std::ranges::count(recent_, call) > 0;
  is_repeat ? repeated_.push_back(*call.call) : recent_.push_back(call);
  return is_repeat;
}

Node* RepeatedCalls::keep(Node& node) {
  Node* displaced = kept_.full() ? kept_.front() : nullptr;
  kept_.push_back(&node);
  return displaced;
}

Node* RepeatedCalls::forget() {
  if (kept_.empty()) {
    recent_.clear();
    repeated_.clear();
    return nullptr;
  }
  Node* node = kept_.back();
  kept_.pop_back();
  return node;
}

}  // namespace arrayport::graph
