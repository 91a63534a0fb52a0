find_package(Python3 REQUIRED COMPONENTS Interpreter)

# Each case starts an Octave of its own.
function(arrayport_add_survival_test provider cases)
  arrayport_add_test(survival_${provider} ${ARGN}
    COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/survival_test.py" ${cases})
  set_property(TEST survival_${provider} APPEND PROPERTY ENVIRONMENT ARRAYPORT_PROVIDER=${provider}
    "OCTAVE=${OCTAVE_CLI}" "BINDING=${ARRAYPORT_OCTAVE_DIR}" OMP_WAIT_POLICY=passive)
endfunction()

arrayport_add_survival_test(cpu "Interpreter;Memory;Sizes")
if(ARRAYPORT_HAS_OPENCL)
  arrayport_add_survival_test(opencl "Interpreter;Memory;KernelCache" FULL)
endif()
if(ARRAYPORT_HAS_CUDA_MOCK)
  arrayport_add_survival_test(cuda KernelCache ENVIRONMENT ${ON_THE_CUDA_MOCK})
endif()

arrayport_add_test(programs COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/programs_test.py"
  ENVIRONMENT ARRAYPORT_PROVIDER=cpu "OCTAVE=${OCTAVE_CLI}" "BINDING=${ARRAYPORT_OCTAVE_DIR}")
