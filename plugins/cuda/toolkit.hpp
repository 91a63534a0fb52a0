// Finds CUDA's libraries, wherever a toolkit, a distribution, conda or pip has put them.
#pragma once

#include <functional>
#include <string>

namespace arrayport::cuda {

enum class Library { nvrtc, cublas, cufft, cusolver, cusparse };

// Loads each copy that the driver can run, newest first, until `accept` does not throw an `Error`.
// Otherwise throws `unsupported`, with the reason and the command that installs CUDA
// `wanted_major`.
void try_each_copy(Library library, int wanted_major, const std::function<void(void*)>& accept);

// The first copy that loads.
void* open_library(Library library);

// Whether the process is ending, so that the libraries may have destroyed their own state.
bool libraries_are_gone();

}  // namespace arrayport::cuda
