set(path "${ARRAYPORT_OCTAVE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}/harness"
         "${CMAKE_CURRENT_SOURCE_DIR}/ranks" "${PROJECT_SOURCE_DIR}/examples" "${PROJECT_SOURCE_DIR}/benchmarks"
         "${CMAKE_CURRENT_BINARY_DIR}/compiled")
list(JOIN path ":" path)
set(evaluate "${OCTAVE_CLI}" --quiet --no-history --no-init-file --path "${path}" --eval)

# Runs an Octave function of this folder on a provider.
function(arrayport_add_octave_test provider call)
  cmake_parse_arguments(PARSE_ARGV 2 arg "FULL" "SHARE" "ENVIRONMENT")
  string(MAKE_C_IDENTIFIER "octave_${provider}_${call}" name)
  if(arg_FULL)
    set(name ${name}_full)
    set(level FULL)
  endif()
  if(provider MATCHES "^cuda")
    list(APPEND arg_ENVIRONMENT ${ON_THE_CUDA_MOCK})
  endif()
  arrayport_add_test(${name} ${level}
    COMMAND ${evaluate} "${call}"
    ENVIRONMENT ARRAYPORT_PROVIDER=${provider} SHARE=${arg_SHARE} ${arg_ENVIRONMENT})
  if(call MATCHES "^replay_package_tests ([a-z]+)") # conda-forge has none of Octave's packages
    set_property(TEST ${name} PROPERTY SKIP_REGULAR_EXPRESSION "package ${CMAKE_MATCH_1} is not installed")
  endif()
endfunction()

set(sweeps sweep_algebra sweep_elementwise sweep_functions sweep_indexing sweep_reductions sweep_sparse)
set(for_matlab_programs check_no_fallbacks test_matlab_forms test_streams test_supplements)
foreach(call IN LISTS sweeps for_matlab_programs
             ITEMS check_examples check_exceptions check_function_table check_known_faults
                   check_random_functions check_random_programs check_subtle_answers sweep_transforms
                   test_algebra test_arrayfun test_devices test_evaluation test_concatenation test_pages test_placement
                   test_interpolation test_long_lines test_loop_steps test_patterns test_profile test_programs test_reuse test_searches
                   test_shortcuts test_spectral_steps test_updates)
  arrayport_add_octave_test(cpu ${call})
endforeach()
arrayport_add_octave_test(cpu "replay_octave_tests assert")
arrayport_add_octave_test(cpu replay_octave_tests FULL)
arrayport_add_octave_test(cpu check_placed_octave_tests SHARE 23)
arrayport_add_octave_test(cpu check_placed_octave_tests FULL)
arrayport_add_octave_test(cpu check_placed_sweeps SHARE 10)
arrayport_add_octave_test(cpu check_placed_sweeps FULL)
foreach(package image signal)
  arrayport_add_octave_test(cpu "replay_package_tests ${package} assert")
endforeach()
foreach(package image signal statistics)
  arrayport_add_octave_test(cpu "replay_package_tests ${package}" FULL)
endforeach()
foreach(simd portable sse4 avx2)
  set(config "${CMAKE_CURRENT_BINARY_DIR}/${simd}.json")
  file(WRITE "${config}" "{\"version\": 1, \"options\": {\"cpu\": {\"simd\": \"${simd}\"}}}")
  arrayport_add_test(octave_cpu_${simd} COMMAND ${evaluate} "gpuArray(1); check_subtle_answers, sweep_transforms"
                     ENVIRONMENT ARRAYPORT_PROVIDER=cpu "ARRAYPORT_CONFIG=${config}")
  set_property(TEST octave_cpu_${simd} PROPERTY SKIP_REGULAR_EXPRESSION [["simd" must be one of]])
endforeach()
set(quirky "ARRAYPORT_PLUGIN_PATH=${PROJECT_BINARY_DIR}/tests/quirky")
foreach(call check_random_costs test_concatenation test_patterns)
  arrayport_add_octave_test(quirky ${call} ENVIRONMENT ${quirky})
