// fft and its kin, with their padding.
#include "arrayport/fourier.hpp"

#include <array>
#include <numeric>

#include "method.hpp"
#include "methods/methods.hpp"

namespace arrayport::binding {
namespace {

using Transform = Array (*)(const Array&, std::span<const Axis>);

template <Transform Run>
Array transform(Call& call, const Array& x, const Shape& shape, std::span<const Axis> axes) {
  const Array padded = shape == x.shape() ? x : resize(x, shape);
  if (Run == ifft && !call.option("nonsymmetric") && call.option("symmetric")) {
    return real_ifft(padded, axes);
  }
  return Run(padded, axes);
}

// The rule for transforms over several dimensions, before Octave 10.
Shape void_if_empty(const Shape& shape) {
  return OCTAVE_MAJOR_VERSION < 10 && shape.count() == 0 ? Shape{0, 0} : shape;
}

Extent length_at(Call& call, int position, Extent otherwise) {
  return call.has(position) && !call.is_placeholder(position) ? call.extent(position) : otherwise;
}

template <Transform Run>
Results along_one(Call& call) {
  const Array x = call.array(0);
  const Axis axis = call.axis_for(x, 2);
  if (axis >= x.shape().rank()) decline("it has no dimension ", axis + 1);
  const Shape shape = x.shape().with_extent(axis, length_at(call, 1, x.extent(axis)));
  return transform<Run>(call, x, shape, {&axis, 1});
}

template <Transform Run>
Results along_two(Call& call) {
  const Array x = call.array(0);
  const Shape shape = x.shape()
                          .with_extent(0, call.has(1) ? call.extent(1) : x.extent(0))
                          .with_extent(1, call.has(2) ? call.extent(2) : x.extent(1));
  return transform<Run>(call, x, void_if_empty(shape), std::array<Axis, 2>{0, 1});
}

template <Transform Run>
Results along_all(Call& call) {
  const Array x = call.array(0);
  std::vector<Axis> axes(x.shape().rank());
  std::iota(axes.begin(), axes.end(), 0);
  if (call.has(1) && call.extents(1).size() != axes.size()) decline("the size has another rank");
  const Shape shape = call.has(1) ? Shape(call.extents(1)) : x.shape();
  return transform<Run>(call, x, void_if_empty(shape), axes);
}

}  // namespace

void install_fourier() {
  install_methods(group::signals, {
                                      {"fft", along_one<fft>, Data::first},
                                      {"fft2", along_two<fft>, Data::first},
                                      {"fftn", along_all<fft>, Data::first},
                                      {"ifft", along_one<ifft>, Data::first},
                                      {"ifft2", along_two<ifft>, Data::first},
                                      {"ifftn", along_all<ifft>, Data::first},
                                  });
}

}  // namespace arrayport::binding
