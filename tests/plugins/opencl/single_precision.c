/* Preloaded, this makes each device claim to have neither double precision nor subnormal numbers,
   so that kernels use the definitions that are written for such a device. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>

/* NOLINTNEXTLINE(readability-identifier-naming) */
__attribute__((visibility("default"))) cl_int clGetDeviceInfo(cl_device_id device,
                                                              cl_device_info param_name,
                                                              size_t param_value_size,
                                                              void* param_value,
                                                              size_t* param_value_size_ret) {
  __typeof__(&clGetDeviceInfo) real = NULL;
  *(void**)&real = dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), "clGetDeviceInfo");
  const cl_int status =
      real(device, param_name, param_value_size, param_value, param_value_size_ret);
  cl_device_fp_config* features = param_value;
  if (param_name == CL_DEVICE_DOUBLE_FP_CONFIG) {
    puts("no double");
    *features = 0;
  }
  if (param_name == CL_DEVICE_SINGLE_FP_CONFIG) *features &= ~(cl_device_fp_config)CL_FP_DENORM;
  return status;
}