endforeach()
arrayport_add_octave_test(quirky "check_random_costs(60)" FULL ENVIRONMENT ${quirky})
arrayport_add_octave_test(cpu test_bounded_memory ENVIRONMENT ARRAYPORT_MEMORY_LIMIT=128MiB)
arrayport_add_octave_test(cpu "check_random_functions(2000)" FULL)
arrayport_add_octave_test(cpu test_large_routines ENVIRONMENT ARRAYPORT_MEMORY_LIMIT=2MiB)
arrayport_add_octave_test(cpu "check_random_programs(300)" FULL)
arrayport_add_octave_test(cpu check_workloads FULL ENVIRONMENT ARRAYPORT_FALLBACK=error)

# These providers compile each kernel, which takes about a second, so they take a share of each sweep.
# A replay runs every block in plain Octave whatever the share, so theirs are among the slow tests.
if(ARRAYPORT_HAS_OPENCL)
  arrayport_add_octave_test(opencl check_known_faults)
  arrayport_add_octave_test(opencl test_opencl_kernels)
  arrayport_add_octave_test(opencl test_opencl_panels)
  arrayport_add_octave_test(opencl test_profile)
  foreach(call IN LISTS sweeps)
    arrayport_add_octave_test(opencl ${call} SHARE 400)
    arrayport_add_octave_test(opencl ${call} SHARE 150 FULL)
  endforeach()
  arrayport_add_octave_test(opencl replay_octave_tests SHARE 50 FULL)
  foreach(call IN LISTS for_matlab_programs
               ITEMS check_examples check_subtle_answers test_arrayfun test_evaluation test_concatenation test_patterns
                     test_spectral_steps)
    arrayport_add_octave_test(opencl ${call} FULL)
  endforeach()
  arrayport_add_octave_test(opencl "check_workloads library" FULL ENVIRONMENT ARRAYPORT_FALLBACK=error)
  set(three "POCL_DEVICES=pthread pthread pthread")
  arrayport_add_octave_test(opencl:0,1,2 test_group ENVIRONMENT "${three}")
  arrayport_add_octave_test(opencl:0,1,2 test_large_routines FULL
    ENVIRONMENT "${three}" ARRAYPORT_MEMORY_LIMIT=2MiB)
endif()
if(ARRAYPORT_HAS_CUDA_MOCK)
  foreach(call IN LISTS sweeps)
    arrayport_add_octave_test(cuda ${call} SHARE 300)
  endforeach()
  arrayport_add_octave_test(cuda test_cuda_kernels ENVIRONMENT CUDA_DOUBLE_DEVICES=2 CUDA_DOUBLE_NVRTC=1)
  arrayport_add_octave_test(cuda test_long_lines ENVIRONMENT CUDA_DOUBLE_NVRTC=1)
  foreach(call test_loop_steps test_placed_transfers test_spectral_steps)
    arrayport_add_octave_test(cuda ${call})
  endforeach()
  arrayport_add_octave_test(cuda test_placement FULL)
  arrayport_add_octave_test(cuda replay_octave_tests SHARE 50 FULL)
  foreach(call check_known_faults check_subtle_answers test_algebra test_arrayfun test_concatenation
               test_patterns test_profile test_reuse)
    arrayport_add_octave_test(cuda ${call} FULL)
  endforeach()
  arrayport_add_octave_test(cuda:0,1,2 test_group FULL ENVIRONMENT CUDA_DOUBLE_DEVICES=3)
  arrayport_add_octave_test(cuda:2,0,1 test_large_routines FULL
    ENVIRONMENT CUDA_DOUBLE_DEVICES=3 CUDA_DOUBLE_NO_PEERS=1 ARRAYPORT_MEMORY_LIMIT=2MiB)
endif()

add_subdirectory(compiled)
add_subdirectory(ranks)
