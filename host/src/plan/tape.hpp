// The planner's input: pending work, as a value.
//
// A *tape* lists values so that each comes after its inputs. It has the structure of the work and
// none of its data: no buffer, no scalar and no offset into a stored array. Those are bound to
// *slots* when a plan runs, so every turn of a loop gives an equal tape.
#pragma once

#include <array>
#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "arrayport/sdk/program.hpp"
#include "plan/call.hpp"
#include "strided.hpp"

namespace arrayport::plan {

// What a value is, here and in the graph. Elements are counted in column-major order.
enum class Kind : std::uint8_t {
  stored,       // its elements are in memory
  constant,     // one scalar throughout
  position,     // each element's own index
  draw,         // random numbers, by `opcode`
  view,         // input 0, through its map
  concatenate,  // input 0 and then input 1, along the middle axis of its map, which counts along it
  gather,       // the elements of input 0 at the indices in input 1
  apply,        // `opcode` on inputs that have its element count, or one element
  guard,        // input 0, on the speculation that input 1 is false everywhere
  reduce,       // the fold `opcode` over the first axis of its map, a view of input 0; or
                // into the bins that input 1 names
  call,         // the result of a primitive or a routine
  symbol,       // a number that differs by element, in a trace; never on a tape
};

// How likely a value is to be needed again after this plan has run.
enum class Demand : std::uint8_t {
  none,      // nothing outside the tape can see it
  held,      // the user holds it, perhaps only until the end of the statement
  possible,  // pending work outside the tape reads it
  likely,    // it is needed outside the tape, and repeats work that an earlier plan did
  proven,    // the user holds it, and an earlier plan has already computed it
  required,  // it was asked for
};

using ValueId = std::uint32_t;
using Slot = std::uint32_t;
inline constexpr Slot no_slot = UINT32_MAX;
inline constexpr std::size_t max_inputs = 4;

struct Value {
  Kind kind;
  ElementType type;
  Extent count;
  std::uint16_t opcode = 0;
  std::uint8_t input_count = 0;
  std::array<ValueId, max_inputs> input{};
  // Its place among the tape's maps or calls. For a constant with no slot, among its literals.
  std::uint32_t detail = 0;
  // Where its elements are if it is stored, a constant's scalar, or a draw's first position.
  Slot slot = no_slot;
  Slot origin = no_slot;  // of the recorded value that it is, or helps to compute
  Demand demand = Demand::none;
  bool is_speculative = false;  // it is a guard, or lies above one
  bool is_unrolled = false;     // it was a reduction over a short axis

  std::span<const ValueId> inputs() const { return {input.data(), input_count}; }
  std::uint64_t bytes() const { return count * size_of(type); }
  bool operator==(const Value&) const = default;
};

// Instructions that run at each point of a region, after the values that they load. This is how a
// value is written into an existing array or tested, and how a traced function runs.
struct Body {
  struct Statement {
    unsigned opcode;
    ElementType type;
    std::array<sdk::Value, 3> args{};  // earlier statements
    // What a load or a scalar reads, a gather reads from, or a store writes into.
    ValueId value = 0;

    bool operator==(const Statement&) const = default;
  };

  Strided region;  // the positions that stores write; loads go in order
  boost::container::small_vector<Statement, 2> statements;
  bool is_atomic = false;  // it takes one launch, so that a fault cannot leave it half done

  bool operator==(const Body&) const = default;
};

struct Tape {
  boost::container::small_vector<Value, 16> values;
  boost::container::small_vector<Strided, 4> maps;
  std::vector<Call> calls;
  std::vector<ap_scalar> literals;
  std::optional<Body> body;
  Slot slot_count = 0;

  const Value& operator[](ValueId id) const { return values[id]; }
  const Strided& map_of(const Value& value) const { return maps[value.detail]; }
  const Call& call_of(const Value& value) const { return calls[value.detail]; }

  // These give a value with no origin a new slot, which is then its origin too.
  ValueId add(Value value);
  ValueId add(Value value, Strided map);
  ValueId add(Value value, Call call);

  bool operator==(const Tape& other) const;
};

std::size_t hash_of(const Tape& tape);

}  // namespace arrayport::plan
