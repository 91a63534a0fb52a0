#pragma once

#include <array>
#include <boost/intrusive/list_hook.hpp>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "arrayport/element_type.hpp"
#include "arrayport/shape.hpp"
#include "device/data.hpp"
#include "graph/facts.hpp"
#include "plan/tape.hpp"
#include "strided.hpp"

namespace arrayport::graph {

using plan::Kind;

struct Definition;
struct Node;

// What the array layer keeps with a node, and the other nodes that this needs. A speculative or
// provisional node has its recipe, and a matrix may have its diagonal, its order or its factors.
struct Attachment {
  virtual ~Attachment() = default;
  boost::container::small_vector<Node*, 3> nodes;
};

// One value. It starts pending, and becomes `stored` when it is evaluated, letting go of its
// inputs. Its elements change only by an assignment that nothing else can see.
struct Node : boost::intrusive::list_base_hook<> {
  Node(Kind its_kind, ElementType its_type, const Shape& its_shape)
      : kind(its_kind), type(its_type), shape(its_shape), facts(its_type) {}

  // What it is.
  Kind kind;
  ElementType type;
  std::uint16_t opcode = 0;
  std::uint8_t input_count = 0;
  bool symbolic = false;  // it rests on a symbol, so it means nothing outside its trace
  // It is a constant only because its element could be worked out at once. That depends on what
  // happened to be stored, so no choice of formula may rest on it.
  bool is_folded = false;
  Shape shape;
  std::array<Node*, plan::max_inputs> input{};
  // A constant's element, a draw's seed and first position, or a symbol's instruction.
  ap_scalar scalar{};
  std::unique_ptr<const Strided> map;
  std::unique_ptr<const plan::Call> call;
  std::unique_ptr<device::Data> data;  // it may have room to grow after the elements
  Facts facts;
  std::unique_ptr<Attachment> attachment;  // until it is overwritten, or its recipe is not needed

  // Speculation. See array/core/observe.hpp.
  bool speculative = false;     // it rests on a guard that no kernel has checked
  bool mispredicted = false;    // that guard may have failed, so it will never be stored
  bool provisional = false;     // its recipe has yet to confirm it: see array/core/provisional.hpp
  Node* replacement = nullptr;  // the same value with its true type, which this node holds

  // Ownership and identity, which only Graph writes.
  std::uint32_t references = 0;  // all of them: holders, consumers and attachments
  std::uint32_t holders = 0;     // arrays
  std::uint32_t consumers = 0;   // nodes that have it as an input
  device::Site site = 0;         // the source line that recorded it, while profiling
  std::uint64_t serial = 0;      // the order of recording; a new one when it is overwritten
  const Definition* definition = nullptr;  // under which an equal value would find it
  Node* next_to_free = nullptr;

  // The size of the graph under it, estimated when it was recorded. See run/limits.hpp.
  std::uint32_t depth = 0;
  std::uint32_t weight = 0;  // the pending operations under it that no other node has counted
  bool is_counted = false;
  bool computed_before = false;  // a plan has computed it on the way to something else

  // Scratch for one traversal of the graph, valid while `traversal` is that one's number.
  std::uint32_t mark = 0;
  std::uint64_t traversal = 0;

  std::span<Node* const> inputs() const { return {input.data(), input_count}; }
  Extent count() const { return shape.count(); }
  std::uint64_t bytes() const { return count() * size_of(type); }
  bool is_stored() const { return kind == Kind::stored; }
  bool is_view_of_stored() const {
    return kind == Kind::view && !mispredicted && input[0]->is_stored();
  }
  bool is_reshape() const {
    return kind == Kind::view && map->is_contiguous() && input[0]->count() == count();
  }
  // Whether it has memory of its own, or will have as soon as anything reads it.
  bool takes_memory() const { return kind == Kind::stored || kind == Kind::call; }
  // A complex symbol that is read from a variable has one input, a logical. Where that is true the
  // value does not narrow, as `complex(1, 0)` does not.
  bool may_be_kept_complex() const { return kind == Kind::symbol && input_count > 0; }
};

using Nodes = boost::container::small_vector<Node*, 8>;

}  // namespace arrayport::graph
