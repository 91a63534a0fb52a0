/* Preloaded, it refuses the second buffer as some drivers do when a GPU is full. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>

/* NOLINTNEXTLINE(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
 */
__attribute__((visibility("default"))) cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags,
                                                             size_t size, void* host,
                                                             cl_int* errcode_ret) {
  static int calls = 0;
  if (++calls == 2) {
    puts("refused");
    *errcode_ret = CL_OUT_OF_RESOURCES;
    return NULL;
  }
  __typeof__(clCreateBuffer)* real = NULL;
  *(void**)&real = dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), "clCreateBuffer");
  return real(context, flags, size, host, errcode_ret);
}
