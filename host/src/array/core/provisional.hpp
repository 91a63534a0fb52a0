// Lets real(ifft(H .* fft(x))) be recorded with no wait for the device.
//
// Octave makes each step of that real if it can, and learning whether it can takes a wait. But the
// answer hardly matters. Arithmetic on a spectrum that should have been real differs only in which
// of its results are Inf and which NaN, and the inverse transform mixes those anyway. The real part
// of that transform is the same whether or not the rest is dropped.
//
// So those steps are recorded as *provisional*, each with a recipe. Only the next step of that kind
// takes a provisional value as it is. Any other operation narrows its arguments, and that first
// *settles* them: the recipe waits, and gives the value that Octave has.
//
// Each function here needs the graph's lock.
#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "array/core/nodes.hpp"
#include "array/core/scope.hpp"

namespace arrayport {

void note_spectrum(const Array& transformed);
// Whether `x` is a transform's result, or provisional arithmetic on one, that is not yet narrowed.
bool is_open_spectrum(const Array& x);

// `a` and `b` under an operation that is linear in each open spectrum among them, if there is one.
// `record` must not narrow them.
std::optional<Array> provisional_arithmetic(Op operation, const Array& a, const Array& b,
                                            Array (*record)(Op, const Array&, const Array&));

// `guess`, which has the real part of the inverse transform of `spectrum`. `exact(guess, spectrum)`
// gives all of it.
Array provisional_signal(const Array& guess, const Array& spectrum, std::unique_ptr<Recipe> exact);

// The real part of such a signal, or the real part or magnitude of a transform's own result: what
// narrowing could not change. Nothing for any other operation or argument.
std::optional<Array> provisional_part(Op operation, const Array& x);

}  // namespace arrayport
