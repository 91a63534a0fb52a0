#pragma once

#include <cstdint>
#include <optional>

#include "arrayport/element_type.hpp"
#include "arrayport/shape.hpp"

namespace arrayport::graph {

struct Node;

// How Octave would hold a matrix. See array/layout/structure.hpp.
enum class Structure : std::uint8_t { full, diagonal, permutation };

// What is known of a value's elements, from its form or from a check. A fact stays with the value
// until an assignment changes it, so a loop checks only once.
struct Facts {
  explicit Facts(ElementType type) : may_narrow(is_complex(type)) {}

  bool may_narrow;              // it is complex, but real if every imaginary part is zero
  bool never_negative = false;  // so its square root needs no guard; NaN is not negative
  bool never_nan = false;       // so it can stand for a logical
  // As a subscript: how many elements of a mask are true, or else the highest.
  std::optional<Extent> summary;
  // Unless this is 0, every element is a whole number from 1 to this.
  Extent subscript_bound = 0;
  bool was_solved_with = false;
  Structure structure = Structure::full;

  // Whether negating every coordinate along these axes, one bit each, conjugates an element. The
  // transform of a real signal is so.
  struct Symmetry {
    std::uint64_t axes;
    bool holds;
  };
  std::optional<Symmetry> symmetry;

  // 1 for the result of a transform, and one more for each provisional operation since. Else 0.
  std::uint8_t steps_from_signal = 0;

  // The last element that the host computed or read for itself. See run/witness.hpp.
  struct Sample {
    std::int64_t index;
    ap_scalar element;
  };
  std::optional<Sample> sample;
};

// Notes what the form of a new node proves.
void infer_facts(Node& node);

}  // namespace arrayport::graph
