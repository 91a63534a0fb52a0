#include "array/signal/mirror.hpp"

#include <array>
#include <vector>

#include "array/core/nodes.hpp"
#include "array/core/observe.hpp"
#include "array/layout/region.hpp"
#include "arrayport/elementwise.hpp"
#include "arrayport/view.hpp"

namespace arrayport {
namespace {

using enum ElementType;

// Each axis doubles the pieces that a mirror is made of.
constexpr std::size_t most_axes_in_pieces = 3;

// Where each frequency of a signal's spectrum has its negative. The spectrum is taken as rows x
// lines x pages, with the lines running over all its axes but the first.
class Mirror {
 public:
  Mirror(const Array& peer, const Shape& signal, std::size_t rank)
      : signal_(signal),
        rank_(rank),
        rows_(signal[0]),
        line_(filled(peer, f64, 0)),
        opposite_line_(line_) {
    for (Axis axis = 1; axis < rank; ++axis) {
      const Shape along = Shape{}.with_extent(axis, signal[axis]);
      const Array index = convert(positions(peer.runtime(), along), f64);
      line_ = line_ + index * static_cast<double>(lines_);
      opposite_line_ = opposite_line_ + negated(index, signal[axis]) * static_cast<double>(lines_);
      lines_ *= signal[axis];
    }
    line_ = reshape(line_, {1, lines_});
    opposite_line_ = reshape(opposite_line_, {1, lines_});
    pages_ = signal.count() / (rows_ * lines_);
  }

  Extent half() const { return rows_ / 2 + 1; }

  // The whole spectrum from its first half. It is only recorded, so it fuses with what reads it.
  // Most of that half is read as it lies, so work on it alone never meets the mirror.
  Array complete(const Array& first_half) const {
    Array gathered = reshape(by_gathering(first_half), signal_);
    const Extent plain_rows = (rows_ - 1) / 2;
    const std::size_t pieces = 3 + (std::size_t{1} << (rank_ - 1));
    if (plain_rows == 0 || rank_ > most_axes_in_pieces ||
        !repays_pieces(gathered, node_of(gathered).bytes(), pieces)) {
      return gathered;
    }
    const Array stored = part_along(first_half, 0, 1, plain_rows);
    std::vector<Array> parts{part_along(gathered, 0, 0, 1), stored};
    if (rows_ % 2 == 0) parts.push_back(part_along(gathered, 0, plain_rows + 1, 1));
    parts.push_back(apply(Op::conj, with_lines_negated(flip(stored, 0), 1)));
    return unchanged(side_by_side(parts, 0));
  }

  bool is_symmetric(const Array& spectrum) const {
    if (starts_off_the_real_axis(spectrum)) return false;
    const Array z = reshape(spectrum, {rows_, lines_, pages_});
    const Array opposite_row = convert(negated(row_numbers(half()), rows_), i64);
    const Array opposite = take(z, apply(Op::add, opposite_row, starts(opposite_line_, rows_)));
    return !holds_anywhere(
        apply(Op::not_equal, part_along(z, 0, 0, half()), apply(Op::conj, opposite)));
  }

 private:
  // Along each axis from this one on, frequency 0 stays and the others are reversed.
  Array with_lines_negated(const Array& z, Axis axis) const {
    if (axis == rank_) return z;
    const Array others = flip(part_along(z, axis, 1, z.extent(axis) - 1), axis);
    return side_by_side(std::array{with_lines_negated(part_along(z, axis, 0, 1), axis + 1),
                                   with_lines_negated(others, axis + 1)},
                        axis);
  }

  Array by_gathering(const Array& first_half) const {
    const ElementType part = first_half.part_type();
    const Array row = row_numbers(rows_);
    const Array opposite_row = negated(row, rows_);
    const Array row_side = convert(sign(opposite_row - row), part);
    // Rows that are their own opposites are symmetric only to rounding, so they too use one half.
    const Array side = choose(row_side == 0, convert(sign(opposite_line_ - line_), part), row_side);
    const Array start = choose(side < 0, starts(opposite_line_, half()), starts(line_, half()));
    const Array z =
        take(first_half, apply(Op::add, convert(minimum(row, opposite_row), i64), start));
    const Array imaginary = choose(side == 0, side, apply(Op::imag, z) * side);
    return unchanged(apply(Op::complex, apply(Op::real, z), imaginary));
  }

  static Array negated(const Array& index, Extent length) {
    return choose(index == 0, index, static_cast<double>(length) - index);
  }

  Array row_numbers(Extent count) const {
    return convert(positions(line_.runtime(), {count, 1}), f64);
  }

  // Where each of these lines starts, in every page.
  Array starts(const Array& lines, Extent line_length) const {
    const Array page = convert(positions(line_.runtime(), {1, 1, pages_}), f64);
    return convert((lines + page * static_cast<double>(lines_)) * static_cast<double>(line_length),
                   i64);
  }

  Shape signal_;
  std::size_t rank_;
  Extent rows_;
  Extent lines_ = 1;
  Extent pages_ = 1;
  Array line_;
  Array opposite_line_;
};

}  // namespace

Array mirrored(const Array& first_half, const Shape& signal, std::size_t rank) {
  return Mirror(first_half, signal, rank).complete(first_half);
}

bool is_mirrored(const Array& spectrum, std::size_t rank) {
  return Mirror(spectrum, spectrum.shape(), rank).is_symmetric(spectrum);
}

bool starts_off_the_real_axis(const Array& spectrum) {
  place_of(spectrum);
  return holds_anywhere(apply(Op::imag, part_along(flatten(spectrum), 0, 0, 1)) != 0);
}

}  // namespace arrayport
