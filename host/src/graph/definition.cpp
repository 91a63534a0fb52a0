#include "graph/definition.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>

namespace arrayport::graph {

std::size_t Definition::Hash::operator()(const Definition& definition) const {
  std::size_t hash = definition.opcode;
  for (const Input& input : definition.inputs) boost::hash_combine(hash, input.words[0]);
  if (definition.map) boost::hash_combine(hash, definition.map->access.offset);
  return hash;
}

std::optional<Definition> definition_of(const Node& node) {
  // A look-up takes about as long as adding a few hundred elements, and most find nothing.
  constexpr Extent fewest_elements = 4096;
  const auto is_large = [](const Node* part) { return part->count() >= fewest_elements; };
  // A speculative node has a recipe, which belongs to the one operation that recorded it.
  if (node.input_count == 0 || node.speculative || node.symbolic ||
      !(is_large(&node) || std::ranges::any_of(node.inputs(), is_large))) {
    return std::nullopt;
  }
  Definition definition{node.kind, node.type, node.opcode, node.shape};
  std::ranges::transform(node.inputs(), definition.inputs.begin(), [&](const Node* input) {
    const bool is_number = input->kind == Kind::constant && input->count() == 1;
    const ap_scalar name = is_number ? input->scalar : ap_scalar{{input->serial, 0}};
    return Definition::Input{is_number, input->type, {name.words[0], name.words[1]}};
  });
  if (node.map) definition.map = *node.map;
  if (node.call) definition.call = *node.call;
  return definition;
}

}  // namespace arrayport::graph
