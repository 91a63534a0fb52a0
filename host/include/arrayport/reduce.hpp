// Reductions. Each reduced axis stays, with extent 1.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "arrayport/array.hpp"

namespace arrayport {

// Which axes to reduce. By default the one that Octave picks: usually the first that is not 1 long.
class Axes {
 public:
  Axes() = default;
  Axes(Axis axis) : listed_{axis} {}
  explicit Axes(std::vector<Axis> listed) : listed_(std::move(listed)) {}
  static Axes all() {
    Axes axes;
    axes.all_ = true;
    return axes;
  }

  bool is_all() const { return all_; }
  bool is_default() const { return !all_ && listed_.empty(); }
  const std::vector<Axis>& listed() const { return listed_; }

 private:
  std::vector<Axis> listed_;
  bool all_ = false;
};

enum class Nans : std::uint8_t { include, omit };

// Integers and logicals give f64.
AP_EXPORT Array sum(const Array& x, const Axes& axes = {}, Nans nans = Nans::include);
AP_EXPORT Array prod(const Array& x, const Axes& axes = {}, Nans nans = Nans::include);
AP_EXPORT Array sumsq(const Array& x, const Axes& axes = {});
AP_EXPORT Array mean(const Array& x, const Axes& axes = {}, Nans nans = Nans::include);

// Octave's 'native' forms: integers keep their type and saturate at each step.
AP_EXPORT Array native_sum(const Array& x, const Axes& axes = {});
AP_EXPORT Array native_prod(const Array& x, const Axes& axes = {});

// Whether to divide by n - 1 or by n.
enum class Normalization : std::uint8_t { sample, population };
AP_EXPORT Array variance(const Array& x, const Axes& axes = {},
                         Normalization normalization = Normalization::sample,
                         Nans nans = Nans::include);
AP_EXPORT Array standard_deviation(const Array& x, const Axes& axes = {},
                                   Normalization normalization = Normalization::sample,
                                   Nans nans = Nans::include);

AP_EXPORT Array any(const Array& x, const Axes& axes = {});
AP_EXPORT Array all(const Array& x, const Axes& axes = {});

// Complex values are compared by magnitude, and then by angle.
AP_EXPORT Array min(const Array& x, const Axes& axes = {}, Nans nans = Nans::omit);
AP_EXPORT Array max(const Array& x, const Axes& axes = {}, Nans nans = Nans::omit);

struct Extreme {
  Array value;
  Array index;  // f64, counted from 1: the first place that has the value
};
AP_EXPORT Extreme min_with_index(const Array& x, const Axes& axes = {});
AP_EXPORT Extreme max_with_index(const Array& x, const Axes& axes = {});

// The sum of conj(a) .* b.
AP_EXPORT Array dot(const Array& a, const Array& b, const Axes& axes = {});
// The p-norm of floating vectors, for any p, with no overflow on the way.
AP_EXPORT Array vector_norm(const Array& x, double p, const Axes& axes = {});

enum class Accumulation : std::uint8_t { sum, minimum, maximum, product };
// A column of `length`, in which each value is combined into the place that its subscript names.
// Places that no subscript names hold `fill`. Either of the last two arrays may have one element.
AP_EXPORT Array accumulate_at(Accumulation how, const Array& subscripts, Extent length,
                              const Array& values, const Array& fill);

}  // namespace arrayport
