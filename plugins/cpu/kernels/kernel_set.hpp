// How the interpreter finds a kernel.
#pragma once

#include <complex>
#include <cstdint>

#include "arrayport/element_type.hpp"
#include "kernels/fourier.hpp"
#include "kernels/step.hpp"

namespace arrayport::cpu {

// Steps that no instruction stands for.
inline constexpr unsigned zero_opcode = 1U << 16U;       // a plane of zeros
inline constexpr unsigned aim_opcode = zero_opcode + 1;  // puts a plane where it is to be stored

// What is known of a step's two arguments. If it is `paired`, the step computes one of them itself.
enum class Pattern : std::uint8_t { none, twice_the_same, uniform_second, paired };

// What a step does. AP_OP_VARIABLE is a copy.
struct Form {
  unsigned opcode;
  ElementType result;
  ElementType a = result;  // the types of the first two arguments
  ElementType b = a;
  Pattern pattern = Pattern::none;
};

// second(first(a, b), c) in one pass, rounded twice as usual.
struct Pair {
  enum class Place : std::uint8_t { left, right, both };

  unsigned first;
  unsigned second;
  Place place;  // of the first's result among the second's arguments
  ElementType type;
};

// The vector kernels of one instruction set. They cover every step that moves data, and the common
// computations. A search that finds nothing gives null.
struct KernelSet {
  StepFunction (*find)(const Form&);
  StepFunction (*find_pair)(const Pair&);
  void (*finish_streaming)();  // orders this thread's streamed stores before its later ones
  int vector_bytes;
  const FourierKernels<float>* fourier_f32;
  const FourierKernels<double>* fourier_f64;
};

#define AP_DECLARE_LEVEL(level)                    \
  namespace level {                                \
  extern const KernelSet kernel_set;               \
  extern const FourierKernels<float> fourier_f32;  \
  extern const FourierKernels<double> fourier_f64; \
  }
AP_DECLARE_LEVEL(portable)
AP_DECLARE_LEVEL(neon)
AP_DECLARE_LEVEL(sse4)
AP_DECLARE_LEVEL(avx2)
AP_DECLARE_LEVEL(avx512)
#undef AP_DECLARE_LEVEL

// Any cast, elementwise operation or fold, one lane at a time.
StepFunction find_scalar_kernel(const Form& form);

// The reference's functions, for the lanes that a vector kernel leaves to them.
double scalar_erfcinv(double a);
// Of a row with a complex result. One with one argument ignores `b`.
template <class T>
std::complex<T> scalar_complex(unsigned opcode, std::complex<T> a, std::complex<T> b);

}  // namespace arrayport::cpu
