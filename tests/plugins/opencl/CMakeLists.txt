set(no_method routine/svd/* routine/*eigen/* routine/qr/mode64/* routine/fft-across/*)
if(NOT VKFFT_HEADERS)
  list(APPEND no_method maybe:routine/fft/*) # its own kernel takes the small ones
endif()
set(declining python3 "${CMAKE_CURRENT_SOURCE_DIR}/../check_kit.py")
set(check -- $<TARGET_FILE:arrayport_cli> check opencl)
set(as_a_gpu --options [[{"shape": "gpu"}]])
arrayport_add_test(opencl_kit COMMAND ${declining} ${no_method} ${check})
# PoCL is slow to compile the primitives' barriers. Oclgrind and the CUDA mock run those in every test run.
arrayport_add_test(opencl_kit_shaped_for_a_gpu KIT
  COMMAND arrayport_cli check opencl ${as_a_gpu} --case=rule/* --case=map/* --case=reduce/*)
arrayport_add_test(opencl_kit_full COMMAND ${declining} ${no_method} ${check} --full FULL)
arrayport_add_test(opencl_kit_shaped_for_a_gpu_full
  COMMAND arrayport_cli check opencl ${as_a_gpu} --full ${ALL_BUT_ROUTINES} KIT FULL)
arrayport_add_test(opencl_routines_shaped_for_a_gpu
  COMMAND ${declining} ${no_method} ${check} ${as_a_gpu} --case=routine/* FULL)

# An empty file hides the library.
set(hiding "${CMAKE_CURRENT_BINARY_DIR}/no-clblast")
file(WRITE "${hiding}/libclblast.so.1" "")
arrayport_add_test(opencl_kit_without_clblast ENVIRONMENT "LD_LIBRARY_PATH=${hiding}"
  COMMAND ${declining} routine/product/*/270x* routine/lu/*/600x*
          ${check} --case=routine/product/mode0/f64/* --case=routine/lu/*/f64/*)

find_program(OCLGRIND oclgrind)
arrayport_add_test(opencl_kit_under_oclgrind KIT NEEDS OCLGRIND
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/under_oclgrind" $<TARGET_FILE:arrayport_cli>)

add_library(idle_clblast SHARED idle_clblast.c)
set_target_properties(idle_clblast PROPERTIES
  OUTPUT_NAME clblast SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/idle-clblast")
arrayport_add_test(opencl_kit_with_a_wrong_clblast
  ENVIRONMENT "LD_LIBRARY_PATH=$<TARGET_FILE_DIR:idle_clblast>"
  COMMAND ${declining} routine/product/*/270x* ${check} --case=routine/product/mode0/f64/*)
find_library(CLBLAST_LIBRARY clblast REQUIRED)
arrayport_add_gtest(clblast SOURCES clblast_test.cpp
                    LIBRARIES arrayport::host OpenCL::OpenCL "${CLBLAST_LIBRARY}")

if(ARRAYPORT_HAS_OCTAVE)
  add_library(scarce_resources MODULE scarce_resources.c)
  target_link_libraries(scarce_resources PRIVATE ${CMAKE_DL_LIBS})
  arrayport_add_test(opencl_out_of_resources
    ENVIRONMENT ARRAYPORT_PROVIDER=opencl "LD_PRELOAD=$<TARGET_FILE:scarce_resources>"
    COMMAND "${OCTAVE_CLI}" -qfH --path "${ARRAYPORT_OCTAVE_DIR}"
            --eval "disp(int32(gather(sum(sort(gpuArray(magic(100))(:))))))")
  set_tests_properties(opencl_out_of_resources PROPERTIES PASS_REGULAR_EXPRESSION "refused.*50005000")
endif()

add_library(single_precision MODULE single_precision.c)
target_link_libraries(single_precision PRIVATE ${CMAKE_DL_LIBS})
arrayport_add_test(opencl_kit_in_single_precision ENVIRONMENT "LD_PRELOAD=$<TARGET_FILE:single_precision>"
  COMMAND arrayport_cli check opencl ${as_a_gpu} --case=map/divide/complex_f32/* --case=map/erfc/f32/*)
set_tests_properties(opencl_kit_in_single_precision PROPERTIES
  PASS_REGULAR_EXPRESSION "no double.* [1-9][0-9]* passed, 0 failed, 0 declined")

# A second implementation. The one in Debian 12 must be refused, and any other must pass the kit.
find_file(RUSTICL_ICD rusticl.icd PATHS /etc/OpenCL/vendors)
arrayport_add_test(opencl_kit_on_rusticl NEEDS RUSTICL_ICD COMMAND arrayport_cli check opencl
  ENVIRONMENT "OCL_ICD_VENDORS=${RUSTICL_ICD}" RUSTICL_ENABLE=llvmpipe)
set_tests_properties(opencl_kit_on_rusticl PROPERTIES
  PASS_REGULAR_EXPRESSION "Mesa 22's rusticl;passed, 0 failed")
