// Linear interpolation on grids: find each point's cell, and gather the table at its corners.
#include "arrayport/grids.hpp"

#include <array>
#include <vector>

#include "array/core/nodes.hpp"
#include "array/core/scope.hpp"
#include "array/layout/region.hpp"
#include "arrayport/arrayport.hpp"

namespace arrayport {
namespace {

using enum ElementType;

// The cells that points fall in along one axis. Points beyond the grid get the outer cells.
struct Cells {
  Array number;  // from 0
  Array low;     // the grid at each cell's start
  Array width;
  Array first;  // the ends of the grid
  Array last;
};

Cells cells_in(const Array& grid, const Array& points) {
  const Extent cells = grid.count() - 1;
  const Array number =
      apply(Op::minimum, apply(Op::maximum, lookup(grid, points), 1), static_cast<double>(cells)) -
      1;
  const Array position = convert(number, i64);
  const Array low = take(grid, position);
  return {number, low, take(part_along(grid, 0, 1, cells), position) - low,
          part_along(grid, 0, 0, 1), part_along(grid, 0, cells, 1)};
}

Cells cells_of(const Lookup& along, Extent length) {
  if (length < 2 || (along.grid && along.grid->count() != length))
    throw Error(ErrorCode::unsupported, "a grid does not suit ", length, " values");
  const Array one = filled(along.points, f64, 1);
  if (!along.grid) {
    constexpr Extent whole_singles = 1 << 24;
    const Array points = length < whole_singles ? along.points : convert(along.points, f64);
    const Array low =
        apply(Op::minimum, apply(Op::maximum, floor(points), 1), static_cast<double>(length - 1));
    return {low - 1, low, one, one, filled(one, f64, static_cast<double>(length))};
  }
  const Array grid = flatten(*along.grid);
  if (check_once(!(part_along(grid, 0, 0, length - 1) < part_along(grid, 0, 1, length - 1))))
    throw Error(ErrorCode::unsupported, "a grid does not rise");
  Cells cells = cells_in(grid, along.points);
  compute(*along.grid);  // after the checks, which know a range by its form
  return cells;
}

// A table at the corners of each point's cell. One position serves for all corners, and a table
// that is a view, such as a transpose, is read where it lies.
class Corners {
 public:
  Corners(const Array& table, std::span<const Cells> cells) : base_(table), position_(table) {
    compute(table);
    Extents extents;
    for (Axis axis = 0; axis < cells.size(); ++axis) extents.push_back(table.extent(axis));
    access_ = in_order(extents);
    if (const graph::Node& node = node_of(table); node.is_view_of_stored()) {
      const auto composed = compose(extents, access_, *node.map);
      const auto* access = std::get_if<Access>(&composed);
      if (access != nullptr && std::ranges::min(access->strides) >= 0) {
        access_ = *access;
        base_ = hold(table, node.input[0]);
      }
    }
    if (&node_of(base_) == &node_of(table)) place_of(table);

    const bool fits_single = base_.count() < (1U << 24U) && type_of(cells[0].number) == f32;
    std::optional<Array> sum;
    for (Axis axis = 0; axis < cells.size(); ++axis) {
      const Array number = convert(cells[axis].number, fits_single ? f32 : f64);
      const auto stride = static_cast<double>(access_.strides[axis]);
      const Array term = stride == 1 ? number : number * stride;
      sum = sum ? *sum + term : term;
    }
    position_ = convert(sum.value(), i64);
  }

  // Bit k of `corner` picks the far side along axis k.
  Array at(unsigned corner) const {
    std::int64_t offset = access_.offset;
    for (Axis axis = 0; axis < access_.strides.size(); ++axis) {
      if ((corner >> axis & 1U) != 0) offset += access_.strides[axis];
    }
    const Extent rest = base_.count() - offset;
    return take(view(base_, {rest, 1}, Strided::contiguous(rest, offset)), position_);
  }

 private:
  Array base_;
  Access access_;
  Array position_;
};

void admit(const CheckedScope& scope, const Lookup& along) {
  scope.admit(along.points);
  if (along.grid) scope.admit(*along.grid);
}

}  // namespace

Interpolated interpolate_in_vector(const Array& table, const Lookup& along) {
  const CheckedScope scope(table);
  admit(scope, along);
  const Array& x = along.points;
  const Cells cells = cells_of(along, table.count());
  const Corners corners(flatten(table), {&cells, 1});
  const Array start = corners.at(0);
  return {(corners.at(1) - start) / cells.width * (x - cells.low) + start,
          (x < cells.first) | !(x <= cells.last)};
}

Interpolated interpolate_in_matrix(const Array& table, const Lookup& down, const Lookup& across) {
  const CheckedScope scope(table);
  admit(scope, down);
  admit(scope, across);
  const std::array cells{cells_of(down, table.extent(0)), cells_of(across, table.extent(1))};
  const auto fraction = [](const Lookup& along, const Cells& found) {
    const Array offset = along.points - found.low;
    return along.grid ? offset / found.width : offset;
  };
  const auto is_outside = [](const Lookup& along, const Cells& found) {
    return (along.points < found.first) | (along.points > found.last);
  };
  const Array y = fraction(down, cells[0]);
  const Array x = fraction(across, cells[1]);
  const Corners corners(table, cells);
  const Array start = corners.at(0);
  const Array by_x = corners.at(2) - start;
  const Array by_y = corners.at(1) - start;
  const Array by_both = corners.at(3) - start - by_x - by_y;
  return {start + by_x * x + by_y * y + by_both * x * y,
          is_outside(down, cells[0]) | is_outside(across, cells[1])};
}

Array interpolate_linear(std::span<const Array> grids, const Array& values,
                         std::span<const Array> points, const Array& outside) {
  constexpr std::size_t most_grids = 8;
  if (grids.empty() || grids.size() != points.size() || grids.size() > most_grids) {
    throw Error(ErrorCode::unsupported, "interpn: ", grids.size(), " grids with ", points.size(),
                " arrays of points");
  }
  const CheckedScope scope(values, outside);
  std::vector<Cells> cells;
  std::vector<Array> weights{filled(values, f64, 1)};  // by corner
  Array is_inside = filled(values, logical, 1);
  for (Axis axis = 0; axis < grids.size(); ++axis) {
    const Array& point = points[axis];
    const Extent length = grids[axis].count();
    if (length < 2 || length != (grids.size() == 1 ? values.count() : values.extent(axis)) ||
        point.shape() != points[0].shape()) {
      throw Error(ErrorCode::invalid, "interpn: a grid of ", length, " does not suit ",
                  values.shape(), " values");
    }
    admit(scope, {grids[axis], point});
    const Cells& found = cells.emplace_back(cells_in(flatten(grids[axis]), point));
    is_inside = is_inside & (point >= minimum(found.first, found.last)) &
                (point <= maximum(found.first, found.last));
    const Array fraction = (point - found.low) / found.width;
    const Array complement = 1 - fraction;
    for (std::size_t k = 0, count = weights.size(); k < count; ++k) {
      weights.push_back(weights[k] * fraction);
      weights[k] = weights[k] * complement;
    }
  }
  const Corners corners(grids.size() == 1 ? flatten(values) : values, cells);
  Array sum = filled(values, f64, 0);
  for (unsigned corner = 0; corner < weights.size(); ++corner) {
    sum = sum + weights[corner] * corners.at(corner);
    scope.admit(sum);
  }
  return select(is_inside, sum, outside);
}

}  // namespace arrayport
