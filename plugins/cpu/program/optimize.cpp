#include <algorithm>

#include "program/listing.hpp"

namespace arrayport::cpu {
namespace {

using Kind = Node::Kind;

bool only_computes(const Node& node) {
  return node.kind == Kind::pure || node.kind == Kind::source;
}

void drop_unused(Listing& listing) {
  std::vector<bool> used(listing.planes.size());
  std::vector<Node> kept;
  for (std::size_t at = listing.body.size(); at-- > 0;) {
    const Node* node = &listing.body[at];
    const auto outputs = node->outputs();
    const auto is_used = [&](PlaneId plane) { return used[plane]; };
    if (only_computes(*node) && std::none_of(outputs.begin(), outputs.end(), is_used)) continue;
    for (const PlaneId plane : node->inputs()) used[plane] = true;
    kept.push_back(*node);
  }
  listing.body.assign(kept.rbegin(), kept.rend());
}

void hoist_uniform(Listing& listing) {
  std::vector<bool> uniform(listing.planes.size());
  std::vector<Node> kept;
  for (const Node& node : listing.body) {
    const auto inputs = node.inputs();
    const auto is_uniform = [&](PlaneId plane) { return uniform[plane]; };
    const bool hoists =
        node.kind == Kind::pure && std::all_of(inputs.begin(), inputs.end(), is_uniform);
    for (const PlaneId plane : node.outputs()) uniform[plane] = hoists;
    (hoists ? listing.prologue : kept).push_back(node);
  }
  listing.body = std::move(kept);
}

// Has `second` compute its input on `side` itself, if there is a kernel for that.
bool absorb(const Node& first, Node& second, std::size_t side, const KernelSet& kernels) {
  if (first.input_count != 2 || first.form.a != second.form.result ||
      first.form.b != second.form.result || second.form.a != second.form.b) {
    return false;
  }
  const Kernel kernel =
      kernels.find_pair({first.form.opcode, second.form.opcode, side == 1, second.form.result});
  if (kernel == nullptr) return false;
  second.step.kernel = kernel;
  second.step.in = {first.step.in[0], first.step.in[1], second.step.in[1 - side]};
  second.input_count = 3;
  second.cost += first.cost / 2;
  return true;
}

// A step whose one reader absorbs it is left unused.
void fuse_pairs(Listing& listing, const KernelSet& kernels) {
  std::vector<int> readers(listing.planes.size());
  for (const Node& node : listing.body) {
    for (const PlaneId plane : node.inputs()) ++readers[plane];
  }
  std::vector<const Node*> writer(listing.planes.size());
  const Node* run_start = listing.body.data();  // nothing moves past an effect or a jump
  for (Node& node : listing.body) {
    if (!only_computes(node)) run_start = &node;
    if (node.kind != Kind::pure || node.input_count != 2) continue;
    for (std::size_t side = 0; side < 2; ++side) {
      const PlaneId input = node.step.in[side];
      const Node* first = writer[input];
      if (first == nullptr || first < run_start || readers[input] != 1) continue;
      if (absorb(*first, node, side, kernels)) break;
    }
    writer[node.step.out[0]] = &node;
  }
}

}  // namespace

void optimize(Listing& listing, const KernelSet& kernels) {
  drop_unused(listing);
  hoist_uniform(listing);
  fuse_pairs(listing, kernels);
  drop_unused(listing);
}

}  // namespace arrayport::cpu
