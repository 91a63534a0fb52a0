#pragma once

#include <boost/intrusive/list_hook.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "arrayport/element_type.hpp"
#include "arrayport/shape.hpp"
#include "device/data.hpp"
#include "strided.hpp"

namespace arrayport::graph {

enum class Kind : std::uint8_t {
  stored,       // `data`, column-major
  constant,     // `scalar` throughout
  position,     // each element's own index
  draw,         // random; `scalar` holds the seed and the first position
  view,         // input 0, through `map`
  concatenate,  // input 0 and then input 1, along the middle axis of `map`, which counts along it
  gather,       // the elements of input 0 at the indices in input 1
  apply,        // `opcode` on inputs that have its element count, or one element
  guard,        // input 0, on the guess that input 1 is false everywhere
  reduce,       // `opcode` over the first axis of `map`, which walks input 0
  symbol,       // in a trace, the value of the instruction whose number `scalar` holds
};

struct Node;

// How to make a value again if a guess under it proves wrong. The layer above fills it in.
struct Recipe {
  virtual ~Recipe() = default;
  boost::container::small_vector<Node*, 3> arguments;
};

// Work per element, in units of one addition. Up to `cheap`, computing again beats storing.
namespace cost {
inline constexpr std::uint32_t cheap = 3;
inline constexpr std::uint32_t expensive = 12;
inline constexpr std::uint32_t most = 1000;
}  // namespace cost

// One value. It starts pending and becomes `stored`, letting go of its inputs; its elements change
// only by an assignment that nothing else can see.
struct Node : boost::intrusive::list_base_hook<> {
  Node(Kind its_kind, ElementType its_type, const Shape& its_shape)
      : kind(its_kind), type(its_type), may_narrow(is_complex(its_type)), shape(its_shape) {}

  Kind kind;
  ElementType type;
  std::uint16_t opcode = 0;
  std::uint8_t input_count = 0;
  std::uint8_t join_depth =
      0;  // the most pending joins on a way down from it, when it was recorded

  bool speculative = false;     // it rests on a guess that no kernel has checked
  bool mispredicted = false;    // it may rest on a wrong guess, so it will never be stored
  bool symbolic = false;        // it rests on a symbol, so it means nothing outside its trace
  bool may_narrow;              // complex, but real if every imaginary part is zero
  bool never_negative = false;  // known without computing; NaN is not negative
  bool never_nan = false;       // known from its form, or from a check
  bool computed_before = false;
  bool claimed = false;  // a consumer has counted its `weight`
  bool planned = false;  // stored, in a dry run

  std::uint32_t references = 0;  // all of them: holders, consumers and recipes
  std::uint32_t holders = 0;     // arrays
  std::uint32_t consumers = 0;   // nodes that have it as an input

  // Estimates, made when it was recorded.
  std::uint32_t cost = 0;
  std::uint32_t depth = 0;
  std::uint32_t weight = 0;  // the pending operations under it that no other node has claimed

  // Scratch for one walk of the graph, valid while `walk` is that walk's number.
  std::uint32_t note = 0;
  std::uint64_t walk = 0;

  // What is known of it as a subscript: how many are true in a mask, or else the highest.
  std::optional<Extent> summary;

  // The last element that the host computed or read for itself. See witness.hpp.
  struct Sample {
    std::int64_t index;
    ap_scalar element;
  };
  std::optional<Sample> sample;

  std::uint64_t serial = 0;  // the order of recording
  Shape shape;
  std::array<Node*, 3> input{};
  ap_scalar scalar{};
  std::unique_ptr<const Strided> map;
  std::unique_ptr<device::Data> data;
  std::unique_ptr<Recipe> recipe;
  Node* replacement = nullptr;  // the same value with its true type, which this node holds
  Node* next_to_free = nullptr;

  std::span<Node* const> inputs() const { return {input.data(), input_count}; }
  Extent count() const { return shape.count(); }
  std::uint64_t bytes() const { return count() * size_of(type); }
  bool is_stored() const { return kind == Kind::stored || planned; }
  // A complex symbol that is read from a variable has one input, a logical. Where that is true the
  // value does not narrow, as `complex(1, 0)` does not.
  bool may_be_kept_complex() const { return kind == Kind::symbol && input_count > 0; }
  bool is_view_of_stored() const {
    return kind == Kind::view && !mispredicted && input[0]->is_stored();
  }
};

using Nodes = boost::container::small_vector<Node*, 8>;

}  // namespace arrayport::graph
