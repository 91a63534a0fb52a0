// OpenCL's statuses as exceptions, and its objects as owners.
#pragma once

#include <CL/cl.h>

#include <memory>
#include <string_view>
#include <type_traits>

#include "arrayport/error.hpp"

namespace arrayport::opencl {

inline void check(std::string_view call, cl_int status) {
  if (status == CL_SUCCESS) return;
  const bool lacks_memory = status == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                            status == CL_OUT_OF_RESOURCES || status == CL_OUT_OF_HOST_MEMORY;
  throw Error(lacks_memory ? ErrorCode::out_of_memory : ErrorCode::failed, call, " gave error ",
              status);
}

// For a call that waits for the queue. Its failure may be that of any command before it.
inline void check_waiting(std::string_view call, cl_int status) {
  if (status == CL_SUCCESS) return;
  throw Error(ErrorCode::device_lost, call, " gave error ", status);
}

template <auto Release>
struct Releaser {
  void operator()(auto handle) const { Release(handle); }
};

// OpenCL keeps a released object until the queued commands that use it are done.
template <class Handle, auto Release>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<Release>>;

// Calls a function whose last parameter receives its status.
template <class Create, class... Arguments>
auto create(std::string_view call, Create function, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  const auto handle = function(arguments..., &status);
  check(call, status);
  return handle;
}

}  // namespace arrayport::opencl
