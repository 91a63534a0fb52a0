// Sorting and searching, and the built-ins on which Octave's `unique`, `histc` and others rest.
#include <algorithm>

#include "arrayport/sdk/checked_size.hpp"
#include "arrayport/subscript_bound.hpp"
#include "convert.hpp"
#include "method.hpp"
#include "methods/methods.hpp"

namespace arrayport::binding {
namespace {

Direction direction(Call& call) {
  if (call.option("descend") || call.option("descending")) return Direction::descending;
  if (!call.option("ascend")) call.option("ascending");
  return Direction::ascending;
}

Results sorted(Call& call) {
  const Array x = call.array(0);
  const Axis axis = call.axis_for(x, 1);
  if (call.outputs() < 2) return sort(x, axis, direction(call));
  if (OCTAVE_MAJOR_VERSION < 10 && axis >= x.shape().rank()) {
    decline("the array has no such dimension");
  }
  const Sorted result = sort_with_order(x, axis, direction(call));
  return {result.values, result.order};
}

octave_value is_sorted(Call& call) {
  Array x = call.array(0);
  if (x.count() == 0) return true;
  if (call.option("rows")) return has_sorted_rows(x, direction(call));
  if (!call.value(0).dims().isvector()) decline("it is not a vector");
  x = flatten(x);
  if (call.option("either")) return has_sorted_rows(x) || has_sorted_rows(x, Direction::descending);
  return has_sorted_rows(x, direction(call));
}

Results ranked(Call& call) {
  const Array x = call.array(0);
  const Axis axis = call.axis_for(x, 2);
  const std::vector<Extent> ranks = call.extents(1);
  const auto step = ranks.size() > 1 ? static_cast<std::int64_t>(ranks[1] - ranks[0]) : 1;
  const auto is_gap = [&](Extent a, Extent b) { return a + step != b; };
  const auto [least, most] = std::minmax_element(ranks.begin(), ranks.end());
  if (std::abs(step) != 1 ||
      std::adjacent_find(ranks.begin(), ranks.end(), is_gap) != ranks.end() || *least < 1 ||
      *most > x.extent(axis)) {
    decline("the ranks are not a range within the array");
  }
  const Array rising = nth_element(x, axis, *least - 1, ranks.size());
  return step > 0 ? rising : flip(rising, axis);
}

Results middle(Call& call) {
  const Array x = sample_of(call);
  const Axes axes = call.reduced_axes(1);
  const Nans nans = call.nans(Nans::include);
  // The later Octaves step from the lower middle for integers, and for a lone line.
  const bool steps = has_rewritten_statistics &&
                     (is_integer(x.type()) || (nans == Nans::include && sum(x, axes).count() == 1));
  Array result = median(x, axes, nans, steps ? Midpoint::half_step : Midpoint::half_sum);
  if (!has_rewritten_statistics || !call.has(1)) return result;
  return unless(all(isnan(result), Axes::all()), "Octave gives such NaN a shape of its own",
                result);
}

Results most_frequent(Call& call) {
  const Array x = call.array(0);
  const Mode result = mode(x, call.reduced_axes(1));
  if (OCTAVE_MAJOR_VERSION >= 10 && result.frequency.count() == x.count())
    return {x, result.frequency};
  return {result.value, result.frequency};
}

Results found(Call& call) {
  const Array x = call.array(0);
  if (x.count() == 0) return without_elements("find", call);
  const Extent limit = call.has(1) ? call.extent(1) : UINT64_MAX;
  if (limit == 0) decline("the limit is 0");
  const bool from_the_end = call.has(1) && !call.option("first") && call.option("last");
  const Array linear = find(x, limit, from_the_end ? End::last : End::first);
  if (call.outputs() < 2) return linear;
  const Extent rows = x.extent(0);
  const std::vector<Array> places =
      axis_subscripts(std::array{rows, rows == 0 ? 0 : x.count() / rows}, linear);
  if (call.outputs() == 2) return {places[0], places[1]};
  return {places[0], places[1],
          reshape(index(x, std::array<Subscript, 1>{linear}), linear.shape())};
}

Results looked_up(Call& call) {
  if (call.value(0).ndims() > 2 || !call.value(0).isnumeric() || !call.value(1).isnumeric()) {
    decline("the table is not a numeric vector");
  }
  const Array table = call.array(0);
  const Array values = call.array(1);
  if (call.option("m")) return lookup_match(table, values);
  if (call.option("b")) return lookup_match(table, values) != 0;
  const bool both = call.option("lr") || call.option("rl");
  Array places = lookup(table, values);
  if (both || call.option("r"))
    places = minimum(places, constant(runtime(), static_cast<double>(table.count()) - 1));
  return both || call.option("l") ? maximum(places, constant(runtime(), 1.0)) : places;
}

// The arguments are the subscripts, the values, perhaps the fill, and then perhaps the length.
template <Accumulation How>
Results accumulated(Call& call) {
  constexpr int last = How == Accumulation::sum ? 2 : 3;
  const Array subscripts = call.array(0);
  if (subscripts.part_type() == ElementType::logical) decline("the subscripts are a mask");
  const Array values = call.array(1);
  return accumulate_at(
      How, subscripts, call.has(last) ? call.extent(last) : highest_subscript(subscripts),
      values.part_type() == ElementType::logical ? cast(values, ElementType::f64) : values,
      How == Accumulation::sum ? constant(runtime(), 0.0) : call.array(2));
}

octave_value is_index(Call& call) {
  const Array x = call.array(0);
  if (x.part_type() == ElementType::logical) decline("a mask has no device form here");
  const Extent limit = call.has(1) && call.extent(1) > 0 ? call.extent(1) : UINT64_MAX;
  try {
    return subscript_bound(x, limit) <= limit;
  } catch (const Error& failure) {
    if (failure.code() != ErrorCode::bad_subscript) throw;
    return false;
  }
}

// The last extent takes in those that are left over, and missing ones are 1.
std::vector<Extent> refolded(std::vector<Extent> extents, std::size_t count) {
  for (; extents.size() > count; extents.pop_back()) extents.end()[-2] *= extents.back();
  extents.resize(count, 1);
  return extents;
}

Results sub2ind(Call& call) {
  if (!call.has(1)) decline("there is no subscript");
  return declining(ErrorCode::out_of_range, [&] {
    return linear_subscripts(refolded(call.extents(0), call.size() - 1), call.arrays_from(1));
  });
}

Results ind2sub(Call& call) {
  std::vector<Extent> extents = refolded(call.extents(0), std::max(call.outputs(), 1));
  if (const Extent count = sdk::element_count(extents); OCTAVE_MAJOR_VERSION >= 8 && count > 0) {
    extents.back() *= std::max<Extent>((Extent{1} << 53U) / count, 1);  // the last has no bound
  }
  return declining(ErrorCode::out_of_range,
                   [&] { return axis_subscripts(extents, call.array(1)); });
}

}  // namespace

void install_order() {
  install_methods(group::order,
                  {
                      {"__accumarray_max__", accumulated<Accumulation::maximum>},
                      {"__accumarray_min__", accumulated<Accumulation::minimum>},
                      {"__accumarray_prod__", accumulated<Accumulation::product>},
                      {"__accumarray_sum__", accumulated<Accumulation::sum>},
                      {"__sort_rows_idx__",
                       [](Call& call) { return order_of_rows(call.array(0), direction(call)); }},
                      in_m_file("accumarray"),
                      {"find", found, Data::first},
                      {"ind2sub", ind2sub},
                      {"isindex", is_index, Data::first, Answer::plain},
                      {"issorted", is_sorted, Data::first, Answer::plain},
                      {"lookup", looked_up},
                      {"median", middle, Data::first},
                      {"mode", most_frequent, Data::first},
                      {"nth_element", ranked, Data::first},
                      {"sort", sorted, Data::first},
                      {"sub2ind", sub2ind},
                  });
}

}  // namespace arrayport::binding
