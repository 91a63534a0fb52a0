// Rearranging and joining.
#include <octave/octave-config.h>
#include <octave/Cell.h>

#include <optional>

#include "convert.hpp"
#include "interpreter.hpp"
#include "method.hpp"
#include "methods/methods.hpp"

namespace arrayport::binding {
namespace {

Extent one_extent(Call& call, int position) {
  const std::vector<Extent> extents = call.extents(position);
  if (extents.size() != 1) decline("argument ", position + 1, " is not one size");
  return extents.front();
}

// reshape(x, [m n]), reshape(x, m, n) and reshape(x, [], n).
Results reshaped(Call& call) {
  const Array x = call.array(0);
  std::vector<Extent> extents;
  std::optional<Axis> open;
  if (call.size() == 2) {
    extents = call.extents(1);
  } else {
    for (int k = 1; call.has(k); ++k) {
      const bool is_open = !open && call.is_placeholder(k);
      if (is_open) open = extents.size();
      extents.push_back(is_open ? 1 : one_extent(call, k));
    }
  }
  if (extents.size() < 2) decline("the size has fewer than two dimensions");
  if (open) {
    const Extent others = Shape(extents).count();
    extents[*open] = others == 0 ? 0 : x.count() / others;
  }
  const Shape shape(extents);
  if (shape.count() != x.count()) decline("the number of elements differs");
  return reshape(x, shape);
}

// repmat(x, n), repmat(x, [m n]) and repmat(x, m, n).
Results tiled(Call& call) {
  std::vector<Extent> copies;
  if (call.size() == 2) {
    copies = call.extents(1);
    if (copies.size() == 1) copies.push_back(copies.front());
  } else {
    for (int k = 1; call.has(k); ++k) copies.push_back(one_extent(call, k));
  }
  if (copies.empty()) decline("the number of copies is missing");
  return repmat(call.array(0), Shape(copies));
}

// Joins the arguments from `first` on.
Results joined(Call& call, const char* name, int first, Axis axis) {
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
  try {
    return concatenate(call.arrays_from(first), axis);
  } catch (const Error& failure) {
    // Which empty arrays may be left out differs between the three functions and the brackets.
    if (failure.code() == ErrorCode::nonconformant) decline(failure.what());
    throw;
  }
}

// The bounds are downloads.
octave_value_list colon(const octave_value_list& arguments, int outputs) {
  const octave_value plain = call_on_downloads("colon", arguments, outputs)(0);
  if (!has_device_form(plain)) return plain;
  return guarded([&] { return octave_value(new GpuValue(from_plain(plain), plain)); });
}

}  // namespace

void install_shape() {
  install_methods({
      {"cat", [](Call& call) { return joined(call, "cat", 1, call.axis(0)); }},
      {"horzcat", [](Call& call) { return joined(call, "horzcat", 0, 1); }},
      {"ipermute", [](Call& call) { return ipermute(call.array(0), call.axes(1)); }, Data::first},
      {"permute", [](Call& call) { return permute(call.array(0), call.axes(1)); }, Data::first},
      {"repmat", tiled, Data::first},
      {"reshape", reshaped, Data::first},
      {"squeeze", unary<squeeze>},
      {"vec", unary<flatten>, Data::first},
      {"vertcat", [](Call& call) { return joined(call, "vertcat", 0, 0); }},
  });
  install_method("colon", colon);
}

}  // namespace arrayport::binding
