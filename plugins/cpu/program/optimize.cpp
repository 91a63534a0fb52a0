#include <algorithm>

#include "assembler/assembler.hpp"
#include "program/listing.hpp"

namespace arrayport::cpu {
namespace {

using Kind = Node::Kind;

constexpr int min_assembled_vector_bytes = 32;

void drop_unused(Listing& listing) {
  std::vector<bool> used(listing.planes.size());
  std::vector<Node> kept;
  for (std::size_t at = listing.body.size(); at-- > 0;) {
    const Node* node = &listing.body[at];
    const auto outputs = node->outputs();
    const auto is_used = [&](PlaneId plane) { return used[plane]; };
    if (node->only_computes() && std::none_of(outputs.begin(), outputs.end(), is_used)) continue;
    for (const PlaneId plane : node->inputs()) used[plane] = true;
    kept.push_back(*node);
  }
  listing.body.assign(kept.rbegin(), kept.rend());
}

void hoist_uniform(Listing& listing) {
  std::vector<Node> kept;
  for (const Node& node : listing.body) {
    const auto inputs = node.inputs();
    const auto is_uniform = [&](PlaneId plane) { return listing.planes[plane].is_uniform; };
    const bool hoists =
        node.kind == Kind::pure && std::all_of(inputs.begin(), inputs.end(), is_uniform);
    for (const PlaneId plane : node.outputs()) listing.planes[plane].is_uniform = hoists;
    (hoists ? listing.prologue : kept).push_back(node);
  }
  listing.body = std::move(kept);
}

Pattern pattern_of(const Node& node, const std::vector<bool>& uniform) {
  const auto inputs = node.inputs();
  if (inputs.size() == 4 && inputs[0] == inputs[2] && inputs[1] == inputs[3]) {
    return Pattern::twice_the_same;
  }
  return inputs.size() == 2 && uniform[inputs[1]] ? Pattern::uniform_second : Pattern::none;
}

// A load may turn out to be uniform along a tile, which its reader finds out when it runs.
void take_shortcuts(Listing& listing, const KernelSet& kernels) {
  std::vector<bool> uniform;
  for (const PlaneInfo& plane : listing.planes) uniform.push_back(plane.is_uniform);
  for (Node& node : listing.body) {
    if (node.form.opcode == AP_OP_LOAD) uniform[node.step.out[0]] = true;
    if (node.kind != Kind::pure) continue;
    Form form = node.form;
    form.pattern = pattern_of(node, uniform);
    if (const StepFunction kernel = form.pattern == Pattern::none ? nullptr : kernels.find(form)) {
      node.step.kernel = kernel;
      node.form = form;
    }
  }
}

// Has `second` compute its input on `side` itself, if there is a kernel for that.
bool absorb(const Node& first, Node& second, std::size_t side, const KernelSet& kernels) {
  const auto is_plain = [type = second.form.a](const Node& node) {
    return node.input_count == 2 && node.form.a == type && node.form.b == type &&
           node.form.pattern == Pattern::none;
  };
  if (!is_plain(first) || !is_plain(second)) return false;
  using enum Pair::Place;
  const Pair::Place place = second.step.in[0] == second.step.in[1] ? both
                            : side == 0                            ? left
                                                                   : right;
  const StepFunction kernel =
      kernels.find_pair({first.form.opcode, second.form.opcode, place, second.form.a});
  if (kernel == nullptr) return false;
  second.step.kernel = kernel;
  second.step.in = {first.step.in[0], first.step.in[1], second.step.in[1 - side]};
  second.input_count = place == both ? 2 : 3;
  second.form.pattern = Pattern::paired;
  second.cost += first.cost / 2;
  return true;
}

// A step whose one reader absorbs it is left unused.
void fuse_pairs(Listing& listing, const KernelSet& kernels) {
  std::vector<int> reads(listing.planes.size());
  for (const Node& node : listing.body) {
    for (const PlaneId plane : node.inputs()) ++reads[plane];
  }
  std::vector<const Node*> writer(listing.planes.size());
  const Node* run_start = listing.body.data();  // nothing moves past an effect or a jump
  for (Node& node : listing.body) {
    if (!node.only_computes()) run_start = &node;
    if (node.kind != Kind::pure || node.input_count != 2) continue;
    const int own_reads = node.step.in[0] == node.step.in[1] ? 2 : 1;
    for (std::size_t side = 0; side < 2; ++side) {
      const PlaneId input = node.step.in[side];
      const Node* first = writer[input];
      if (first == nullptr || first < run_start || reads[input] != own_reads) continue;
      if (absorb(*first, node, side, kernels)) break;
    }
    writer[node.step.out[0]] = &node;
  }
}

// Has the step that computes a stored value write it straight to the operand.
void aim_at_stores(Listing& listing, const KernelSet& kernels) {
  std::vector<const Node*> stores(listing.planes.size());
  for (const Node& node : listing.body) {
    if (node.kind == Kind::jump) return;
    if (node.form.opcode == AP_OP_STORE && node.input_count == 1) stores[node.step.in[0]] = &node;
  }
  std::vector<Node> body;
  for (const Node& node : listing.body) {
    for (const PlaneId plane : node.outputs()) {
      const Node* store = stores[plane];
      if (store == nullptr || node.form.opcode == AP_OP_LOAD || listing.planes[plane].changes)
        continue;
      const Form form{aim_opcode, store->form.result};
      body.push_back(
          {Kind::source, form, {kernels.find(form), {}, {plane}, store->step.slot}, 0, 1, 0});
    }
    body.push_back(node);
  }
  listing.body = std::move(body);
}

}  // namespace

void optimize(Listing& listing, const KernelSet& kernels) {
  drop_unused(listing);
  hoist_uniform(listing);
  take_shortcuts(listing, kernels);
  if (kernels.vector_bytes >= min_assembled_vector_bytes && can_assemble()) {
    fuse_runs(listing);
  }
  fuse_pairs(listing, kernels);
  drop_unused(listing);
  aim_at_stores(listing, kernels);
}

}  // namespace arrayport::cpu
