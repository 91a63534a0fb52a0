#pragma once

#include "array/internals.hpp"
#include "arrayport/reduce.hpp"
#include "graph/record.hpp"

namespace arrayport {

// Octave's usual default: the first axis that is not 1 long.
Axis first_non_singleton(const Shape& shape);

// An array arranged so that the axes to reduce lie side by side, as inner x reduced x outer.
class Folding {
 public:
  Folding(const Array& x, const Axes& axes);

  const Array& input() const { return input_; }
  const Shape& result_shape() const { return result_shape_; }
  const graph::FoldExtents& extents() const { return extents_; }
  Extent length() const { return extents_.reduced; }

  // Reduces `values`, which has the shape of input(). With nothing to reduce, gives `identity`.
  Array fold(unsigned opcode, const Array& values, double identity) const;
  // A result of `fold`, repeated to the shape of input().
  Array spread(const Array& result) const;
  // Each element's i64 index among those that it is reduced with.
  Array indices() const;

 private:
  Array input_;
  Shape result_shape_;
  graph::FoldExtents extents_{1, 1, 1};
};

}  // namespace arrayport
