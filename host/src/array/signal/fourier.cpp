#include "arrayport/fourier.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <vector>

#include "array/calls/primitives.hpp"
#include "array/calls/routine_call.hpp"
#include "array/core/nodes.hpp"
#include "array/core/promotion.hpp"
#include "array/core/provisional.hpp"
#include "array/core/scope.hpp"
#include "array/layout/region.hpp"
#include "array/signal/mirror.hpp"
#include "array/signal/symmetry.hpp"
#include "arrayport/elementwise.hpp"
#include "arrayport/view.hpp"

namespace arrayport {
namespace {

// The contract transforms this many axes at once.
constexpr std::size_t most_axes = 3;

// Over the first `rank` axes of a signal of this shape.
Array run_transform(const Array& input, const Shape& signal, std::size_t rank, unsigned mode) {
  const auto length = [&](Axis axis) { return axis < rank ? signal[axis] : 1; };
  const Extent points = length(0) * length(1) * length(2);
  const sdk::Routine routine{
      sdk::RoutineKind::fft,  complex_type(type_of(input)), mode, length(0), length(1), length(2),
      signal.count() / points};
  return record(routine, {input}, signal.with_extent(0, routine.operand(1).rows));
}

// The transform of a complex array along one later axis with no transposes, if the device has one.
std::optional<sdk::Routine> routine_across(const Array& z, std::span<const Axis> axes,
                                           unsigned mode) {
  constexpr Extent fewest_rows = 16;  // so that it reads whole cache lines
  if (axes.size() != 1 || !is_complex(z) || z.count() == 0) return std::nullopt;
  const auto [inner, length, outer] = lines_along(z.shape(), axes[0]);
  if (inner < fewest_rows || length == 1) return std::nullopt;
  const sdk::Routine routine{
      sdk::RoutineKind::fft_across, type_of(z), mode, inner, length, 0, outer};
  return graph_of(z).devices.selected().accepts(routine) ? std::optional(routine) : std::nullopt;
}

// Calls `transform(y, rank)`, where y has those of the axes that are longer than 1 in front.
template <class Transform>
Array with_axes_in_front(const Array& x, std::span<const Axis> axes, const Transform& transform) {
  std::vector<Axis> order(x.shape().rank());
  std::iota(order.begin(), order.end(), 0);
  const auto others = std::stable_partition(order.begin(), order.end(), [&](Axis axis) {
    return x.extent(axis) > 1 && std::count(axes.begin(), axes.end(), axis) > 0;
  });
  const auto rank = static_cast<std::size_t>(others - order.begin());
  if (rank == 0 || x.count() == 0) return unchanged(x);
  return ipermute(transform(permute(x, order), rank), order);
}

// Over the axes that one run leaves.
Array transform_the_rest(const Array& z, std::size_t rank, unsigned mode) {
  if (rank <= most_axes) return z;
  std::vector<Axis> rest(rank - most_axes);
  std::iota(rest.begin(), rest.end(), most_axes);
  return with_axes_in_front(z, rest, [mode](const Array& y, std::size_t count) {
    return transform_the_rest(run_transform(y, y.shape(), count, mode), count, mode);
  });
}

Array forward(const Array& x, std::size_t rank) {
  const unsigned mode = is_complex(x) ? 0 : AP_REAL;
  Array z = transform_the_rest(run_transform(x, x.shape(), rank, mode), rank, 0);
  return is_complex(x) ? z : mirrored(z, x.shape(), rank);
}

// Not yet divided by the number of points.
Array backward(const Array& z, std::size_t rank, bool is_real) {
  const Array needed = is_real ? part_along(z, 0, 0, z.extent(0) / 2 + 1) : z;
  return run_transform(transform_the_rest(needed, rank, AP_INVERSE), z.shape(), rank,
                       AP_INVERSE | (is_real ? AP_REAL : 0));
}

double points_in(const Array& x, std::span<const Axis> axes) {
  double points = 1;
  for (Axis axis = 0; axis < x.shape().rank(); ++axis) {
    if (std::ranges::count(axes, axis) > 0) points *= static_cast<double>(x.extent(axis));
  }
  return points;
}

Array as_complex(const Array& x) { return convert(x, complex_type(type_of(x))); }

bool is_symmetric(const Array& spectrum, std::span<const Axis> axes) {
  std::optional<bool> holds;
  with_axes_in_front(spectrum, axes, [&](const Array& z, std::size_t rank) {
    holds = is_mirrored(z, rank);
    return z;
  });
  return holds ? *holds : !is_complex(spectrum);
}

// NaN anywhere in a spectrum reaches the start of its signal, and Octave's result is then complex.
bool starts_with_nan(const Array& signal, std::span<const Axis> axes) {
  Array start = signal;
  for (const Axis axis : axes)
    start = part_along(start, axis, 0, std::min<Extent>(signal.extent(axis), 2));
  return holds_anywhere(apply(Op::isnan, start));
}

Array transformed(const Array& x, std::span<const Axis> axes) {
  if (const auto routine = routine_across(x, axes, 0)) return record(*routine, {x}, x.shape());
  Array spectrum = with_axes_in_front(floating(x), axes, forward);
  if (!is_complex(x) && is_complex(spectrum)) note_symmetric(spectrum, axes);
  return spectrum;
}

Array inverse(const Array& x, std::span<const Axis> axes, bool is_real) {
  const auto routine = is_real ? std::nullopt : routine_across(x, axes, AP_INVERSE);
  if (routine) return record(*routine, {x}, x.shape()) / static_cast<double>(routine->n);
  return with_axes_in_front(as_complex(x), axes, [&](const Array& z, std::size_t rank) {
    return backward(z, rank, is_real) / points_in(x, axes);
  });
}

// As the conjugate of its transform, so that it is exactly symmetric and transforms back to reals.
Array inverse_of_reals(const Array& x, std::span<const Axis> axes) {
  const Array z = transformed(x, axes);
  // Subtracting from 0 leaves no negative zero, which would turn the angle of a negative mean.
  Array signal =
      apply(Op::complex, apply(Op::real, z), 0 - apply(Op::imag, z)) / points_in(x, axes);
  note_symmetric(signal, axes);
  return signal;
}

bool is_symmetric_by_construction(const Array& x, std::span<const Axis> axes) {
  return is_symmetric_by_construction(
      x, axes, [axes](const Array& part) { return is_symmetric(floating(part), axes); });
}

// With no wait. The guess is real only where the form of `x` shows that it should be.
Array provisional_inverse(const Array& x, std::span<const Axis> axes) {
  const auto exact = [along = std::vector(axes.begin(), axes.end())](const Array& guess,
                                                                     const Array& spectrum) {
    if (is_complex(guess)) return is_symmetric(spectrum, along) ? apply(Op::real, guess) : guess;
    return starts_with_nan(guess, along) ? inverse(spectrum, along, is_symmetric(spectrum, along))
                                         : guess;
  };
  return provisional_signal(inverse(x, axes, is_symmetric_by_construction(x, axes)), x,
                            std::make_unique<RecipeOf<decltype(exact), 2>>(exact));
}

bool changes(const Array& x, std::span<const Axis> axes) {
  return x.count() > 0 && std::ranges::any_of(axes, [&](Axis axis) { return x.extent(axis) > 1; });
}

}  // namespace

Array fft(const Array& x, std::span<const Axis> axes) {
  const CheckedScope scope(x);
  if (is_complex(x) && changes(x, axes) && is_symmetric_by_construction(x, axes)) {
    Array reals = with_axes_in_front(
        apply(Op::conj, x), axes,
        [](const Array& z, std::size_t rank) { return backward(z, rank, true); });
    if (!starts_with_nan(reals, axes)) return reals;
  }
  Array spectrum = transformed(x, axes);
  if (changes(x, axes)) note_spectrum(spectrum);
  return spectrum;
}

Array ifft(const Array& x, std::span<const Axis> axes) {
  const Scope scope(x.runtime());
  if (scope.is_outermost() && is_open_spectrum(x) && changes(x, axes) &&
      repays_fewer_waits(graph_of(x), node_of(x))) {
    scope.admit_unsettled(x);
    return provisional_inverse(x, axes);
  }
  if (scope.is_outermost()) scope.admit(x);
  confirm(x);
  if (is_symmetric_by_construction(x, axes)) {
    if (Array signal = real_ifft(x, axes); !starts_with_nan(signal, axes)) return signal;
  }
  if (!is_complex(x) && changes(x, axes))
    return is_symmetric(floating(x), axes) ? inverse(x, axes, true) : inverse_of_reals(x, axes);
  if (routine_across(x, axes, AP_INVERSE) && starts_off_the_real_axis(x))
    return inverse(x, axes, false);
  return with_axes_in_front(as_complex(x), axes, [&](const Array& z, std::size_t rank) {
    return backward(z, rank, is_mirrored(z, rank)) / points_in(x, axes);
  });
}

Array real_ifft(const Array& x, std::span<const Axis> axes) {
  const CheckedScope scope(x);
  return real(inverse(x, axes, true));
}

}  // namespace arrayport
