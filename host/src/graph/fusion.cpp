#include "graph/fusion.hpp"

#include <algorithm>

#include "arrayport/sdk/checked_size.hpp"

namespace arrayport::graph {
namespace {

constexpr double max_instructions = 1500;
constexpr std::size_t max_by_products = 6;
// From here up, a launch costs less than one more operation per element.
constexpr Extent large_kernel = 1 << 14;

bool contains(const Nodes& nodes, const Node* node) {
  return std::find(nodes.begin(), nodes.end(), node) != nodes.end();
}

}  // namespace

Fusion::Fusion(Graph& graph, const Space& space, const Box& box)
    : kernel_(space.walk.extents, space.reduced_rank, box),
      count_(space.walk.count()),
      whole_(kernel_.part_of(space.walk.access)),
      walk_(graph.start_walk()),
      device_(&graph.devices.selected().context),
      may_be_cut_(space.may_be_cut),
      is_whole_(box.empty()) {}

sdk::Value Fusion::root(Node& node) {
  roots_.push_back(&node);
  if (!halves_.empty()) return 0;
  const Visit* known = find(node, whole_);
  return known != nullptr ? known->value : visit(node, whole_);
}

sdk::Value Fusion::value(Node& node, Kernel::AccessId access) {
  if (!halves_.empty()) return 0;
  if (node.kind == Kind::constant) access = whole_;
  if (Visit* known = find(node, access)) {
    ++known->reads;
    return known->value;
  }
  if (!node.is_stored() && !node.mispredicted) {
    const bool is_read_another_way = node.walk == walk_;
    const bool is_by_product = is_whole_ && access == whole_ && node.count() == count_;
    if (node.kind == Kind::reduce || (is_read_another_way && node.cost > cost::cheap) ||
        (node.holders > 0 && node.computed_before && !is_by_product)) {
      return require(node);
    }
  }
  return visit(node, access);
}

sdk::Value Fusion::visit(Node& node, Kernel::AccessId access) {
  const ap_program before = kernel_.program();
  const sdk::Value result = emit(node, access);

  bool repeats_work = node.computed_before;
  if (!node.is_stored()) {
    for (const Node* input : node.inputs()) {
      repeats_work |= input->walk == walk_ && visits_[input->note - 1].repeats_work;
    }
  }
  visits_.push_back({&node, access, result, 1, repeats_work, node.walk == walk_ ? node.note : 0});
  node.walk = walk_;
  node.note = static_cast<std::uint32_t>(visits_.size());

  if (node.input_count > 0 && !node.is_stored()) {
    const double share = fullness(before, 1);
    if (share <= 1 && share > best_cut_fullness_ && !contains(roots_, &node)) {
      best_cut_ = &node;
      best_cut_fullness_ = share;
    }
  }
  return result;
}

sdk::Value Fusion::emit(Node& node, Kernel::AccessId access) {
  if (node.is_stored()) {
    return kernel_.with_operand(AP_OP_LOAD, node.type, {}, node.data.get(), access);
  }
  if (node.mispredicted) return require(node);
  switch (node.kind) {
    case Kind::constant: return kernel_.scalar(node.type, node.scalar);
    case Kind::position: return kernel_.with_operand(AP_OP_INDEX, node.type, {}, nullptr, access);
    case Kind::symbol:
      throw Error(ErrorCode::unsupported, "it needs a value that differs by element");
    case Kind::draw: return emit_draw(node, access);
    case Kind::view: return emit_view(node, access);
    case Kind::concatenate: return emit_join(node, access);
    case Kind::gather: return gather(*node.input[0], value(*node.input[1], access));
    default: break;
  }
  std::array<sdk::Value, 3> args{};
  for (std::size_t k = 0; k < node.input_count; ++k) {
    args.at(k) = broadcast_input(*node.input.at(k), node.count(), access);
  }
  if (node.kind == Kind::apply)
    return kernel_.add(node.opcode, node.type, {args[0], args[1], args[2]});
  kernel_.flag(args[1]);
  return args[0];
}

sdk::Value Fusion::emit_view(Node& node, Kernel::AccessId access) {
  Node& source = *node.input[0];
  if (node.map->repeats() && is_worth_storing_before_broadcast(source)) return require(source);
  const auto inner = kernel_.through(access, *node.map);
  return inner ? value(source, *inner) : require(node);
}

sdk::Value Fusion::emit_join(Node& node, Kernel::AccessId access) {
  const auto along = kernel_.through(access, *node.map);
  if (!along) return require(node);
  const Extents& extents = node.map->extents;
  const auto inner = static_cast<std::int64_t>(extents[0]);
  const auto seam = static_cast<std::int64_t>(node.input[0]->count() / extents[2]) / inner;
  const auto [lowest, highest] = sdk::reach(
      "join", kernel_[*along].offset, span_of(kernel_.extents()), span_of(kernel_[*along].strides));
  if (lowest < seam && seam <= highest) {
    joined_count_ = node.count();
    const bool may_cut = may_be_cut_ || contains(roots_, &node);
    return may_cut && cut_at(kernel_[*along], seam) ? 0 : require(node);
  }
  Node& side = *node.input[highest < seam ? 0 : 1];
  const auto page = static_cast<std::int64_t>(side.count() / extents[2]);
  const auto within =
      kernel_.through(access, {extents, {highest < seam ? 0 : -seam * inner, {1, inner, page}}});
  return within ? value(side, *within) : require(node);
}

// Asks for the space to be cut where `along` passes `seam`, if just one kept axis takes it there.
bool Fusion::cut_at(const Access& along, std::int64_t seam) {
  const auto moves = [](std::int64_t stride) { return stride != 0; };
  const auto stride = std::find_if(along.strides.begin(), along.strides.end(), moves);
  const auto axis = static_cast<std::size_t>(stride - along.strides.begin());
  if (axis < kernel_.reduced_rank() || std::any_of(stride + 1, along.strides.end(), moves)) {
    return false;
  }
  const std::int64_t to_last_before = *stride > 0 ? seam - 1 - along.offset : seam - along.offset;
  const auto before = static_cast<Extent>(to_last_before / *stride + 1);
  halves_.assign(2, kernel_.box());
  halves_[0].emplace_back(Narrowing{axis, 0, before});
  halves_[1].emplace_back(Narrowing{axis, before, kernel_.extents()[axis] - before});
  return true;
}

sdk::Value Fusion::gather(Node& source, sdk::Value index) {
  if (source.is_stored()) {
    return kernel_.gather(source.type, index, source.data.get(), 0, source.count());
  }
  if (source.is_view_of_stored() && source.map->is_contiguous()) {
    return kernel_.gather(source.type, index, source.input[0]->data.get(),
                          source.map->access.offset, source.count());
  }
  return require(source);
}

sdk::Value Fusion::emit_draw(Node& node, Kernel::AccessId access) {
  const auto [seed, first] = node.scalar.words;
  if (!seed_ || seed_->first != seed) {
    seed_ = {seed, kernel_.scalar(ElementType::u64, sdk::to_scalar(seed))};
  }
  return kernel_.with_operand(node.opcode, node.type, {seed_->second}, nullptr, access,
                              static_cast<std::int64_t>(first));
}

sdk::Value Fusion::broadcast_input(Node& node, Extent count, Kernel::AccessId access) {
  if (node.count() == count || node.kind == Kind::constant) return value(node, access);
  return is_worth_storing_before_broadcast(node) ? require(node) : value(node, kernel_.still());
}

bool Fusion::is_worth_storing_before_broadcast(const Node& node) const {
  // The broadcast may be of a small part of it, and an index is no dearer than a load.
  if (node.count() > count_ || node.kind == Kind::position) return false;
  return !node.is_stored() && node.cost > (count_ >= large_kernel ? 0 : cost::cheap);
}

sdk::Value Fusion::require(Node& node) {
  met_refuted_ |= node.mispredicted;
  if (!contains(prerequisites_, &node)) prerequisites_.push_back(&node);
  return 0;
}

Fusion::Visit* Fusion::find(const Node& node, Kernel::AccessId access) {
  for (std::uint32_t at = node.walk == walk_ ? node.note : 0; at != 0; at = visits_[at - 1].next) {
    if (visits_[at - 1].access == access) return &visits_[at - 1];
  }
  return nullptr;
}

// How much of the tightest limit has been used since the program was `from`.
double Fusion::fullness(const ap_program& from, std::size_t more_operands) const {
  const ap_program now = kernel_.program();
  return std::max(
      {(now.instruction_count - from.instruction_count) / max_instructions,
       static_cast<double>(now.operand_count - from.operand_count + more_operands) /
           device_->max_operands(),
       static_cast<double>(now.scalar_count - from.scalar_count) / device_->max_scalars()});
}

Fusion::ByProducts Fusion::by_products() const {
  ByProducts chosen;
  for (std::size_t at = is_whole_ ? visits_.size() : 0; at-- > 0;) {
    const Visit* visit = &visits_[at];
    Node& node = *visit->node;
    if (node.cost == 0 || node.is_stored()) continue;
    const bool is_read_elsewhere = node.consumers > visit->reads;
    const std::uint32_t worth = visit->repeats_work ? cost::cheap + 1 : cost::expensive;
    const bool is_wanted =
        (node.holders > 0 && visit->repeats_work) || (is_read_elsewhere && node.cost >= worth);
    if (!is_wanted || visit->access != whole_ || node.count() != count_ ||
        contains(roots_, &node)) {
      continue;
    }
    if (chosen.size() == max_by_products || !fits(chosen.size() + 1)) break;
    chosen.emplace_back(&node, visit->value);
  }
  return chosen;
}

Nodes Fusion::intermediates() const {
  Nodes nodes;
  for (const Visit& visit : visits_) {
    if (!visit.node->is_stored() && !contains(roots_, visit.node)) nodes.push_back(visit.node);
  }
  return nodes;
}

void Fusion::mark_computed() const {
  for (const Visit& visit : visits_) {
    if (visit.node->cost > 0 && !visit.node->is_stored()) visit.node->computed_before = true;
  }
}

}  // namespace arrayport::graph
