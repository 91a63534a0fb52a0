// Libraries that are loaded when they are first needed, and never unloaded.
#pragma once

#include <dlfcn.h>

#include "arrayport/error.hpp"

namespace arrayport::cuda {

template <class Function>
Function* find_function(void* library, const char* name) {
  void* symbol = dlsym(library, name);
  if (symbol == nullptr) throw Error(ErrorCode::unsupported, "CUDA is too old: it lacks ", name);
  return reinterpret_cast<Function*>(symbol);
}

}  // namespace arrayport::cuda

// A member that points to a function of `library`. The name is expanded first, because CUDA's
// headers turn cuMemAlloc into cuMemAlloc_v2, and the bare symbol is the old 32-bit call.
#define AP_LOADED(name) \
  decltype(::name)* name = find_function<decltype(::name)>(library, AP_QUOTED(name))
#define AP_QUOTED(name) #name
