// Rearranging and concatenating.
#include <octave/Cell.h>
#include <octave/octave-config.h>

#include <algorithm>
#include <optional>

#include "convert.hpp"
#include "dispatch.hpp"
#include "interpreter.hpp"
#include "method.hpp"
#include "methods/methods.hpp"
#include "sparse.hpp"

namespace arrayport::binding {
namespace {

// reshape(x, [m n]), reshape(x, m, n) and reshape(x, [], n).
Results reshaped(Call& call) {
  const octave_value& x = call.value(0);
  const auto count = static_cast<Extent>(x.numel());
  std::vector<Extent> extents;
  std::optional<Axis> open;
  if (call.size() == 2) {
    extents = call.extents(1);
  } else {
    for (int k = 1; call.has(k); ++k) {
      const bool is_open = !open && call.is_placeholder(k);
      if (is_open) open = extents.size();
      extents.push_back(is_open ? 1 : call.extent(k));
    }
  }
  if (extents.size() < 2) decline("the size has fewer than two dimensions");
  if (open) {
    const Extent others = Shape(extents).count();
    extents[*open] = others == 0 ? 0 : count / others;
  }
  const Shape shape(extents);
  if (shape.count() != count) decline("the number of elements differs");
  if (x.issparse()) return reshape(to_sparse(x), shape);
  return reshape(to_array(x), shape);
}

// f(x, n), f(x, [m n]) and f(x, m, n).
template <auto Operation>
Results with_size(Call& call) {
  std::vector<Extent> extents;
  if (call.size() == 2) {
    extents = call.extents(1);
    if (extents.size() == 1) extents.push_back(extents.front());
  } else {
    for (int k = 1; call.has(k); ++k) extents.push_back(call.extent(k));
  }
  if (extents.empty()) decline("the size is missing");
  return Operation(call.array(0), Shape(extents));
}

// Concatenates the arguments from `first` on.
Results concatenated(Call& call, const char* name, int first, Axis axis) {
  octave_value_list arguments;
  bool has_cell = false;
  for (int k = 0; call.has(k); ++k) {
    arguments.append(call.value(k));
    has_cell = has_cell || call.value(k).iscell();
  }
  if (has_cell) {
    // [c, g] adds g to the cell, where it stays a gpuArray.
    for (int k = 0; call.has(k); ++k) {
      if (!is_gpu(arguments(k))) continue;
      const bool is_kept = k >= first && !arguments(k).isempty();
      arguments(k) = is_kept ? octave_value(Cell(arguments(k))) : gather(arguments(k));
    }
    return call_by_name(name, arguments)(0);
  }
  if (!call.has(first + 1)) return call.array(first);  // Octave does not narrow this one
  // Which empty arrays may be left out differs between the three functions and the brackets.
  return declining(ErrorCode::nonconformant,
                   [&] { return concatenate(call.arrays_from(first), axis); });
}

Results shifted(Call& call) {
  const Array x = call.array(0);
  const std::size_t rank = x.shape().rank();
  std::vector<std::int64_t> shifts(rank);
  if (call.value(1).numel() == 1) {
    const Axis axis = call.axis_for(x, 2);
    if (axis >= rank) decline("the array has no such dimension");
    shifts[axis] = call.whole_number(1);
    return circshift(x, shifts);
  }
  if (!call.value(1).dims().isvector() || call.value(1).numel() > std::ssize(shifts))
    decline("the shifts do not suit");
  const NDArray given = call.value(1).array_value();
  for (octave_idx_type k = 0; k < given.numel(); ++k)
    shifts[k] = Call(ovl(given(k)), 1).whole_number(0);
  return circshift(x, shifts);
}

template <int Sign>
Results centred(Call& call) {
  const Array x = call.array(0);
  std::vector<std::int64_t> shifts;
  for (const Extent extent : x.shape().extents()) {
    const bool moves = !call.has(1) || call.axis(1) == shifts.size();
    shifts.push_back(moves ? Sign * static_cast<std::int64_t>(extent / 2) : 0);
  }
  if (call.has(1) && call.axis(1) >= shifts.size()) decline("the array has no such dimension");
  return circshift(x, shifts);
}

template <auto Operation>
Results by_diagonal(Call& call) {
  return Operation(call.array(0), call.has(1) ? call.whole_number(1) : 0);
}

Results kronecker(Call& call) {
  Array product = kron(call.array(0), call.array(1));
  for (int k = 2; call.has(k); ++k) product = kron(product, call.array(k));
  return product;
}

Results spaced(Call& call) {
  const auto is_line = [&](int k) { return call.value(k).dims().isvector(); };
  const Array first = call.array(0);
  const Array last = call.array(1);
  if (!is_line(0) || !is_line(1) ||
      (first.count() != last.count() && first.count() != 1 && last.count() != 1)) {
    decline("the ends are not vectors of one length");
  }
  // Each version of Octave has its own mixture of Inf and NaN for these.
  const Array finite =
      unless(!isfinite(flatten(last) - flatten(first)), "the span is not finite", first);
  return linspace(finite, last,
                  call.has(2) ? std::max<std::int64_t>(call.whole_number(2), 0) : 100);
}

Results reinterpreted(Call& call) {
  if (!call.value(0).dims().isvector() && !call.value(0).is_zero_by_zero())
    decline("it is not a vector");
  for (const ElementInfo& row : element_types) {
    if (call.option(class_of(row.type))) return typecast(call.array(0), row.type);
  }
  decline("the class has no device form");
}

// num2cell(x, 1), with which m-files take a matrix of subscripts apart.
Results columns_in_cells(Call& call) {
  const Array x = call.array(0);
  if (call.axis(1) != 0 || x.shape().rank() > 2) decline("only columns have a device form");
  Cell cells(1, static_cast<octave_idx_type>(x.extent(1)));
  for (octave_idx_type k = 0; k < cells.numel(); ++k)
    cells(k) = wrap(index(x, std::array<Subscript, 2>{All{}, Slice{k + 1}}));
  return octave_value(cells);
}

// mat2cell(x, rows, columns, ...), whose pieces are views.
Results blocks_in_cells(Call& call) {
  const Array x = call.array(0);
  std::vector<std::vector<Slice>> cuts;
  for (int k = 1; k == 1 || call.has(k) || cuts.size() < x.shape().rank(); ++k) {
    const Extent whole = x.extent(cuts.size());
    std::vector<Slice>& along = cuts.emplace_back();
    Extent used = 0;
    for (const Extent length : k == 1 || call.has(k) ? call.extents(k) : std::vector{whole}) {
      along.push_back({static_cast<std::int64_t>(used) + 1, 1, length});
      used += length;
    }
    if (used != whole) decline("the blocks do not add up to the array");
  }
  std::vector<Extent> counts(cuts.size());
  std::transform(cuts.begin(), cuts.end(), counts.begin(),
                 [](const auto& along) { return along.size(); });
  Cell cells(to_dims(Shape(counts)));
  for (octave_idx_type k = 0; k < cells.numel(); ++k) {
    std::vector<Subscript> block;
    for (std::size_t rest = k; const std::vector<Slice>& along : cuts) {
      block.emplace_back(along[rest % along.size()]);
      rest /= along.size();
    }
    cells(k) = wrap(index(x, block));
  }
  return octave_value(cells);
}

// cellslices(x, firsts, lasts), from which `toeplitz` and `hankel` take their columns.
Results slices_in_cells(Call& call) {
  const Array x = call.array(0);
  const std::vector<Extent> firsts = call.extents(1);
  const std::vector<Extent> lasts = call.extents(2);
  if (firsts.size() != lasts.size()) decline("the bounds differ in number");
  const Axis axis = call.axis_for(x, 3);
  std::vector<Subscript> subscripts(std::max(x.shape().rank(), axis + 1));
  Cell cells(1, static_cast<octave_idx_type>(firsts.size()));
  for (octave_idx_type k = 0; k < cells.numel(); ++k) {
    subscripts[axis] = Slice{static_cast<std::int64_t>(firsts[k]), 1,
                             std::max(lasts[k] + 1, firsts[k]) - firsts[k]};
    cells(k) = wrap(index(x, subscripts));
  }
  return octave_value(cells);
}

// The bounds are downloads.
octave_value_list colon(const octave_value_list& arguments, int outputs) {
  const octave_value plain = call_on_downloads("colon", arguments, outputs)(0);
  if (!has_device_form(plain)) return plain;
  return guarded([&] { return octave_value(new GpuValue(from_plain(plain), plain)); });
}

}  // namespace

void install_shape() {
  install_methods(
      group::shape,
      {
          {"cat", [](Call& call) { return concatenated(call, "cat", 1, call.axis(0)); }},
          {"cellslices", slices_in_cells, Data::first},
          {"circshift", shifted, Data::first},
          {"diag", by_diagonal<diag>, Data::first},
          {"fftshift", centred<1>, Data::first},
          {"ifftshift", centred<-1>, Data::first},
          {"horzcat", [](Call& call) { return concatenated(call, "horzcat", 0, 1); }},
          {"ipermute", [](Call& call) { return ipermute(call.array(0), call.axes(1)); },
           Data::first},
          {"kron", kronecker},
          {"linspace", spaced},
          {"mat2cell", blocks_in_cells, Data::first},
          {"num2cell", columns_in_cells, Data::first},
          {"permute", [](Call& call) { return permute(call.array(0), call.axes(1)); }, Data::first},
          {"repmat", with_size<repmat>, Data::first},
          {"reshape", reshaped, Data::first},
          {"resize", with_size<resize>, Data::first},
          {"squeeze", unary<squeeze>},
          {"tril", by_diagonal<tril>, Data::first},
          {"triu", by_diagonal<triu>, Data::first},
          {"typecast", reinterpreted},
          {"vec", unary<flatten>, Data::first},
          {"vertcat", [](Call& call) { return concatenated(call, "vertcat", 0, 0); }},
      });
  install_method("colon", colon);
  catalogue().emplace("colon", group::shape);
}

}  // namespace arrayport::binding
