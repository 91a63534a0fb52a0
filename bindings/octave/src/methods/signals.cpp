// Filters and polynomials, and the built-ins on which Octave's interpolation rests.
#include <octave/lo-ieee.h>
#include <octave/octave-config.h>

#include "arrayport/monotone.hpp"
#include "interpreter.hpp"
#include "method.hpp"
#include "methods/methods.hpp"

namespace arrayport::binding {
namespace {

ConvolutionPart part(Call& call) {
  if (call.option("full")) return ConvolutionPart::full;
  return call.option("same")    ? ConvolutionPart::same
         : call.option("valid") ? ConvolutionPart::valid
                                : ConvolutionPart::full;
}

Array vector_at(Call& call, int position) {
  if (!call.value(position).dims().isvector())
    decline("argument ", position + 1, " is not a vector");
  return call.array(position);
}

Array real_at(Call& call, int position) {
  if (!call.value(position).isfloat() || call.value(position).iscomplex()) {
    decline("argument ", position + 1, " is not real and floating");
  }
  return call.array(position);
}

Results convn(Call& call) { return convolve(call.array(0), call.array(1), part(call)); }

Results conv2(Call& call) {
  for (int k = 0; call.has(k); ++k) {
    if (call.value(k).ndims() > 2) decline("argument ", k + 1, " is not a matrix");
  }
  if (!call.has(2)) return convn(call);
  const ConvolutionPart kept = part(call);
  const Array columns = convolve(call.array(2), flatten(vector_at(call, 0)), kept);
  return convolve(columns, transpose(flatten(vector_at(call, 1))), kept);
}

Results filtered(Call& call) {
  const Array x = call.array(2);
  Filter how{vector_at(call, 0), vector_at(call, 1), call.axis_for(x, 4)};
  if (how.axis >= x.shape().rank()) decline("the signal has no such dimension");
  if (call.has(3) && !call.value(3).isempty()) how.initial_state = call.array(3);
  const Array y = filter(how, x);
  if (call.outputs() < 2) return y;
  return {y, final_state(how, x, y)};
}

Results polynomial(Call& call) {
  if (!call.value(0).isfloat() || !call.value(1).isfloat() || call.value(0).isempty())
    decline("an argument is not floating");
  return polyval(vector_at(call, 0), call.array(1));
}

// The arguments are n grids, the values, and n arrays of points.
Results interpolated(Call& call) {
  const int axes = call.size() / 2;
  std::vector<Array> grids;
  std::vector<Array> points;
  const Array values = real_at(call, axes);
  for (int k = 0; k < axes; ++k) {
    Array grid = real_at(call, k);
    if (!call.value(k).dims().isvector()) {  // as from ndgrid
      if (grid.shape() != values.shape()) decline("a grid does not match the values");
      std::vector<Subscript> line(axes, Slice{1});
      line[k] = All{};
      grid = index(grid, line);
    }
    grids.push_back(grid);
    points.push_back(real_at(call, axes + 1 + k));
  }
  return interpolate_linear(grids, values, points, constant(runtime(), lo_ieee_na_value()));
}

Results slopes(Call& call) {
  const bool along_rows = call.has(2) && call.number(2) == 2;
  return monotone_slopes(real_at(call, 0), real_at(call, 1), along_rows ? 1 : 0);
}

// Octave's m-file divides by a diagonal matrix.
Results shape_preserving(Call& call) {
  const Array x = transpose(flatten(real_at(call, 0)));
  const Array y =
      call.value(1).dims().isvector() ? transpose(flatten(real_at(call, 1))) : real_at(call, 1);
  if (y.shape().rank() > 2 || !wrap(diff(x, 1) > 0).is_true())
    decline("these arguments have no direct form");
  const octave_value pieces = call_by_name(
      "mkpp", ovl(wrap(x), wrap(monotone_pieces(x, y)), static_cast<double>(y.extent(0))))(0);
  return call.has(2) ? call_by_name("ppval", ovl(pieces, call.value(2)))(0) : pieces;
}

}  // namespace

void install_signals() {
  install_methods(group::signals, {
                                      {"__lin_interpn__", interpolated},
                                      {"__pchip_deriv__", slopes},
                                      {"conv2", conv2},
                                      {"convn", convn},
                                      {"filter", filtered},
                                      {"pchip", shape_preserving},
                                      {"polyval", polynomial},
                                  });
}

}  // namespace arrayport::binding
