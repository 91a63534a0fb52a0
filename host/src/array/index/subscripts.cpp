#include "array/index/subscripts.hpp"

#include <algorithm>
#include <string>

#include "array/calls/primitives.hpp"
#include "array/core/nodes.hpp"
#include "array/core/scope.hpp"
#include "array/reductions/reduction.hpp"
#include "arrayport/sdk/checked_size.hpp"

namespace arrayport {
namespace {

using enum ElementType;

constexpr const char* subscript_rule =
    ": subscripts must be either integers 1 to (2^63)-1 or logicals";

// "index (_,7)"
std::string naming(std::size_t subscript_count, Axis axis, std::int64_t value) {
  std::string text = "index (";
  for (Axis k = 0; k < subscript_count; ++k) {
    text += k == axis ? std::to_string(value) : "_";
    text += k + 1 < subscript_count ? "," : ")";
  }
  return text;
}

sdk::Reach ends_of(std::int64_t first, std::int64_t step, Extent count) {
  return sdk::reach("index", first, {&count, 1}, {&step, 1});
}

Positions positions_of_mask(const Array& mask, Extent extent) {
  const Array picks = true_positions(mask, shape_of_picks(mask));
  if (picks.count() == 0 || mask.count() <= extent)
    return {picks, picks.count() == 0 ? 0 : mask.count()};
  const Array last =
      view(picks, {}, Strided::contiguous(1, static_cast<std::int64_t>(picks.count()) - 1));
  return {picks, static_cast<Extent>(number_of(last)) + 1};
}

Positions positions_of(const Array& peer, const Array& subscript, Extent extent) {
  const CheckedScope scope(peer, subscript);
  if (is_logical(subscript)) return positions_of_mask(subscript, extent);
  const Extent highest = subscript_bound(subscript, extent);
  return {apply(Op::subtract, convert(subscript, i64), 1), highest};
}

}  // namespace

bool is_vector(const Shape& shape) {
  const auto extents = shape.extents();
  return std::count(extents.begin(), extents.end(), 1) + 1 == std::ssize(extents);
}

Shape vector_like(const Shape& shape, Extent count) {
  return is_vector(shape) ? shape.with_extent(shape.first_non_singleton(), count) : Shape{count, 1};
}

Extent count_true(const Array& mask) {
  if (!node_of(mask).facts.summary) {
    // Whoever counts it reads it again, so the kernel that counts it should store it too.
    node_of(mask).computed_before = !node_of(mask).is_stored();
    const bool has_doubles = graph_of(mask).devices.selected().context.info().has(f64);
    const ElementType exact = mask.count() < (1U << 24U) ? f32 : (has_doubles ? f64 : u64);
    const Array total = mask.count() == 1 ? mask : reduce_all(AP_OP_FOLD_SUM, convert(mask, exact));
    node_of(mask).facts.summary = static_cast<Extent>(number_of(total));
  }
  return *node_of(mask).facts.summary;
}

Shape shape_of_picks(const Array& mask) {
  const Extent count = count_true(mask);
  return mask.count() == 1 ? Shape{count, count} : vector_like(mask.shape(), count);
}

// One reduction answers both questions, by giving Inf for any subscript that is not allowed.
Extent highest_subscript(const Array& subscripts) {
  const CheckedScope scope(subscripts);
  narrow(subscripts);
  if (is_complex(subscripts) || is_logical(subscripts)) {
    throw Error(ErrorCode::bad_subscript, "index: subscripts must be real numbers, not ",
                type_of(subscripts));
  }
  if (subscripts.count() == 0) return 0;
  if (const auto known = node_of(subscripts).facts.summary) return *known;

  const Array x = convert(subscripts, f64);
  if (const double lone = x.count() == 1 ? number_of(x) : 0;
      lone >= 1 && lone < 0x1p63 && lone == std::floor(lone)) {
    return *(node_of(subscripts).facts.summary = static_cast<Extent>(lone));
  }
  const Array is_allowed = apply(Op::equal, x, apply(Op::maximum, apply(Op::floor, x), 1));
  const double highest =
      number_of(reduce_all(AP_OP_FOLD_MAXIMUM, choose(is_allowed, x, filled(x, f64, INFINITY))));
  if (highest >= 0x1p63) {
    const Array offenders = choose(is_allowed, filled(x, f64, NAN), x);
    throw Error(ErrorCode::bad_subscript, "index (",
                number_of(reduce_all(AP_OP_FOLD_MINIMUM, offenders)), ')', subscript_rule);
  }
  return *(node_of(subscripts).facts.summary = static_cast<Extent>(highest));
}

Extent subscript_bound(const Array& subscripts, Extent extent) {
  const CheckedScope scope(subscripts);
  const Extent known = node_of(subscripts).facts.subscript_bound;
  // A lone subscript is used by its value.
  const bool is_enough = known > 0 && known <= extent && subscripts.count() > 1;
  return is_enough ? known : highest_subscript(subscripts);
}

Selection select_from(const Array& x, std::span<const Subscript> subscripts) {
  const Shape& shape = x.shape();
  Selection selection;
  for (Axis axis = 0; axis < subscripts.size(); ++axis) {
    Extent extent = shape[axis];
    for (Axis rest = axis + 1; axis + 1 == subscripts.size() && rest < shape.rank(); ++rest) {
      extent = sdk::checked_product("index", extent, shape[rest]);
    }
    Run& run = selection.region.emplace_back(Run{extent, 0, 1, extent});
    const Subscript& subscript = subscripts[axis];
    if (std::holds_alternative<All>(subscript)) continue;

    if (const auto* slice = std::get_if<Slice>(&subscript)) {
      run.count = slice->count;
      if (run.count == 0) continue;
      if (const auto lowest = ends_of(slice->first, slice->step, slice->count).lowest; lowest < 1) {
        throw Error(ErrorCode::bad_subscript, naming(subscripts.size(), axis, lowest),
                    subscript_rule);
      }
      run = {extent, slice->first - 1, slice->step, slice->count};
      selection.is_distinct &= run.step != 0 || run.count == 1;
      continue;
    }

    const auto* array = std::get_if<Array>(&subscript);
    Positions list =
        array != nullptr ? positions_of(x, *array, extent) : std::get<Positions>(subscript);
    if (list.from_zero.part_type() != i64)
      throw Error(ErrorCode::wrong_type, "index: positions must be i64");
    const bool is_mask = array != nullptr && array->part_type() == logical;
    run.count = list.from_zero.count();
    if (run.count == 1 && !is_mask) {
      run.first = static_cast<std::int64_t>(std::max<Extent>(list.highest, 1)) - 1;
    } else {
      selection.is_distinct &= is_mask;
      selection.lists.push_back({axis, std::move(list)});
    }
  }
  return selection;
}

Extent Selection::extent_needed(Axis axis) const {
  for (const List& list : lists) {
    if (list.axis == axis) return list.positions.highest;
  }
  const Run& run = region[axis];
  return run.count == 0 ? 0
                        : static_cast<Extent>(ends_of(run.first, run.step, run.count).highest) + 1;
}

void Selection::check_inside(const Shape& shape) const {
  for (Axis axis = 0; axis < region.size(); ++axis) {
    if (const Extent needed = extent_needed(axis); needed > region[axis].extent) {
      throw Error(ErrorCode::out_of_range,
                  naming(region.size(), axis, static_cast<std::int64_t>(needed)), ": out of bound ",
                  region[axis].extent, " (dimensions are ", shape, ")");
    }
  }
}

Array Selection::positions(const Runtime& runtime) const {
  Region even = region;
  Extents extents;
  for (const Run& run : region) extents.push_back(run.extent);
  std::optional<Array> sum;
  const auto add = [&](const Array& term) { sum = sum ? apply(Op::add, *sum, term) : term; };
  for (const auto& [axis, list] : lists) {
    even[axis].step = 0;
    const Extent count = region[axis].count;
    const Array along =
        view(list.from_zero, Shape().with_extent(axis, count), Strided::contiguous(count));
    add(scaled_index(along, sdk::element_count(span_of(extents).first(axis))));
  }
  if (lists.size() < region.size()) {
    add(view(arrayport::positions(runtime, Shape(span_of(extents))), shape_of(region),
             map_of(even)));
  }
  return *sum;
}

}  // namespace arrayport
