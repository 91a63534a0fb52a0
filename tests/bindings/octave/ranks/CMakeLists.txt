arrayport_add_test(one_rank COMMAND ${evaluate} "test_spmd(1)" ENVIRONMENT ARRAYPORT_PROVIDER=cpu)
set_tests_properties(one_rank PROPERTIES FIXTURES_SETUP one_rank_results)
if(NOT ARRAYPORT_HAS_MPI)
  return()
endif()

# The ranks meet in shared memory.
set(mpirun "${MPIEXEC_EXECUTABLE}" --oversubscribe --allow-run-as-root --mca btl self,vader --mca pml ob1
           --mca btl_vader_single_copy_mechanism none)
# Open MPI 4 would look for ssh, and listen on every interface. Open MPI 5 refuses these options.
execute_process(COMMAND "${MPIEXEC_EXECUTABLE}" --version OUTPUT_VARIABLE version)
if(version MATCHES " 4\\.")
  list(APPEND mpirun --mca oob_tcp_if_include lo --mca plm isolated)
endif()

function(arrayport_add_ranks_test name provider count call)
  cmake_parse_arguments(PARSE_ARGV 4 arg "" "" "ENVIRONMENT")
  arrayport_add_test(${name} ${arg_UNPARSED_ARGUMENTS} COMMAND ${mpirun} -n ${count} ${evaluate} "${call}"
    ENVIRONMENT ARRAYPORT_PROVIDER=${provider} ${arg_ENVIRONMENT})
  set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED one_rank_results TIMEOUT 900)
endfunction()

arrayport_add_ranks_test(four_ranks cpu 4 "test_spmd(4)")
arrayport_add_ranks_test(long_messages cpu 2 check_long_messages FULL)
set_tests_properties(long_messages PROPERTIES RUN_SERIAL ON)
arrayport_add_test(job_ends COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check_job_ends" ${mpirun} -n 3 ${evaluate})

if(ARRAYPORT_HAS_CUDA_MOCK)
  add_library(cuda_aware_mpi MODULE cuda_aware_mpi.cpp)
  target_compile_definitions(cuda_aware_mpi PRIVATE OMPI_SKIP_MPICXX)
  target_include_directories(cuda_aware_mpi SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(cuda_aware_mpi PRIVATE MPI::MPI_C ${CMAKE_DL_LIBS})
  arrayport_add_ranks_test(cuda_aware_ranks cuda 3 "test_spmd(3)" FULL
    ENVIRONMENT ${ON_THE_CUDA_MOCK} CUDA_DOUBLE_DEVICES=2 DEVICE_COUNT=2 MPI_TAKES_CUDA_MEMORY=1
                LD_PRELOAD=$<TARGET_FILE:cuda_aware_mpi>)
endif()
