// Common subexpressions. A large value that is recorded again while its first node is alive gets
// that node, whether it is still pending or has been stored since.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "graph/node.hpp"

namespace arrayport::graph {

// All that a value depends on. It holds no node, so it outlives the inputs that it names.
struct Definition {
  // A number by its bits, and anything else by its serial number.
  struct Input {
    bool is_number = false;
    ElementType type{};
    std::array<std::uint64_t, 2> words{};

    bool operator==(const Input&) const = default;
  };

  Kind kind;
  ElementType type;
  std::uint16_t opcode;
  Shape shape;
  std::array<Input, plan::max_inputs> inputs{};
  std::optional<Strided> map{};
  std::optional<plan::Call> call{};

  bool operator==(const Definition&) const = default;

  struct Hash {
    std::size_t operator()(const Definition& definition) const;
  };
};

// None for a node that must stay apart from its equals, or is computed faster than it is found.
std::optional<Definition> definition_of(const Node& node);

}  // namespace arrayport::graph
