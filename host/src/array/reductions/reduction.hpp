#pragma once

#include "array/core/internals.hpp"
#include "arrayport/reduce.hpp"
#include "graph/record.hpp"

namespace arrayport {

// The default of `mean` and its kin, which pass over empty axes too.
Axis first_longer_than_one(const Shape& shape);

// Terms of several reductions and scans.
Array without_nans(const Array& x, Nans nans, double substitute);
Array squared_magnitude(const Array& x);

// A fold of every element. It is 0 if there is none.
Array reduce_all(unsigned opcode, const Array& x);
// One work-item multiplies each line, from its start.
Array product_in_order(const Array& x, Axis axis);

// Real arrays that order as `x` does, the one that matters least first.
std::vector<Array> ordering_keys(const Array& x);

// An array arranged so that the axes to reduce lie side by side, as inner x reduced x outer.
class Reduction {
 public:
  Reduction(const Array& x, const Axes& axes);

  const Array& input() const { return input_; }
  const Shape& result_shape() const { return result_shape_; }
  const graph::ReducedExtents& extents() const { return extents_; }
  Extent length() const { return extents_.reduced; }

  // Reduces `values`, which has the shape of input(). With nothing to reduce, gives `identity`.
  Array reduce(unsigned opcode, const Array& values, double identity) const;
  // A result of `reduce`, repeated to the shape of input().
  Array spread(const Array& result) const;
  // Each element's index among those that it is reduced with.
  Array indices(ElementType type = ElementType::i64) const;
  // The elements of `values` at such indices. Those have the shape of input(), or of its result.
  Array pick(const Array& values, const Array& indices) const;

 private:
  Array input_;
  Shape result_shape_;
  graph::ReducedExtents extents_{1, 1, 1};
};

}  // namespace arrayport
