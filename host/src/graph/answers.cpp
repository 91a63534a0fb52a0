#include "graph/answers.hpp"

#include <algorithm>

namespace arrayport::graph {
namespace {

bool append(const Node& node, Question& words) {
  constexpr std::size_t most_words = 512;
  if (node.call || node.symbolic || words.size() > most_words) return false;
  words.push_back(static_cast<std::uint64_t>(node.kind));
  if (node.is_stored()) {
    words.push_back(node.serial);
    return true;
  }
  words.insert(words.end(), {static_cast<std::uint64_t>(node.type), node.opcode, node.count(),
                             node.scalar.words[0], node.scalar.words[1]});
  if (node.map) {
    const auto& [extents, access] = *node.map;
    words.insert(words.end(), {extents.size(), static_cast<std::uint64_t>(access.offset)});
    words.insert(words.end(), extents.begin(), extents.end());
    words.insert(words.end(), access.strides.begin(), access.strides.end());
  }
  return std::ranges::all_of(node.inputs(),
                             [&](const Node* input) { return append(*input, words); });
}

}  // namespace

std::optional<Question> question_of(const Node& condition) {
  Question words;
  return append(condition, words) ? std::optional(std::move(words)) : std::nullopt;
}

std::optional<bool> Answers::find(const Question& question) const {
  const auto found = std::find_if(recent_.begin(), recent_.end(),
                                  [&](const auto& entry) { return entry.first == question; });
  return found != recent_.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace arrayport::graph
